"""Faults that a narrow result, a small alpha or an activation would hide from careless data."""

import functools

import assay
import ml_dtypes
import numpy as np
import pytest

M, K, N = 9, 128, 12
X, Y = np.empty((M, K), np.int8), np.empty((K, N), np.int8)
ONE = np.empty(1, np.float32)
SWIGLU = {"activation": "silu", "gated": "halves"}


def product(x, y):
    return x.astype(float) @ y.astype(float)


def convolve(x, w):
    windows = np.lib.stride_tricks.sliding_window_view(x.astype(float), w.shape[2:], axis=(2, 3))
    return np.einsum("nchwrs,kcrs->nkhw", windows, w.astype(float))


def to_i8(values):
    return np.clip(np.rint(values), -128, 127).astype(np.int8)


def silu(values):
    return values / (1 + np.exp(-values))


def swiglu(sums):
    return silu(sums[:, : N // 2]) * sums[:, N // 2 :]


def reglu(sums):
    return np.maximum(sums[:, : N // 2], 0) * sums[:, N // 2 :]


def within_f16(values):
    """Keeps every bit, and only f16's range."""
    half = values.astype(np.float16)
    return np.where(np.isinf(half) | (half == 0), half, values)


def unchanged(values):
    return values


def expect_only_the_fault_to_fail(kernel, fault, **keywords):
    """The kernel's first argument is a step that the right one leaves out."""
    for seed in range(3):
        assay.check_matmul(lambda *tensors: kernel(unchanged, *tensors), X, Y, seed=seed, **keywords)
        with pytest.raises(AssertionError, match=r"^wrong"):
            assay.check_matmul(lambda *tensors: kernel(fault, *tensors), X, Y, seed=seed, **keywords)


def test_zeros_fail_under_a_tiny_alpha():
    def kernel(step, x, y, scale):
        return to_i8(step(2e-6 * product(x, y) * scale))

    expect_only_the_fault_to_fail(kernel, np.zeros_like, alpha=2e-6, scale_y=ONE)


def test_an_alpha_that_leaves_only_zeros_gives_no_verdict():
    with pytest.raises(AssertionError, match=r"unjudged.*alpha is so small"):
        assay.check_matmul(lambda x, y: to_i8(1e-6 * product(x, y)), X, Y, alpha=1e-6)


def test_an_ignored_scale_out_fails_behind_a_gate_and_a_small_alpha():
    def kernel(step, x, y, scale_out):
        return to_i8(swiglu(1e-4 * product(x, y)) * step(scale_out))

    expect_only_the_fault_to_fail(kernel, np.ones_like, alpha=1e-4, scale_out=ONE, **SWIGLU)


def test_a_sum_that_saturates_before_its_addend_fails_under_a_small_alpha():
    def kernel(step, x, y, addend):
        return to_i8(step(1e-3 * product(x, y)) + addend)

    addend = np.empty((M, N), np.int8)
    expect_only_the_fault_to_fail(kernel, lambda sums: np.clip(sums, -128, 127), alpha=1e-3, addend=addend)


def test_rounding_before_an_activation_excuses_no_overflow_before_the_scales():
    def kernel(step, x, y, scale):
        return silu(step(product(x, y)) * scale).astype(np.float16)

    declaration = {"rounds_before_adding": True}
    expect_only_the_fault_to_fail(kernel, within_f16, scale_y=ONE, activation="silu", declaration=declaration)


def test_an_accumulator_bias_that_saturates_at_16_bits_fails_through_an_8_bit_result():
    def kernel(step, x, y, scale, bias):
        return to_i8((product(x, y) + step(bias)) * scale)

    bias = np.empty(N, np.int32)
    expect_only_the_fault_to_fail(kernel, lambda bias: np.clip(bias, -32768, 32767), scale_y=ONE, accumulator_bias=bias)


def test_a_product_of_scales_that_underflows_f16_fails():
    def kernel(step, x, y, scale_x, scale_y):
        return (product(x, y) * step(scale_x.astype(float) * scale_y)).astype(np.float16)

    scale = np.empty(1, np.float16)
    with pytest.raises(AssertionError):
        assay.check_matmul(lambda *tensors: kernel(within_f16, *tensors), X, Y, scale_x=scale, scale_y=scale)
    assay.check_matmul(lambda *tensors: kernel(unchanged, *tensors), X, Y, scale_x=scale, scale_y=scale)


def test_a_gate_that_overflows_f16_before_scale_out_fails():
    def kernel(step, x, y, scale, scale_out):
        return to_i8(step(swiglu(product(x, y) * scale)) * scale_out)

    expect_only_the_fault_to_fail(kernel, within_f16, scale_y=ONE, scale_out=ONE, **SWIGLU)


@pytest.mark.parametrize("rounded", ["scale_x", "scale_y", "scale_out"])
@pytest.mark.parametrize("tie", [np.rint, lambda values: np.trunc(values + np.copysign(0.5, values))])
def test_an_8_bit_result_hides_no_scale_that_keeps_14_bits(rounded, tie):
    def to_14_bits(scale):
        fraction, exponent = np.frexp(scale)
        return np.ldexp(np.rint(fraction * 2**14), exponent - 14)

    def kernel(step, x, y, scale_x, scale_y, scale_out):
        scales = {"scale_x": scale_x, "scale_y": scale_y, "scale_out": scale_out}
        scales[rounded] = step(scales[rounded])
        return to_i8(tie(product(x, y) * scales["scale_x"] * scales["scale_y"] * scales["scale_out"]))

    keywords = {"scale_x": ONE, "scale_y": ONE, "scale_out": ONE, "declaration": {"ties_away": True}}
    for seed in range(3):
        assay.check_matmul(lambda *tensors: kernel(unchanged, *tensors), X, Y, seed=seed, **keywords)
        with pytest.raises(AssertionError, match=r"^(wrong|imprecise)"):
            assay.check_matmul(lambda *tensors: kernel(to_14_bits, *tensors), X, Y, seed=seed, **keywords)


def test_a_kernel_may_scale_its_sum_to_minus_infinity_and_activate_that_to_0():
    def kernel(x, y, scale):
        scaled = (product(x, y) * scale).astype(np.float32)
        return np.where(scaled < -100, 0, silu(scaled))

    assay.check_matmul(kernel, X, Y, scale_x=ONE, activation="silu")


def test_a_kernel_that_quantises_x_may_multiply_by_its_step_last():
    def kernel(x, y, scale):
        step = np.abs(x).max(axis=1, keepdims=True) / np.float32(127)
        sums = product(np.rint(x / np.where(step == 0, 1, step)), y).astype(np.float32)
        return step * (scale * sums)

    assay.check_matmul(kernel, np.empty((M, K), np.float32), Y, scale_y=ONE, declaration={"requantised_bits": 8})


def cut_short(values, dtype):
    fraction, exponent = np.frexp(values)
    bits = ml_dtypes.finfo(dtype).nmant + 1
    return np.ldexp(np.trunc(fraction * 2**bits), exponent - bits)


@pytest.mark.parametrize("result", [np.float16, ml_dtypes.bfloat16])
@pytest.mark.parametrize("operand", [np.float16, ml_dtypes.float8_e4m3fn, np.int8])
@pytest.mark.parametrize("alpha", [1, -0.25])
def test_early_rounding_does_not_excuse_a_truncating_store_behind_a_gate(operand, result, alpha):
    def kernel(step, x, y, scale):
        sums = (alpha * product(x, y) * scale).astype(result).astype(float)
        activation = silu(sums[:, : N // 2]).astype(result).astype(float)
        return step(activation * sums[:, N // 2 :]).astype(result)

    x, y = X.astype(operand), Y.astype(operand)
    keywords = {"scale_y": ONE, "alpha": alpha, "declaration": {"rounds_before_adding": True}, **SWIGLU}
    for seed in range(3):
        assay.check_matmul(lambda *tensors: kernel(unchanged, *tensors), x, y, seed=seed, **keywords)
        with pytest.raises(AssertionError, match=r"^(wrong|imprecise)"):
            truncate = functools.partial(cut_short, dtype=result)
            assay.check_matmul(functools.partial(kernel, truncate), x, y, seed=seed, **keywords)


@pytest.mark.parametrize("name", ["bias", "addend"])
@pytest.mark.parametrize("declaration", [{}, {"transform": "winograd", "partial_bits": 11}, {"transform": "fft"}])
def test_no_transform_excuses_an_addend_that_is_1_percent_off(name, declaration):
    def kernel(factor, x, w, added):
        return (convolve(x, w) + factor * added.astype(float).reshape(-1, 1, 1)).astype(np.float16)

    x, w = np.empty((2, 8, 6, 5), np.float16), np.empty((4, 8, 3, 3), np.float16)
    keywords = {name: np.empty(4 if name == "bias" else (1, 4, 1, 1), np.float16), "declaration": declaration}
    assay.check_conv(functools.partial(kernel, 1), x, w, **keywords)
    with pytest.raises(AssertionError, match=r"^(wrong|imprecise)") as failure:
        assay.check_conv(functools.partial(kernel, 1.01), x, w, **keywords)
    assert declaration or "transform" not in str(failure.value)


def test_a_narrow_transform_hides_no_relu6():
    def kernel(ceiling, x, w):
        return np.clip(convolve(x, w), 0, ceiling).astype(ml_dtypes.bfloat16)

    x, w = np.empty((1, 32, 8, 8), ml_dtypes.bfloat16), np.empty((4, 32, 3, 3), ml_dtypes.bfloat16)
    keywords = {"activation": "relu", "declaration": {"transform": "winograd", "input_bits": 8}}
    for seed in range(5):
        assay.check_conv(functools.partial(kernel, np.inf), x, w, seed=seed, **keywords)
        with pytest.raises(AssertionError, match=r"^(wrong|unjudged)"):
            assay.check_conv(functools.partial(kernel, 6), x, w, seed=seed, **keywords)


def test_a_gate_hides_no_tie_that_is_rounded_up():
    def kernel(step, x, y, scale, scale_out):
        return to_i8(step(reglu(product(x, y) * scale) * scale_out))

    keywords = {"scale_y": ONE, "scale_out": ONE, "activation": "relu", "gated": "halves"}
    expect_only_the_fault_to_fail(kernel, lambda values: np.floor(values + 0.5), **keywords)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_a_kernel_may_quantise_x_and_round_before_its_gate(dtype):
    def kernel(x, y, scale):
        step = np.abs(x).max(axis=1, keepdims=True).astype(np.float32) / np.float32(127)
        sums = product(np.rint(x / np.where(step == 0, 1, step)), y) * step * scale
        return reglu(sums.astype(dtype).astype(float)).astype(dtype)

    declaration = {"requantised_bits": 8, "rounds_before_adding": True}
    x = X.astype(dtype)
    assay.check_matmul(kernel, x, Y, scale_y=ONE, activation="relu", gated="halves", declaration=declaration)


def test_a_long_sum_with_two_zero_points_gets_a_verdict_where_it_is_rounded_to_f16():
    def kernel(x, y, scale, zero_x, zero_y):
        sums = product(x.astype(int) - zero_x, y.astype(int) - zero_y) * scale
        return silu(sums.astype(np.float16).astype(float)).astype(np.float16)

    x, y = np.empty((4, 4096), np.uint8), np.empty((4096, 8), np.int8)
    keywords = {"scale_x": ONE, "zero_x": np.empty(1, np.uint8), "zero_y": np.empty(1, np.int8), "activation": "silu"}
    assay.check_matmul(kernel, x, y, declaration={"rounds_before_adding": True}, **keywords)


@pytest.mark.parametrize("dtype", [np.float32, ml_dtypes.float8_e4m3fn])
def test_float_operands_may_have_a_zero_out(dtype):
    def kernel(x, y, scale_out, zero_out):
        return to_i8(np.rint(product(x, y) * scale_out) + zero_out)

    assay.check_matmul(kernel, X.astype(dtype), Y.astype(dtype), scale_out=ONE, zero_out=np.empty(1, np.int8))


def test_an_infinity_may_meet_a_gate_whose_0_is_inexact():
    def kernel(x, y):
        terms = x[:, :, None] * y * np.float32(0.3)
        sums = np.cumsum(terms, axis=1)[:, -1]
        return sums[:, :64] * sums[:, 64:]

    x, y = np.empty((M, 96), np.float32), np.empty((96, 128), np.float32)
    for seed in range(5):
        assay.check_matmul(kernel, x, y, alpha=0.3, gated="halves", seed=seed)


@pytest.mark.parametrize("result", [np.float16, np.float32])
@pytest.mark.parametrize("splits", [{}, {"splits": 2}])
def test_partial_sums_in_f16_may_overflow_on_integers_that_cannot_be_made_smaller(result, splits):
    def kernel(x, y):
        halves = [product(x[:, start::2], y[start::2]) for start in (0, 1)]
        with np.errstate(over="ignore"):
            return np.float16(halves).sum(axis=0, dtype=np.float32).astype(result)

    x, y = np.empty((2, 140000), np.uint8), np.empty((140000, 3), np.uint8)
    assay.check_matmul(kernel, x, y, declaration={"partial_bits": 11, **splits})


@pytest.mark.parametrize("lost", [0, 21, 40])
def test_the_room_for_an_inexact_alpha_hides_no_lost_stretch_of_a_long_sum(lost):
    def kernel(x, y, zero_x):
        kept = np.arange(len(y)) // 2048 != lost
        return (100 * product(x[:, kept].astype(int) - zero_x, y[kept])).astype(ml_dtypes.float8_e4m3fn)

    x, y = np.empty((2, 262144), np.int8), np.empty((262144, 2), np.int8)
    with pytest.raises(AssertionError, match="wrong in signs"):
        assay.check_matmul(kernel, x, y, zero_x=np.empty(1, np.int8), alpha=100)


@pytest.mark.parametrize("keywords, result", [({"activation": "relu"}, np.float32), ({}, np.uint8)])
def test_sums_that_are_all_negative_and_cut_off_get_no_verdict(keywords, result):
    def zeros(x, y):
        return np.zeros((M, N), result)

    with pytest.raises(AssertionError, match=r"unjudged.*every sum of the unsigned operands negative"):
        assay.check_matmul(zeros, X.astype(np.uint8), Y.astype(np.uint8), alpha=-2, **keywords)
