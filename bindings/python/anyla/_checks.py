"""The checks that the dense functions share, with NumPy's exceptions."""

from __future__ import annotations

import numpy as np
from numpy.linalg import LinAlgError

from ._call import Call, Operand, Result
from ._views import Array, Shape, View, broadcast

SINGULAR = "Singular matrix: pivot {code} of {matrix} is exactly zero"
INDEFINITE = "Matrix is not positive definite: {matrix} fails at its leading minor of order {code}"


def check_square(a: Operand, exception: type[Exception] = LinAlgError) -> None:
    if len(a.shape) < 2:
        raise exception(f"{a}, but must be at least two-dimensional: (..., n, n)")
    if a.shape[-1] != a.shape[-2]:
        raise exception(f"{a}, but its last 2 dimensions must be square")


def check_finite_values(operand: Operand) -> None:
    xp = operand.kind.xp
    with operand.kind.scope():
        if operand.dtype.kind in "fc" and not xp.all(xp.isfinite(operand.array)):
            raise ValueError(
                f"'{operand.name}' must not contain infs or NaNs; check_finite=False allows them"
            )


def joint_batch(a: Operand, b: Operand) -> Shape:
    first, second = a.shape[:-2], b.shape[:-2]
    batch = first if first == second else broadcast((first, second))
    if batch is None:
        raise ValueError(f"{a} and {b}, whose axes before the last two do not broadcast together")
    return batch


def solution_shape(a: Operand, b: Operand) -> Shape:
    """As in NumPy 2: `b` is one vector if it has one axis, and otherwise a stack of matrices."""
    n = a.shape[-1]
    if not b.shape or b.shape[-2:][0] != n:
        hint = "; for a stack of vectors pass b[..., None]" if b.shape == a.shape[:-1] else ""
        raise ValueError(f"{b}, but {a}, so it must be ({n},) or (..., {n}, k){hint}")
    return joint_batch(a, b) + b.shape[-2:]


def as_sides(b: Operand, right: View, x: View) -> tuple[View, View]:
    """The library's right-hand sides and solutions are always matrices."""
    return (right.as_columns(), x.as_columns()) if len(b.shape) == 1 else (right, x)


def first_failure(call: Call, info: Result) -> tuple[str, int] | None:
    """Names the first matrix whose `info` is not zero, and gives that. On a GPU, it waits."""
    codes = call.failures(info)
    if codes is None:
        return None
    failed = np.flatnonzero(codes)
    if not codes.ndim:
        return "'a'", int(codes)
    index = ", ".join(map(str, np.unravel_index(failed[0], codes.shape)))
    others = f" (the first of {failed.size})" if failed.size > 1 else ""
    return f"a[{index}]{others}", int(codes.reshape(-1)[failed[0]])


def conclude(call: Call, result: Array, info: Result, return_info: bool, complaint: str) -> Array:
    """Gives `info` with the result, or else raises the complaint about the first that is not 0."""
    if return_info:
        return result, info.kind.finish(info.array, None)
    if 0 not in getattr(result, "shape", ()) and (failure := first_failure(call, info)):
        sentence = complaint.format(matrix=failure[0], code=failure[1])
        raise LinAlgError(f"{sentence}; return_info=True gives a status for each matrix instead")
    return result
