"""What differs between NumPy, CuPy, PyTorch, JAX and other libraries of arrays.

A Kind stands for one library on one device. None is imported here: a library that the caller has
not imported cannot have made an argument.
"""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Hashable
from typing import Any

import numpy as np

from . import _core
from ._views import CODES, CONJUGATE, Array, DType, Shape, View

# In DLPack, CUDA's legacy default stream is 1, and 0 is forbidden.
LEGACY_STREAM = 1
_DLPACK_GPUS = (2, 13)
_DTYPE_NAMES = (
    *("float64", "float32", "complex128", "complex64", "float16", "bool"),
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
)
_NO_SCOPE = contextlib.nullcontext()


class Kind:
    """Any library that follows the array API standard, which has no notion of a current stream."""

    has_stream = False
    """Whether later work on these arrays follows what is queued on `stream()`."""
    is_mutable = True

    def __init__(self, xp: Any, device: Any, gpu: int | None) -> None:
        self.xp = xp
        self.device = device
        self.gpu = gpu

    @functools.cached_property
    def _own_types(self) -> dict[DType, Any]:
        xp = self.xp
        return {np.dtype(name): getattr(xp, name) for name in _DTYPE_NAMES if hasattr(xp, name)}

    def scope(self) -> contextlib.AbstractContextManager[Any]:
        """Makes the device current."""
        return _NO_SCOPE

    def stream(self) -> int:
        return 0

    def dtype(self, array: Array) -> DType | None:
        wanted = array.dtype
        for dtype, own in self._own_types.items():
            if own == wanted:
                return dtype
        return None

    def storable(self, dtype: DType) -> DType:
        """The nearest type that these arrays can have."""
        return dtype

    def check(self, array: Array, name: str) -> None:
        """Refuses an array that cannot be an argument."""

    def empty(self, shape: Shape, dtype: DType) -> Array:
        return self.xp.empty(shape, dtype=self._own_types[dtype], device=self.device)

    def converted(self, array: Array, dtype: DType) -> Array:
        """A new array, which `is_plain`."""
        return self.xp.astype(array, self._own_types[dtype])

    def rolled(self, array: Array, shifts: Shape, axes: Shape) -> Array:
        return self.xp.roll(array, shifts, axis=axes)

    def is_plain(self, array: Array) -> bool:
        """Whether a view can describe the array as it lies."""
        return True

    def view(self, array: Array, dtype: DType, stream: int) -> View:
        """A view whose elements are ready for work on `stream`."""
        arguments = {} if self.gpu is None else {"stream": stream or LEGACY_STREAM}
        try:
            capsule = array.__dlpack__(max_version=(1, 0), **arguments)
        except TypeError:
            capsule = array.__dlpack__(**arguments)
        return _view_of_capsule(capsule, array, dtype)

    def own_view(self, array: Array, dtype: DType, stream: int) -> View:
        """The same, where `stream` is known to be `self.stream()`, which can be slow to ask."""
        return self.view(array, dtype, stream)

    def note_written(self, array: Array) -> None:
        """Is told that one of the caller's arrays is being changed."""

    def finish(self, result: Array, model: object) -> Array:
        """A result as the caller gets it, whose argument was `model`."""
        return result


def _view_of_capsule(capsule: object, array: Array, dtype: DType, flags: int = 0) -> View:
    address, strides, own_flags = _core.describe_capsule(capsule)
    return View(address, CODES[dtype], flags | own_flags, tuple(array.shape), strides, capsule)


def _has_whole_strides(array: Array) -> bool:
    size = array.dtype.itemsize
    return not any(stride % size for stride in array.strides)


class _NumPy(Kind):
    def dtype(self, array: Array) -> DType:
        dtype: DType = array.dtype
        return dtype if dtype.isnative else dtype.newbyteorder()

    def empty(self, shape: Shape, dtype: DType) -> Array:
        return np.empty(shape, dtype)

    def converted(self, array: Array, dtype: DType) -> Array:
        return array.astype(dtype)

    def is_plain(self, array: Array) -> bool:
        dtype = array.dtype
        is_aligned = dtype.isnative and array.flags.aligned
        return bool(is_aligned and (dtype.alignment == dtype.itemsize or _has_whole_strides(array)))

    def view(self, array: Array, dtype: DType, stream: int) -> View:
        address, strides, flags = _core.describe_buffer(array)
        return View(address, CODES[dtype], flags, array.shape, strides, array)

    def finish(self, result: Array, model: object) -> Array:
        if not result.ndim:
            return result[()]
        if type(model) is not np.ndarray and isinstance(model, np.ndarray):
            return model.__array_wrap__(result)
        return result


class _CuPy(Kind):
    has_stream = True

    def scope(self) -> Any:
        return self.xp.cuda.Device(self.gpu)

    def stream(self) -> int:
        return int(self.xp.cuda.get_current_stream().ptr)

    def dtype(self, array: Array) -> DType:
        dtype: DType = array.dtype
        return dtype

    def empty(self, shape: Shape, dtype: DType) -> Array:
        return self.xp.empty(shape, dtype)

    def converted(self, array: Array, dtype: DType) -> Array:
        return array.astype(dtype)

    def is_plain(self, array: Array) -> bool:
        return _has_whole_strides(array)


