"""Quantised, grouped and fused problems, through each of the Python interfaces."""

import contextlib
import dataclasses
import json
import math

import assay
import ml_dtypes
import numpy as np
import numpy_kernels
import pytest
from assay import Params, Tensor, _arrays, _memory, reference
from test_functions import convolve, rounded, wide

MATMUL = "op: matmul, x: [5, 40], y: [40, 6]"
GROUPED = "op: matmul, x: [12, 20], y: [4, 20, 6], group_rows: [3, 0, 1, 6]"
MASKED = "op: matmul, x: [3, 4, 20], y: [3, 20, 6], group_rows: [4, 0, 1]"
CONV = "batch: 2, groups: 2, in_channels: 6, out_channels: 4, input: [7], filter: 3, padding: 1"
QLINEAR = "dtype: {x: u8, w: i8}, scale_x: tensor, zero_x: tensor, scale_w: channel, zero_w: channel, scale_out: tensor"

# Each case, with a parameter that a kernel cannot ignore there.
CASES = [
    (f"{MATMUL}, dtype: {{x: f32, y: u4}}, scale_y: [16, 1], zero_y: [16, 1]", "zero_y"),
    (f"{MATMUL}, dtype: {{x: f16, y: i4, scale_y: f16}}, scale_y: [16, 1], zero_y: row", "scale_y"),
    (f"{MATMUL}, dtype: {{x: e2m3, y: e2m1, scale_x: e8m0}}, scale_x: [1, 32], out_dtype: f32", "scale_x"),
    (f"{MATMUL}, dtype: e4m3, scale_x: [1, 8], scale_y: [8, 1], scale_layout: tiled, out_dtype: f32", "scale_y"),
    (f"{MATMUL}, dtype: u8, zero_x: row, zero_y: tensor, bias: accumulator", "accumulator_bias"),
    (f"{MATMUL}, dtype: i8, out_dtype: u4, scale_out: tensor, zero_out: tensor", "zero_out"),
    (f"{MATMUL}, activation: gelu, addend: true, beta: 1, strides: {{addend: [0, 1]}}", "activation"),
    (f"{MATMUL}, activation: silu, gated: halves, bias: true", "bias"),
    (f"{MATMUL}, activation: gelu_tanh, gated: pairs, scale_out: tensor", "scale_out"),
    (f"{GROUPED}, bias: true, scale_x: row, scale_y: tensor", "scale_y"),
    (f"{MASKED}, bias: true, activation: relu", "bias"),
    (f"{CONV}, {QLINEAR}, zero_out: tensor, bias: accumulator", "zero_x"),
    (f"{CONV}, {QLINEAR}, zero_out: tensor, layout: GNWC-GKXC-GNWK, addend: true, beta: 1", "zero_w"),
]


def kernel_of(module, case):
    return getattr(module, "matmul_forward" if "matmul" in case else "conv_forward")


@pytest.mark.parametrize(("case", "needed"), CASES)
def test_right_kernels_pass_and_one_that_ignores_a_parameter_does_not(case, needed):
    right = kernel_of(numpy_kernels, case)
    assay.check(right, f"{{{case}}}")
    assay.check(kernel_of(reference, case), f"{{{case}}}")
    with pytest.raises(AssertionError, match=r"^wrong"):
        assay.check(lambda x, y, out, p: right(x, y, out, dataclasses.replace(p, **{needed: None})), f"{{{case}}}")


@pytest.mark.parametrize("function", ["matmul_backward_x", "matmul_backward_y"])
@pytest.mark.parametrize("case", [GROUPED, MASKED])
def test_the_reference_has_the_gradients_of_a_grouped_matmul(case, function):
    assay.check(getattr(reference, function), f"{{{case}, direction: {function.removeprefix('matmul_')}}}")


