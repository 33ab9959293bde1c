"""One call: its operands, the device and stream that it runs on, and its results."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from . import _core
from ._contexts import Device, Options, context_for, device_name, make_options
from ._kinds import NUMPY, Kind, adopt
from ._views import CODES, INT32, Array, DType, Shape, View, within_rank

if TYPE_CHECKING:
    from typing_extensions import Self

T = TypeVar("T")


class Operand:
    """An array argument. It has a `view` once a Call has read it."""

    __slots__ = ("array", "dtype", "given", "is_copy", "kind", "name", "shape", "view")
    view: View

    def __init__(self, given: Any, name: str) -> None:
        self.given, self.name = given, name
        if hasattr(given, "tocsr"):
            raise np.linalg.LinAlgError(
                f"'{name}' is a sparse matrix, and must be dense; call toarray(), or solve "
                "with it by anyla.Solver"
            )
        self.kind, self.array = adopt(given)
        self.kind.check(self.array, name)
        self.shape: Shape = tuple(self.array.shape)
        self.is_copy = False
        dtype = self.kind.dtype(self.array)
        if dtype is None or dtype.kind not in "biufcO":
            raise TypeError(f"'{name}' has the type {self.array.dtype}; convert it to a float")
        self.dtype: DType = dtype

    def __str__(self) -> str:
        return f"'{self.name}' has the shape {self.shape}"


class Result:
    """An array that the library writes. If `out` could not be that array, it is copied there."""

    __slots__ = ("array", "kind", "view")

    def __init__(self, kind: Kind, array: Array, view: View) -> None:
        self.kind, self.array, self.view = kind, array, view


class _Spares(threading.local):
    """Each GPU's idle array of statuses. Making one can take longer than a call's work."""

    def __init__(self) -> None:
        self.statuses: dict[int, Result] = {}


_spares = _Spares()
_MOST_SPARE_STATUSES = 1 << 23


def leading_kind(operands: Sequence[Operand]) -> Kind:
    """That of the first operand on a GPU, or else of the first that is not NumPy's."""
    kind: Kind = NUMPY
    for operand in operands:
        if operand.kind.gpu is not None:
            return operand.kind
        if kind is NUMPY:
            kind = operand.kind
    return kind


def _adopt_out(out: Array, name: str) -> Operand:
    operand = Operand(out, name)
    if operand.kind is NUMPY and not isinstance(out, np.ndarray):
        raise TypeError(f"'{name}' is a {type(out).__name__}, and must be an array")
    if not operand.kind.is_mutable:
        raise TypeError(f"'{name}' is an immutable array; use a call that returns its result")
    return operand


