"""Transforms that are prepared once."""

from __future__ import annotations

import functools
import threading
from typing import TYPE_CHECKING

from .. import _core
from .._call import Call, Operand
from .._contexts import Device, Options, as_dict
from .._views import Array, Shape, View
from ._transform import BACKWARD, FORWARD, Axes, Form, Lengths, Transform

if TYPE_CHECKING:
    from .._core import Handle

_TRANSFORMS = {
    "fftn": (Form.COMPLEX, FORWARD),
    "ifftn": (Form.COMPLEX, BACKWARD),
    "rfftn": (Form.FROM_REAL, FORWARD),
    "irfftn": (Form.TO_REAL, BACKWARD),
}


def _prepare(
    plans: dict[object, Handle], call: Call, direction: int, x: View, y: View, axes: Shape
) -> Handle:
    layout = x.code, x.shape, x.strides, y.shape, y.strides, axes
    if layout not in plans:
        plans[layout] = call.run(_core.plan_create, direction, x, y, axes)
    return plans[layout]


def _execute(
    plans: dict[object, Handle], call: Call, direction: int, x: View, y: View, axes: Shape
) -> None:
    call.run(_core.plan_execute, _prepare(plans, call, direction, x, y, axes), x, y)


class Plan:
    """A transform that is prepared once, for arrays with the shape and type of `a`.

    The functions keep only the plans of a thread's latest few layouts. A Plan keeps its own, which
    makes options={"planning": "measure"} worth its time on the CPU. Threads take turns with it.

    Args:
        a: An array like those to be transformed. It is not changed.
        transform: "fftn", "ifftn", "rfftn" or "irfftn", whose other arguments follow.
    """

    def __init__(
        self,
        a: Array,
        transform: str = "fftn",
        s: Lengths = None,
        axes: Axes = None,
        norm: str | None = None,
        *,
        device: Device = None,
        options: Options = None,
    ) -> None:
        if transform not in _TRANSFORMS:
            raise ValueError(f"'transform' is {transform!r}; give one of {', '.join(_TRANSFORMS)}")
        model = Operand(a, "a")
        self.shape, self.dtype = model.shape, model.dtype
        self._s = None if s is None else tuple(s)
        self._axes = None if axes is None else tuple(axes)
        self._lock = threading.Lock()
        plans: dict[object, Handle] = {}
        common = Transform(*_TRANSFORMS[transform], norm, device, as_dict(options))
        common._replace(engine=functools.partial(_prepare, plans)).over(a, s, axes, None)
        self._transform = common._replace(engine=functools.partial(_execute, plans))

    def __call__(self, a: Array, out: Array = None) -> Array:
        """Transforms `a`. Strides that the plan has not met are prepared for first."""
        x = Operand(a, "a")
        if (x.shape, x.dtype) != (self.shape, self.dtype):
            raise ValueError(
                f"{x} and the type {x.dtype}, but the plan is for {self.shape} and {self.dtype}"
            )
        with self._lock:
            return self._transform.over(a, self._s, self._axes, out)
