"""What all transforms share: NumPy's rules for lengths, axes and types."""

from __future__ import annotations

import enum
import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple, Optional

import numpy as np

from .. import _core
from .._call import Call, Operand
from .._contexts import Device, Options, as_dict
from .._types import complex_type, real_type, transform_type
from .._views import DTYPES, MAX_RANK, Array, Shape, View, within_rank

FORWARD, BACKWARD = -1, 1

Lengths = Optional[Sequence[Optional[int]]]
Axes = Optional[Sequence[int]]
Engine = Callable[[Call, int, View, View, Shape], object]


class Form(enum.Enum):
    COMPLEX = enum.auto()
    FROM_REAL = enum.auto()
    TO_REAL = enum.auto()


def with_scaling(options: Options, norm: str | None) -> Options:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f"Invalid norm value {norm!r}; give 'backward', 'ortho' or 'forward'")
    return {"scaling": norm or "backward", **as_dict(options, scaling="the keyword norm")}


def normal_axis(axis: int, rank: int) -> int:
    if not -rank <= operator.index(axis) < rank:
        raise getattr(np, "exceptions", np).AxisError(axis, rank)
    return operator.index(axis) % rank


def checked_length(n: int) -> int:
    if operator.index(n) < 1:
        raise ValueError(f"Invalid number of FFT data points ({n}); a transform needs at least 1")
    return operator.index(n)


def _resolve(shape: Shape, s: Lengths, axes: Axes, form: Form) -> tuple[Shape, Shape]:
    """The length of the transform along each axis, and those axes counted from 0."""
    if axes is None:
        axes = range(-len(shape if s is None else s), 0)
    axes = tuple(normal_axis(axis, len(shape)) for axis in axes)
    s = [None] * len(axes) if s is None else s
    if len(s) != len(axes):
        raise ValueError(f"'s' has {len(s)} lengths, but there are {len(axes)} axes to transform")
    if not axes and form is not Form.COMPLEX:
        raise IndexError("a real transform needs at least one axis")
    lengths = [shape[axis] if n is None or n == -1 else n for n, axis in zip(s, axes)]
    if form is Form.TO_REAL and s[-1] is None:
        lengths[-1] = 2 * (lengths[-1] - 1)
    return tuple(map(checked_length, lengths)), axes


def _run_once(call: Call, direction: int, x: View, y: View, axes: Shape) -> None:
    call.run(_core.fft, direction, x, y, axes)


class Transform(NamedTuple):
    """A transform, less its arrays."""

    form: Form
    direction: int
    norm: str | None
    device: Device
    options: Options
    engine: Engine = _run_once

    def along(self, a: Array, n: int | None, axis: int, out: Array) -> Array:
        return self.over(a, [None if n is None else checked_length(n)], [axis], out)

    def over(self, a: Array, s: Lengths, axes: Axes, out: Array) -> Array:
        x = Operand(a, "a")
        lengths, axes = _resolve(x.shape, s, axes, self.form)
        if not axes:
            return x.array
        if len(set(axes)) < len(axes) or len(axes) > MAX_RANK:
            return self._axis_by_axis(a, lengths, axes, out)
        dtype = transform_type(x)
        if self.form is Form.FROM_REAL and dtype.kind == "c":
            raise TypeError(f"'a' has the type {dtype}, but this transform is of real numbers")
        whole = list(x.shape)
        for axis, length in zip(axes, lengths):
            whole[axis] = length
        half = whole.copy()
        half[axes[-1]] = lengths[-1] // 2 + 1

        options = with_scaling(self.options, self.norm)
        with Call(self.device, options, x, out=out) as call:
            dtype = call.kind.storable(dtype)
            if self.form is Form.TO_REAL:
                source, needed = call.read(x, complex_type(dtype)), half
                y = call.result(tuple(whole), real_type(dtype))
            else:
                source, needed = call.read(x, dtype), whole
                shape = half if self.form is Form.FROM_REAL else whole
                y = call.result(tuple(shape), complex_type(dtype), x)
            self._run(call, _resized(call, source, tuple(needed), y.view), y.view, axes)
            return call.deliver(y, x)

    def _run(self, call: Call, x: View, y: View, axes: Shape) -> None:
        if len(x.shape) > MAX_RANK:
            order = [*(axis for axis in range(len(x.shape)) if axis not in axes), *axes]
            x, y, axes = x.permuted(order), y.permuted(order), tuple(range(-len(axes), 0))
        for source, target in within_rank((x, y), (len(axes), len(axes))):
            self.engine(call, self.direction, source, target, axes)

    def _axis_by_axis(self, a: Array, lengths: Shape, axes: Shape, out: Array) -> Array:
        """In NumPy's order, which matters if an axis is listed twice."""
        steps = [(self._replace(form=Form.COMPLEX), n, axis) for n, axis in zip(lengths, axes)]
        steps[-1] = self, lengths[-1], axes[-1]
        *firsts, last = steps if self.form is Form.TO_REAL else reversed(steps)
        for step, n, axis in firsts:
            a = step.along(a, n, axis, None)
        return last[0].along(a, last[1], last[2], out)


def _resized(call: Call, x: View, shape: Shape, y: View) -> View:
    """Cuts x to the shape, or pads it with zeros: within y, if the transform can be in place."""
    x = x.cropped(shape)
    if x.shape == shape:
        return x
    padded = y if x.code == y.code else call.new(shape, DTYPES[x.code]).view
    call.zero(padded)
    call.copy(x, padded.cropped(x.shape))
    return padded