class Call:
    """Runs the library on the stream of the leading kind of array, within a `with` block.

    Temporary arrays may be dropped while work on them is queued, since CuPy and PyTorch reuse
    memory in the order of the current stream. Where any array has no such order with that stream,
    the call waits for its work.
    """

    def __init__(
        self,
        device: Device,
        options: Options,
        *operands: Operand,
        out: Array = None,
        out_name: str = "out",
    ) -> None:
        self.out = None if out is None else _adopt_out(out, out_name)
        self.kind = leading_kind(operands if self.out is None else (*operands, self.out))
        self._inputs = operands
        self._context = context_for(device_name(device), self.kind.gpu)
        self._options = make_options(options)
        self._scope = self.kind.scope()
        self._waits = self.kind.gpu is not None and not self.kind.has_stream

    def __enter__(self) -> Self:
        self._scope.__enter__()
        self._stream = self.kind.stream()
        return self

    def __exit__(self, *exception: Any) -> None:
        self._scope.__exit__(*exception)

    # ---- Arrays

    def _view(self, kind: Kind, array: Array, dtype: DType) -> View:
        shape = tuple(array.shape)
        if 0 in shape:
            return View(0, CODES[dtype], 0, shape, (1,) * len(shape), None)
        if kind is self.kind or kind.gpu is None:
            return kind.own_view(array, dtype, self._stream)
        self._waits = True
        with kind.scope():
            return kind.view(array, dtype, self._stream)

    def read(self, operand: Operand, dtype: DType) -> View:
        """A view of the operand, or of a copy if it has another type or cannot be described."""
        kind = operand.kind
        if operand.dtype != dtype or not kind.is_plain(operand.array):
            if kind.storable(dtype) != dtype:
                raise TypeError(f"'{operand.name}' is needed as {dtype}, which its library lacks")
            with kind.scope():
                operand.array = kind.converted(operand.array, dtype)
            operand.dtype, operand.is_copy = dtype, True
        operand.view = self._view(kind, operand.array, dtype)
        return operand.view

    def new(self, shape: Shape, dtype: DType, kind: Kind | None = None) -> Result:
        if kind is None or kind is self.kind:
            kind, array = self.kind, self.kind.empty(shape, dtype)
        else:
            with kind.scope():
                array = kind.empty(shape, dtype)
        return Result(kind, array, self._view(kind, array, dtype))

    def statuses(self, shape: Shape, are_returned: bool) -> Result:
        """An `info`. Unless it is returned, only `failures` may read it."""
        if are_returned or self.kind.gpu is None or 0 in shape:
            return self.new(shape, INT32, None if are_returned else NUMPY)
        length = math.prod(shape) + 1  # has_failures needs one more
        spare = _spares.statuses.pop(self.kind.gpu, None)
        if spare is None or spare.array.shape[0] < length:
            spare = self.new((length,), INT32)
        strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
        return Result(self.kind, spare.array, spare.view.restrided(shape, strides))

    def failures(self, info: Result) -> Array | None:
        """Such statuses as a NumPy array, or None if all are zero. On a GPU, it waits."""
        if info.kind.gpu is None:
            return info.array if np.count_nonzero(info.array) else None
        if _core.has_failures(self._context, info.view.address, math.prod(info.view.shape)):
            fetched = self.new(info.view.shape, INT32, NUMPY)
            self.copy(info.view, fetched.view)
            return fetched.array
        if info.array.shape[0] <= _MOST_SPARE_STATUSES:
            _spares.statuses[info.kind.gpu] = info
        return None

    def result(
        self, shape: Shape, dtype: DType, source: Operand | None = None, overwrite: bool = False
    ) -> Result:
        """The main result, to be asked for once the inputs are read. The library can write it over
        `source`, and does if that is `out`, or a copy of ours, or may be overwritten."""
        if self.out is not None:
            return self._result_for(self.out, shape, dtype, source)
        if source is not None and (overwrite or source.is_copy):
            fits = source.shape == shape and source.dtype == dtype and source.kind is self.kind
            if fits and source.kind.is_mutable and self._can_write(source.view, source):
                source.kind.note_written(source.array)
                return Result(source.kind, source.array, source.view)
        return self.new(shape, dtype)

    def _can_write(self, view: View, source: Operand | None) -> bool:
        return view.is_writable() and all(
            not view.may_overlap(operand.view)
            or (operand is source and view.coincides(source.view))
            for operand in self._inputs
        )

    def _result_for(
        self, out: Operand, shape: Shape, dtype: DType, source: Operand | None
    ) -> Result:
        if out.shape != shape:
            raise ValueError(f"{out}, but the result has the shape {shape}")
        if not np.can_cast(dtype, out.dtype, "same_kind"):
            raise TypeError(
                f"'{out.name}' has the type {out.dtype}, which cannot hold a result of {dtype}"
            )
        if out.kind is NUMPY and not out.array.flags.writeable:
            raise ValueError(f"'{out.name}' is read-only; pass an array that can be written")
        if out.dtype == dtype and out.kind.is_plain(out.array):
            view = self._view(out.kind, out.array, dtype)
            if self._can_write(view, source):
                out.kind.note_written(out.array)
                return Result(out.kind, out.array, view)
        return self.new(shape, dtype, out.kind)

    def is_out(self, result: Result) -> bool:
        """Whether the library writes the caller's `out` itself."""
        return self.out is not None and result.array is self.out.array

    def deliver(self, result: Result, model: Operand | None = None) -> Array:
        """What the caller gets of the main result: `out`, or an array of the class of `model`."""
        if self.out is None:
            return result.kind.finish(result.array, None if model is None else model.given)
        if not self.is_out(result):
            with result.kind.scope():
                self.out.array[...] = result.array
        return self.out.given

    # ---- Work

    def use_stream(self) -> None:
        """Calls share a context, so one within a callback may have left it another stream."""
        if self.kind.gpu is not None:
            _core.context_set_stream(self._context, self._stream)

    def wait(self) -> None:
        if self.kind.gpu is not None:
            self.use_stream()
            _core.context_wait(self._context)

    def run(self, function: Callable[..., T], *arguments: object) -> T:
        """Calls a function of the extension that starts with a context and options."""
        self.use_stream()
        result = function(self._context, self._options, *arguments)
        if self._waits:
            _core.context_wait(self._context)
        return result

    def dense(
        self, name: str, views: Sequence[View], ranks: Sequence[int], letter: str = "N"
    ) -> None:
        """`ranks` says how many axes at the end of each view are not its batch."""
        for members in within_rank(views, ranks):
            self.run(_core.dense, name, letter, *members)

    def copy(self, source: View, target: View) -> None:
        self.dense("copy", (source, target), (0, 0))

    def zero(self, target: View) -> None:
        self.dense("zero", (target,), (0,))
