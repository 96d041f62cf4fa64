"""`check_matmul` and `check_conv`: judging what a plain function returns."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ._backend import Backend
from ._calls import Caller, Finding, FunctionPlan, WrongReturn, check_signature
from ._declaration import numbers_of
from ._drafts import Draft, Drafted, roles_of
from ._examples import Example, example_of, framework_of
from ._exceptions import describe, is_out_of_memory
from ._formats import format_of
from ._framework import Framework
from ._kernels import Declaration, Kernels
from ._keywords import KEYWORDS
from ._memory import LentMemory
from ._staleness import explain_stale_input
from ._verdict import Verdict, checked_seed, judge

Function = Callable[..., object]


def _take_tensors(framework: Framework, keys: dict[str, Any]) -> dict[str, Example]:
    """Takes the tensors that follow the operands out of the keywords, in the order written."""
    examples = {}
    for name, value in list(keys.items()):
        if value is None:
            del keys[name]
        elif name in KEYWORDS:
            examples[name] = example_of(framework, keys.pop(name), name)
        elif framework.owns(value) and value.ndim > 0:
            raise TypeError(f"{name} is a tensor, and only these keywords take one: out, {', '.join(KEYWORDS)}")
    return examples


def _name_formats(arguments: dict[str, Example], operands: tuple[str, ...], dtype: object) -> None:
    """Applies the keyword `dtype`: one format for the operands, or a dict with one for any of the inputs.

    As in a case, a zero point has its operand's format unless it is named too. That is where the two have one dtype.
    """
    if dtype is None:
        return
    names = dict(dtype) if isinstance(dtype, Mapping) else dict.fromkeys(operands, dtype)
    for name in names.keys() & operands:
        if f"zero_{name}" in arguments and arguments[f"zero_{name}"].carrier == arguments[name].carrier:
            names.setdefault(f"zero_{name}", names[name])
    for name, named in names.items():
        if name not in arguments:
            raise ValueError(
                f"dtype names {name!r}; the inputs are {', '.join(arguments)}, and out_dtype is the result's"
            )
        arguments[name] = arguments[name].holding(format_of(named, "dtype"))


class FunctionCheck:
    """One call of `check_matmul` or `check_conv`."""

    def __init__(self, function: Function, op: str, operands: Mapping[str, Any], keywords: Mapping[str, Any]) -> None:
        """`operands` are the tensors in the function's order, by the names that messages give them."""
        keys = dict(keywords)
        self.op = op
        self.direction = keys.pop("direction", "forward")
        self.declaration: Declaration = keys.pop("declaration", None) or {}
        self.seed = checked_seed(keys.pop("seed", 0))
        if not callable(self.declaration):
            numbers_of(self.declaration)
        dtype, out, out_dtype = keys.pop("dtype", None), keys.pop("out", None), keys.pop("out_dtype", None)
        self.out_format = None if out_dtype is None else format_of(out_dtype, "out_dtype")

        *read, self.result_name = roles_of(op, self.direction)
        if len(read) != len(operands):
            raise ValueError(f"direction {self.direction} has one operand; check_module judges it")
        first = next(iter(operands))
        framework = framework_of(operands[first], first)
        named = zip(read, operands.items(), strict=True)
        arguments = {role: example_of(framework, tensor, name) for role, (name, tensor) in named}
        arguments |= _take_tensors(framework, keys)
        _name_formats(arguments, tuple(read), dtype)
        if out is not None:
            arguments[self.result_name] = self._out_example(framework, out)
        elif keys.get("beta", 0) != 0 and "addend" not in arguments:
            raise ValueError("beta is given, with no addend= or out= for it to multiply")
        if "addend" in arguments:
            keys.setdefault("beta", 1)
        for example in arguments.values():
            framework.dtype_for(example.carrier if example.format.is_sub_byte else example.format)
        check_signature(function, [example.name for example in arguments.values()])
        self.keys = keys
        self.caller = Caller(framework, function, arguments, writes_out=out is not None)

    def _out_example(self, framework: Framework, out: Any) -> Example:
        if not framework.is_mutable:
            raise ValueError(f"out is given, and no function can write into a tensor of {framework.name}")
        example = example_of(framework, out, "out")
        if example.is_carried:
            raise ValueError(
                f"out is {example.carrier.name}, and a result that is narrower than a byte must be returned"
            )
        if self.out_format and self.out_format.stored_as != example.carrier:
            raise ValueError(f"out is {example.carrier.name}, and out_dtype is {self.out_format.name}")
        return example

    def _draft(self, result: Example | None, addend: Example | None) -> Drafted:
        """Without a result, the case only tells that result's shape."""
        given = {name: example for name, example in self.caller.arguments.items() if name != "addend"}
        given.pop(self.result_name, None)
        keys = dict(self.keys)
        if result:
            given[self.result_name] = result
        else:
            keys.pop("beta", None)
            keys["out_dtype"] = "i32" if "zero_out" in given else "f32"  # one that every other key allows
        if addend:
            given["addend"] = addend
        return Draft(self.op, self.direction, given, keys).finish()

    def _out_shape(self) -> tuple[int, ...] | None:
        """The shape of a forward result. A wrong call is refused here, before the function is called."""
        if self.direction == "forward":
            return self._draft(None, None).out_shape
        if "addend" in self.caller.arguments:
            raise ValueError("addend is given, and a gradient takes none")
        return None

    def _addend(self, shape: tuple[int, ...] | None) -> Example | None:
        """The addend, with an element for each sum."""
        addend = self.caller.arguments.get("addend")
        if addend is None or shape is None:
            return None
        is_gated = self.keys.get("gated") in ("halves", "pairs")
        return addend.broadcast_to((*shape[:-1], 2 * shape[-1]) if is_gated else shape)

    def _stands_for_old_result(self, addend: Example, result: Example) -> bool:
        """An addend that is like the result takes the old result's place in the case. Such a case also exists for a
        transposed convolution, and for a beta of 0, under which the addend is full of NaN."""
        if self.caller.writes_out or {"zero_out", "group_ends"} & self.caller.arguments.keys():
            return False
        is_broadcast = addend.span < addend.elements or 0 in addend.strides
        is_alike = addend.shape == result.shape and addend.format.stored_as == result.format.stored_as
        return is_alike and not is_broadcast

    def _result(self, shape: tuple[int, ...] | None) -> Example:
        """The result's dtype and layout."""
        if self.caller.writes_out:
            out = self.caller.arguments[self.result_name]
            if shape is not None and out.shape != shape:
                raise ValueError(f"out has the shape {out.shape}, and this {self.op} gives {shape}")
            return out
        result = self._first_result()
        if shape is not None and result.shape != shape:
            raise Finding("wrong", f"the result has the shape {result.shape}, and this {self.op} gives {shape}")
        if self.out_format and not result.carrier.holds(self.out_format):
            raise Finding("wrong", f"the result is {result.carrier.name}, and out_dtype is {self.out_format.name}")
        return result.holding(self.out_format or result.format)

    def _first_result(self) -> Example:
        """What the function returns is later copied to a packed tensor, whose axes are in the same order."""
        try:
            result = self.caller.call_on_ones()
        except (Finding, WrongReturn):
            raise
        except Exception as failure:
            if is_out_of_memory(failure):
                raise
            raise Finding("error in the first call", describe(failure)) from failure
        format = format_of(result.dtype, "the dtype of the function's result")
        strides = tuple(map(abs, self.caller.framework.strides_of(result, "the result")))
        return Example("the result", format, format, tuple(result.shape), strides).packed()

    def _judge(self) -> tuple[Verdict, BaseException | None]:
        shape = self._out_shape()
        addend = self._addend(shape)
        result = self._result(shape)
        if addend and self._stands_for_old_result(addend, result):
            result = replace(result, strides=addend.strides, offset=addend.offset)
            addend = None
        drafted = self._draft(result, addend)
        slots = {"addend": drafted.slots[self.result_name], **drafted.slots}
        memory = LentMemory(self.caller.framework)
        kernels = Kernels("function", lambda _: self.caller.function, None, self.declaration)

        def plan(described: Any, variant: str) -> FunctionPlan:
            declared = (
                kernels.plan(described, variant).declaration() if callable(self.declaration) else self.declaration
            )
            return FunctionPlan(self.caller, memory, slots, result, slots[self.result_name], declared)

        backend = Backend("function", plan, memory)
        verdict = judge(backend, drafted.case, self.seed, has_constant_factors=True)
        if isinstance(backend.raised, Finding):
            raise backend.raised
        return verdict, backend.raised

    def _diagnosis(self, verdict: Verdict) -> str:
        lines = [str(verdict)]
        if verdict.status == "imprecise":
            lines.append(f"If that is intended, give declaration={dict(verdict.passes_as)!r}.")
        if verdict.status in ("wrong", "unstable"):
            with contextlib.suppress(Exception):  # the verdict stands without this
                lines.append(explain_stale_input(self.caller) or "")
        lines.append(f"The case, with seed {self.seed}: {verdict.case}")
        return "\n".join(line for line in lines if line)

    def run(self, heading: str = "") -> Verdict:
        __tracebackhide__ = True  # pytest then shows the caller's line
        with self.caller.framework.quiet():
            try:
                verdict, raised = self._judge()
            except Finding as finding:
                raise AssertionError(f"{heading}{finding}") from finding.__cause__
            if verdict.status != "pass":
                raise AssertionError(heading + self._diagnosis(verdict)) from raised
        return verdict


def check_matmul(function: Function, x: Any, y: Any, /, **keywords: Any) -> Verdict:
    """Raises AssertionError, with a diagnosis, unless `function(x, y)` returns `x @ y`.

    The tensors are examples of a framework, device, dtype, shape and strides. The function is called with others like
    them. docs/python.md lists the keywords.
    """
    __tracebackhide__ = True
    if keywords.pop("op", "matmul") != "matmul":
        raise ValueError("op of check_matmul can only be matmul")
    return FunctionCheck(function, "matmul", {"x": x, "y": y}, keywords).run()


def check_conv(function: Function, x: Any, w: Any, /, **keywords: Any) -> Verdict:
    """As `check_matmul`, for a function that convolves x, of [N, C, ...], with w, of [K, C / groups, ...].

    `stride`, `padding`, `dilation` and `groups` mean what they do in PyTorch. They describe the function, and are not
    passed to it.
    """
    __tracebackhide__ = True
    op = keywords.pop("op", "conv")
    if op not in ("conv", "conv_transpose"):
        raise ValueError(f"op is {op!r}; it must be conv or conv_transpose")
    return FunctionCheck(function, op, {"x": x, "w": w}, keywords).run()