@pytest.mark.parametrize(
    ("p", "message"),
    [
        (Params(group_ends=np.int32([3, 2])), "group 1"),
        (Params(group_ends=np.int32([3, 5])), "group 1"),
        (Params(group_ends=np.int8([1, 2])), "group_ends is i8"),
        (Params(group_ends=np.int32([1, 0, 2])[::2]), "adjacent"),
        (Params(addend=np.ones((2, 4, 5))), "beta"),
        (Params(scale_out=np.ones(2)), "scale_out has shape"),
        (Params(scale_w=np.ones(1)), "scale_w"),
    ],
)
def test_the_reference_refuses_bad_parameters(p, message):
    out = np.ones((2, 4, 5) if p.group_ends is None else (4, 5))
    with pytest.raises(ValueError, match=message):
        reference.matmul_forward(np.ones((4, 6)), np.ones((2, 6, 5)), out, p)
    assert (out == 1).all()


@pytest.mark.parametrize(
    ("shape", "strides", "halved", "size"),
    [
        ((3, 8), (8, 1), ((3, 4), (4, 1)), 12),
        ((5, 3), (1, 6), ((3, 3), (1, 3)), 9),
        ((1, 7), (7, 1), ((1, 4), (4, 1)), 4),
        ((3, 5), (5, 1), None, 8),
    ],
)
def test_four_bit_tensors_are_lent_as_bytes(shape, strides, halved, size):
    tensor = Tensor("u4", shape, strides)
    assert tensor.flat_bytes().shape == (size,)
    with contextlib.nullcontext() if halved else pytest.raises(NotImplementedError, match="whole byte"):
        assert (tensor.as_bytes().shape, tensor.as_bytes().strides) == halved
    for reader in (np.asarray, np.from_dlpack):
        with pytest.raises(BufferError, match="as_bytes"):
            reader(tensor)


@pytest.fixture(params=["host", "device"])
def memory(request, monkeypatch):
    monkeypatch.setattr(_arrays.NumPy, "is_on_host", request.param == "host")


def zeros(*shape, dtype=np.float32):
    return np.zeros(shape, dtype)


def w4(x, codes, scales, points):
    """Weights are [N, K], in blocks of 16."""
    block = np.arange(codes.shape[1]) // 16
    weights = (wide(codes) - wide(points)[:, block]) * wide(scales)[:, block]
    return (wide(x) @ weights.T).astype(x.dtype)


@pytest.mark.usefixtures("memory")
@pytest.mark.parametrize(
    ("carrier", "name"), [(np.uint8, "u4"), (np.int8, "i4"), (np.float32, "i4"), (ml_dtypes.uint4, "u4")]
)
def test_four_bit_weights_come_one_to_an_element(carrier, name):
    seen = set()

    def watched(x, codes, scales, points):
        seen.update(wide(codes).ravel(), wide(points).ravel())
        return w4(x, codes, scales, points)

    examples = zeros(5, 47), zeros(7, 47, dtype=carrier)
    keywords = {"scale_y": zeros(7, 3, dtype=np.float16), "zero_y": zeros(7, 3, dtype=carrier), "block_y": (1, 16)}
    keywords |= {"dtype": {"y": name}, "transpose_y": True}
    assay.check_matmul(watched, *examples, **keywords)
    assert seen == set(range(16) if name == "u4" else range(-8, 8))
    with pytest.raises(AssertionError, match=r"^wrong"):
        assay.check_matmul(lambda x, q, s, z: w4(x, q, s, wide(z) + 1), *examples, **keywords)


def test_large_four_bit_weights_are_made_in_the_frameworks_memory(monkeypatch):
    patterns, visit = [], _memory.LentMemory.visit

    def watched(self, text, *rest):
        patterns.append(json.loads(text))
        visit(self, text, *rest)

    monkeypatch.setattr(_arrays.NumPy, "is_on_host", False)
    monkeypatch.setattr(_memory.LentMemory, "visit", watched)
    x, codes = zeros(2, 4096), zeros(4200, 4096, dtype=np.int8)
    assay.check_matmul(lambda x, y: x @ y.astype(np.float32).T, x, codes, dtype={"y": "i4"}, transpose_y=True)
    assert any(pattern["element_bytes"] == 1 for pattern in patterns)