class _Torch(Kind):
    has_stream = True

    def scope(self) -> Any:
        return _NO_SCOPE if self.gpu is None else self.xp.cuda.device(self.gpu)

    def stream(self) -> int:
        return 0 if self.gpu is None else int(self.xp.cuda.current_stream(self.gpu).cuda_stream)

    def check(self, array: Array, name: str) -> None:
        if (
            array.requires_grad
            or self.xp.autograd.forward_ad.unpack_dual(array).tangent is not None
        ):
            raise RuntimeError(
                f"'{name}' requires gradients, which anyla does not record; pass {name}.detach()"
            )
        if array.layout != self.xp.strided:
            raise TypeError(f"'{name}' is a sparse tensor, and must be dense; call to_dense()")
        if self.device.type not in ("cpu", "cuda"):
            raise TypeError(f"'{name}' is on {self.device}; move it to the CPU or an NVIDIA GPU")

    def converted(self, array: Array, dtype: DType) -> Array:
        return array.to(self._own_types[dtype], copy=True).resolve_neg()

    def rolled(self, array: Array, shifts: Shape, axes: Shape) -> Array:
        return array.roll(shifts, axes)

    def is_plain(self, array: Array) -> bool:
        return not array.is_neg()

    def view(self, array: Array, dtype: DType, stream: int) -> View:
        if self.gpu is None or stream == self.stream():
            return self.own_view(array, dtype, stream)
        stored, flags = self._as_stored(array)
        view = super().view(stored, dtype, stream)
        return view._replace(flags=view.flags | flags)

    def own_view(self, array: Array, dtype: DType, stream: int) -> View:
        stored, flags = self._as_stored(array)
        return _view_of_capsule(self.xp.utils.dlpack.to_dlpack(stored), stored, dtype, flags)

    @staticmethod
    def _as_stored(array: Array) -> tuple[Array, int]:
        """DLPack cannot say that a tensor is conjugated, but a view's flags can."""
        return (array.conj(), CONJUGATE) if array.is_conj() else (array, 0)

    def note_written(self, array: Array) -> None:
        # Otherwise a backward pass that had saved the tensor would use the new values unawares.
        if not array.is_inference():
            self.xp.autograd.graph.increment_version(array)


class _Jax(Kind):
    """JAX shows no stream. A result is a new array, filled and waited for before JAX reads it."""

    is_mutable = False

    def __init__(self, xp: Any, device: Any, gpu: int | None) -> None:
        super().__init__(xp, device, gpu)
        self._jax = jax = sys.modules["jax"]
        sharding = jax.sharding.SingleDeviceSharding(device)
        self._zeros = jax.jit(xp.zeros, static_argnums=(0, 1), out_shardings=sharding)

    def dtype(self, array: Array) -> DType | None:
        return array.dtype if isinstance(array.dtype, np.dtype) else None

    def storable(self, dtype: DType) -> DType:
        nearest: DType = self._jax.dtypes.canonicalize_dtype(dtype)
        return nearest

    def empty(self, shape: Shape, dtype: DType) -> Array:
        array = self._zeros(shape, dtype)
        _refuse_tracer(self._jax, array)
        return array

    def converted(self, array: Array, dtype: DType) -> Array:
        return array.astype(dtype)

    def view(self, array: Array, dtype: DType, stream: int) -> View:
        _refuse_tracer(self._jax, array)
        return _view_of_capsule(array.block_until_ready().__dlpack__(), array, dtype)


def _refuse_tracer(jax: Any, array: Array) -> None:
    if isinstance(array, jax.core.Tracer):
        raise TypeError(
            "anyla cannot be traced by jax.jit, grad or vmap; call it outside them, or through "
            "jax.pure_callback"
        )


NUMPY = _NumPy(np, "cpu", None)


@functools.cache
def _kind(family: type[Kind], xp: Any, device: Any, gpu: int | None) -> Kind:
    return family(xp, device, gpu)


def _dlpack_gpu(array: Array) -> int | None:
    device_type, index = array.__dlpack_device__()
    return int(index) if device_type in _DLPACK_GPUS else None


def _jax_kind(jax: Any, array: Array) -> Kind:
    _refuse_tracer(jax, array)
    device, *others = array.devices()
    if others:
        raise ValueError("the array is sharded over several devices; put it on one")
    return _kind(_Jax, jax.numpy, device, _dlpack_gpu(array))


def adopt(value: Any) -> tuple[Kind, Array]:
    """The kind of an argument, and the argument as an array. No array is copied."""
    if isinstance(value, (np.ndarray, np.generic)) or not hasattr(type(value), "__dlpack__"):
        if jax := sys.modules.get("jax"):
            _refuse_tracer(jax, value)
        return NUMPY, np.asarray(value)
    if (cupy := sys.modules.get("cupy")) and isinstance(value, cupy.ndarray):
        return _kind(_CuPy, cupy, None, value.device.id), value
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
        gpu = value.get_device() if value.is_cuda else None
        return _kind(_Torch, torch, value.device, gpu), value
    if (jax := sys.modules.get("jax")) and isinstance(value, jax.Array):
        return _jax_kind(jax, value), value
    gpu = _dlpack_gpu(value)
    if hasattr(value, "__array_namespace__"):
        find = _kind if isinstance(value.device, Hashable) else _kind.__wrapped__
        return find(Kind, value.__array_namespace__(), value.device, gpu), value
    if gpu is None:
        return NUMPY, np.from_dlpack(value)
    raise TypeError(
        f"anyla cannot make results of the type {type(value).__name__}; pass the array through "
        "cupy.from_dlpack or torch.from_dlpack, which copy nothing"
    )
