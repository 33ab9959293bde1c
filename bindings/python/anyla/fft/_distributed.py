"""Fourier transforms of one array that is split into parts, and those over a list of GPUs."""

from __future__ import annotations

import contextlib
import operator
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import _core
from .._call import Call, Operand, Result
from .._contexts import Device, Options, device_name, make_options
from .._operators import numpy_type
from .._types import complex_type, floating_type
from .._views import CODES, Array, Shape
from ._transform import BACKWARD, FORWARD, with_scaling

if TYPE_CHECKING:
    from .._core import Handle

Box = tuple[slice, ...]


def box_numbers(box: Box | slice | None, shape: Shape, name: str) -> Shape:
    if box is None:
        return ()
    box = (box,) if isinstance(box, slice) else box
    if len(box) != len(shape) or not all(isinstance(part, slice) for part in box):
        raise ValueError(f"'{name}' is {box!r}; give a slice for each of the {len(shape)} axes")
    ranges = [range(*part.indices(length)) for part, length in zip(box, shape)]
    if any(indices.step != 1 for indices in ranges):
        raise ValueError(f"'{name}' is {box!r}; its slices must have no step")
    return tuple(number for indices in ranges for number in (indices.start, len(indices)))


def shape_of(box: Box) -> Shape:
    return tuple(part.stop - part.start for part in box)


class Part(NamedTuple):
    """One part's arrays, ready for a transform."""

    call: Call
    x: Operand
    y: Result

    def deliver(self) -> Array:
        return self.call.deliver(self.y, self.x)


class PlanOfParts:
    """What plans over GPUs and over ranks share. A subclass makes the library's plan."""

    def __init__(
        self,
        shape: int | Sequence[int],
        dtype: Any,
        norm: str | None,
        device: Device,
        options: Options,
    ) -> None:
        self._handle: Handle | None = None
        self.shape: Shape = tuple(map(operator.index, np.atleast_1d(shape).tolist()))
        if not 1 <= len(self.shape) <= 3 or max(map(abs, self.shape)) >= 2**63:
            raise ValueError(f"'shape' is {self.shape}; give 1 to 3 lengths")
        self.dtype = floating_type(numpy_type(dtype), "dtype")
        self._options = make_options(with_scaling(options, norm))
        self._context = _core.context_create(device_name(device))

    def _whole_spectrum(self) -> Shape:
        return self.shape if self.dtype.kind == "c" else (*self.shape[:-1], self.shape[-1] // 2 + 1)

    def _plan(self) -> Handle:
        if self._handle is None:
            raise ValueError("the plan is closed")
        return self._handle

    def boxes(self, part: int) -> tuple[Box, Box]:
        """What any rank or GPU holds of the signal, and of the spectrum."""
        signal, spectrum = (
            tuple(slice(first, first + length) for first, length in box[: len(self.shape)])
            for box in _core.dist_boxes(self._plan(), part)
        )
        return signal, spectrum

    def fact(self, key: str) -> int | str:
        """One of the library's facts about a plan, such as "method", "transport" or "device"."""
        return _core.dist_fact(self._plan(), key)

    def _prepare(
        self,
        stack: contextlib.ExitStack,
        direction: int,
        boxes: tuple[Box, Box],
        x: Array,
        name: str,
        out: Array,
    ) -> Part:
        sides = (shape_of(boxes[0]), self.dtype), (shape_of(boxes[1]), complex_type(self.dtype))
        (shape, dtype), target = sides if direction == FORWARD else sides[::-1]
        x = Operand(x, name)
        if x.shape != shape:
            raise ValueError(f"{x}, but this part has the shape {shape}")
        if not np.can_cast(x.dtype, dtype, "same_kind"):
            raise TypeError(f"'{name}' has the type {x.dtype}, but the plan takes {dtype}")
        call = stack.enter_context(Call(None, None, x, out=out))
        call.read(x, dtype)
        y = call.result(*target, x)
        call.wait()  # the plan has a stream of its own
        return Part(call, x, y)


class DistributedPlan(PlanOfParts):
    """A transform of 1 to 3 axes of any lengths, with a part on each GPU of a list.

    Args:
        shape: That of the whole signal.
        dtype: That of the signal. A real one has 2 or 3 axes, and its spectrum is as from `rfftn`.
        norm: As in numpy.fft.
        signal, spectrum: Each GPU's part, as a slice for each axis. By default the plan chooses.
        device: The list, such as "cuda:0,1,2". Any other device has one part.
        options: The library's, such as {"order": "permuted"}.

    Attributes:
        signal, spectrum: The parts, such that `[whole[box] for box in plan.signal]` is an input.

    A transform returns when its results are there. Threads that share a plan take turns.
    """

    def __init__(
        self,
        shape: int | Sequence[int],
        dtype: Any = np.complex128,
        norm: str | None = None,
        *,
        signal: Sequence[Box | slice] | None = None,
        spectrum: Sequence[Box | slice] | None = None,
        device: Device = None,
        options: Options = None,
    ) -> None:
        super().__init__(shape, dtype, norm, device, options)
        self._lock = threading.Lock()
        self._count = _core.context_fact(self._context, "device").count(",") + 1
        splits = (
            self._split(signal, self.shape, "signal"),
            self._split(spectrum, self._whole_spectrum(), "spectrum"),
        )
        problem = CODES[self.dtype], self.shape, *splits
        self._handle = _core.dist_create(self._context, self._options, *problem)
        self.signal, self.spectrum = zip(*map(self.boxes, range(self._count)))

    def _check_count(self, parts: Sequence[object], name: str) -> None:
        if not isinstance(parts, (list, tuple)) or len(parts) != self._count:
            raise ValueError(f"'{name}' must be a list of {self._count}, one for each part")

    def _split(
        self, boxes: Sequence[Box | slice] | None, whole: Shape, name: str
    ) -> tuple[Shape, ...]:
        if boxes is None:
            return ()
        self._check_count(boxes, name)
        return tuple(box_numbers(box, whole, f"{name}[{i}]") for i, box in enumerate(boxes))

    def forward(self, x: Sequence[Array], out: Sequence[Array] | None = None) -> list[Array]:
        """The spectrum's parts, from the signal's. Each lies on the host or on its own GPU."""
        return self._run(FORWARD, x, out)

    def backward(self, x: Sequence[Array], out: Sequence[Array] | None = None) -> list[Array]:
        """The inverse of `forward`."""
        return self._run(BACKWARD, x, out)

    def _run(self, direction: int, x: Sequence[Array], out: Sequence[Array] | None) -> list[Array]:
        out = [None] * self._count if out is None else out
        self._check_count(x, "x")
        self._check_count(out, "out")
        with self._lock, contextlib.ExitStack() as stack:
            parts = [
                self._prepare(stack, direction, boxes, x[i], f"x[{i}]", out[i])
                for i, boxes in enumerate(zip(self.signal, self.spectrum))
            ]
            inputs, outputs = zip(*((part.x.view, part.y.view) for part in parts))
            _core.dist_execute(self._plan(), direction, inputs, outputs)
            _core.context_wait(self._context)
            return [part.deliver() for part in parts]