@pytest.mark.usefixtures("memory")
@pytest.mark.parametrize("name", ["e2m1", "e3m2"])
def test_a_result_narrower_than_a_byte(name):
    narrow = (numpy_kernels.NARROW | numpy_kernels.HALF_BYTE)[name]
    x, y = zeros(3, 5), zeros(5, 7)
    keywords = {"dtype": name, "out_dtype": name}
    assay.check_matmul(lambda x, y: (x @ y).astype(narrow).astype(np.float32), x, y, **keywords)
    with pytest.raises(AssertionError, match=f"values that its out_dtype, {name}, does not have"):
        assay.check_matmul(np.matmul, x, y, **keywords)


def test_tiled_scales_may_have_any_shape():
    def function(x, y, tiles):
        scales = numpy_kernels.untiled(wide(tiles), (), 130, 5)
        return (wide(x) * scales.repeat(8, 1) @ wide(y)).astype(np.float32)

    tiles = zeros(256, 8, dtype=ml_dtypes.float8_e8m0fnu)
    assay.check_matmul(function, zeros(130, 40), zeros(40, 3), scale_x=tiles, block_x=(1, 8), scale_layout="tiled")


def test_a_quantised_convolution():
    def function(x, w, zero_x, scale_w, bias, scale_out, zero_out):
        sums = convolve(np.pad(wide(x) - zero_x, [(0, 0), (0, 0), (1, 1)]), w) + bias[:, None]
        return rounded(np.rint(sums * scale_w[:, None] * scale_out) + zero_out, np.uint8)

    x, w, byte = zeros(2, 3, 9, dtype=np.uint8), zeros(4, 3, 3, dtype=np.int8), zeros(dtype=np.uint8)
    tensors = {"zero_x": byte, "scale_w": zeros(8)[::2], "accumulator_bias": zeros(4, dtype=np.int32)}
    tensors |= {"scale_out": zeros(1), "zero_out": byte}
    assay.check_conv(function, x, w, **tensors, padding=1)
    with pytest.raises(AssertionError, match=r"^wrong"):
        assay.check_conv(lambda *t: function(*t[:4], 0 * t[4], *t[5:]), x, w, **tensors, padding=1)


@pytest.mark.parametrize("addend", [zeros(6), zeros(5, 1), zeros(5, 6, dtype=np.float16), zeros()], ids=np.shape)
def test_an_addend_is_broadcast_before_the_gate(addend):
    def function(x, y, addend):
        sums = wide(x) @ wide(y) + addend
        return numpy_kernels.gate(sums, Params(activation="silu", gated="halves")).astype(np.float32)

    keywords = {"addend": addend, "activation": "silu"}
    assay.check_matmul(function, zeros(5, 9), zeros(9, 6), **keywords, gated="halves")
    with pytest.raises(AssertionError, match=r"^wrong"):
        assay.check_matmul(function, zeros(5, 9), zeros(9, 6), **keywords, gated="pairs")


def test_an_addend_beside_out():
    def function(x, y, addend, out):
        out[...] = wide(x) @ wide(y) + addend

    assay.check_matmul(function, zeros(5, 9), zeros(9, 6), addend=zeros(5, 6), out=zeros(5, 6))


ENDS = np.int32([3, 3, 4, 10])


def experts(x, y, ends):
    out = np.full((len(x), y.shape[2]), math.pi, np.float32)
    for start, end, weights in zip([0, *ends], ends, y, strict=False):
        out[start:end] = wide(x[start:end]) @ wide(weights)
    return out


@pytest.mark.usefixtures("memory")
def test_group_ends_are_used_as_given_and_then_changed():
    seen = []

    def watched(x, y, ends):
        seen.append(ends.tolist())
        return experts(x, y, ends)

    assay.check_matmul(watched, zeros(12, 9), zeros(4, 9, 5), group_ends=ENDS)
    assert seen[0] == seen[1] == ENDS.tolist()
    assert any(ends != seen[0] for ends in seen)
    with pytest.raises(AssertionError, match=r"^wrong"):
        assay.check_matmul(lambda x, y, _: experts(x, y, ENDS), zeros(12, 9), zeros(4, 9, 5), group_ends=ENDS)


def test_ends_that_leave_nothing_to_judge_are_no_pass():
    with pytest.raises(AssertionError, match=r"^unjudged.*gives no group a row"):
        assay.check_matmul(lambda *_: zeros(12, 5), zeros(12, 9), zeros(4, 9, 5), group_ends=np.int32([0] * 4))


@pytest.mark.parametrize("counts", [[1, 0, 2] + [0] * 61, [0] * 42 + [300] + [0] * 21])
def test_every_expert_gets_a_row_and_the_total_stays(counts):
    used = set()

    def watched(x, y, ends):
        assert ends[-1] == sum(counts)
        used.update(np.flatnonzero(np.diff(ends, prepend=0)))
        return experts(x, y, ends)

    assay.check_matmul(watched, zeros(sum(counts), 9), zeros(64, 9, 5), group_ends=np.cumsum(counts, dtype=np.int32))
    assert used == set(range(64))


def test_spare_rows_need_not_be_values_of_the_out_dtype():
    def function(x, y, ends):
        out = experts(x, y, ends)
        out[: ends[-1]] = out[: ends[-1]].astype(np.float16)
        return out

    assay.check_matmul(function, zeros(12, 9), zeros(4, 9, 5), group_ends=ENDS, dtype="f16", out_dtype="f16")


@pytest.mark.parametrize("shape", [(), (4,), (4, 5), (4, 1, 5)])
def test_a_scale_of_the_experts_has_the_groups_first(shape):
    def function(x, y, scale, ends):
        return experts(x, wide(y) * scale.reshape(len(y) if shape else 1, 1, -1), ends)

    assay.check_matmul(function, zeros(12, 9), zeros(4, 9, 5), scale_y=zeros(*shape), group_ends=ENDS)


def test_masked_groups_have_counts_and_a_bias_each():
    def function(x, y, counts, bias):
        return (wide(x) @ wide(y) + bias[:, None]).astype(np.float32)

    assay.check_matmul(function, zeros(3, 4, 9), zeros(3, 9, 5), group_ends=np.int32([4, 0, 1]), bias=zeros(3, 5))


def test_the_weight_gradient_of_an_empty_group_must_be_written():
    def gradient(x, dy, ends, out, skips=False):
        for group, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            if start < end or not skips:
                out[group] = wide(x[start:end]).T @ wide(dy[start:end])

    keywords = {"group_ends": ENDS, "direction": "backward_y", "out": zeros(4, 9, 5)}
    assay.check_matmul(gradient, zeros(12, 9), zeros(12, 5), **keywords)
    with pytest.raises(AssertionError, match="group"):
        assay.check_matmul(lambda *t: gradient(*t, skips=True), zeros(12, 9), zeros(12, 5), **keywords)


def test_a_fast_activation_must_be_declared():
    def function(x, y):
        sums = wide(x) @ wide(y)
        return (sums * wide((1 / (1 + np.exp(-sums))).astype(np.float16))).astype(np.float32)

    assay.check_matmul(function, zeros(9, 9), zeros(9, 8), activation="silu", declaration={"activation_bits": 10})
    with pytest.raises(AssertionError, match=r"^(wrong|imprecise)"):
        assay.check_matmul(function, zeros(9, 9), zeros(9, 8), activation="silu")
