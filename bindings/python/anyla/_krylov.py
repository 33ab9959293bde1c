"""The namesakes of scipy.sparse.linalg."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ._call import Call, Operand
from ._contexts import Device, Options, as_dict, device_name
from ._operators import as_operator, copy_of, read_as
from ._solver import Report, Solver
from ._types import floating_type, real_type
from ._views import Array, View

if TYPE_CHECKING:
    from ._solver import Monitor

_FAILURES = {"not_symmetric": -1, "not_definite": -2, "not_finite": -3, "breakdown": -10}
_MOST_ITERATIONS = 2**53
_OWN_KEYWORDS = {
    "method": "that method's function, or anyla.Solver",
    "preconditioner": "the keyword M",
    "max_iterations": "the keyword maxiter",
    **{key: f"the keyword {key}" for key in ("rtol", "atol", "restart")},
}


def _vector(given: Any, name: str, n: int | None) -> Operand:
    operand = Operand(given, name)
    if len(operand.shape) == 2 and operand.shape[1] == 1:
        operand = Operand(operand.array[:, 0], name)
        operand.given = given
    if len(operand.shape) != 1 or n not in (None, operand.shape[0]):
        length = "n" if n is None else n
        raise ValueError(
            f"'{name}' has the shape {tuple(np.shape(given))}, which is incompatible with A; give "
            f"({length},) or ({length}, 1), or use anyla.Solver for several right-hand sides"
        )
    return operand


class _System:
    """The arguments that all three methods share, read as SciPy reads them."""

    def __init__(self, A: Any, b: Array, x0: Array, M: Any, device: Device) -> None:
        self.a = as_operator(A, "A")
        self.b = _vector(b, "b", None if self.a.shape is None else self.a.shape[0])
        self.n = self.b.shape[0]
        M = getattr(A, "psolve", "none") if M is None else M
        self.m = M if isinstance(M, str) else as_operator(M, "M")
        dtype = floating_type(self.b.dtype, "b")
        if self.a.dtype is not None:
            dtype = np.promote_types(dtype, floating_type(self.a.dtype, "A"))
        self.dtype = self.b.kind.storable(dtype)
        self.device = device_name(device)
        if self.device in (None, "auto", "cuda") and self.b.kind.gpu is not None:
            self.device = f"cuda:{self.b.kind.gpu}"
        if isinstance(x0, str):
            x0 = self._preconditioned_b(x0, M)
        self.guess = None if x0 is None else _vector(x0, "x0", self.n)

    def _preconditioned_b(self, x0: str, M: Any) -> Array:
        if x0 != "Mb" or (isinstance(M, str) and M != "none"):
            raise ValueError(f"'x0' is {x0!r}; give an array, or 'Mb' with an M of your own")
        if isinstance(M, str):
            return self.b.array
        m = as_operator(M, "M")
        if m.shape not in (None, (self.n, self.n)):
            raise ValueError(f"'M' has the shape {m.shape}, but 'A' has {self.n} rows")
        m.store(self.dtype, self.device, None)
        with Call(self.device, None, self.b, *m.operands()) as call:
            x = call.new(self.b.shape, self.dtype)
            m.product(call, self.dtype)(read_as(call, self.b, self.dtype), x.view)
            return x.array

    def b_norm(self) -> float:
        norm = np.empty((), real_type(self.dtype))
        with Call(self.device, None, self.b) as call:
            views = call.read(self.b, self.dtype), call.read(Operand(norm, "norm"), norm.dtype)
            call.dense("norm", views, (1, 0))
        return float(norm)

    def limit(self, maxiter: int | None) -> int:
        if maxiter is None:
            return 10 * self.n
        if maxiter < 0 or maxiter != int(maxiter):
            raise ValueError(f"'maxiter' is {maxiter!r}; give a count of iterations, or None")
        return int(maxiter)

    def solve(
        self,
        settings: dict[str, Any],
        options: Options,
        out: Array,
        on_iterate: Callable[[Array], object] | None = None,
        on_norm: Callable[[float], object] | None = None,
    ) -> tuple[Array, Report]:
        settings["max_iterations"] = min(settings["max_iterations"], _MOST_ITERATIONS)
        given = as_dict(options, **_OWN_KEYWORDS)
        settings = {"history": 0, "new_values": "forbid", **settings, **given}
        solver = Solver(self.a, M=self.m, dtype=self.dtype, device=self.device, **settings)
        if on_iterate is not None and solver._is_spread():
            raise ValueError(
                "'callback' cannot get x from a list of GPUs; anyla.Solver's gets the residual norm"
            )
        monitor = (
            _watch_norms(on_norm, self.b_norm())
            if on_norm is not None
            else _watch_iterates(on_iterate)
        )
        return solver._solve(self.b, self.guess, out, monitor, {})


def _tolerances(rtol: float, atol: float) -> dict[str, Any]:
    if atol is None or isinstance(atol, str):
        raise ValueError(f"'atol' is {atol!r}; give a number that is not negative")
    return {"rtol": float(rtol), "atol": float(atol)}


def _info(report: Report, limit: int, steps_a_count: int = 1) -> int:
    if report.converged:
        return 0
    if report.reason in _FAILURES:
        warnings.warn(f"{report.method} failed: {report.advice}", RuntimeWarning, stacklevel=3)
        return _FAILURES[report.reason]
    if report.reason == "iteration_limit":
        return max(limit, 1)
    return max(math.ceil(report.iterations / steps_a_count), 1)


def _watch_iterates(callback: Callable[[Array], object] | None) -> Monitor | None:
    if callback is None:
        return None

    def monitor(call: Call, iteration: int, norm: float, x: View | None) -> bool:
        if x is not None:
            callback(copy_of(call, x))
        return False

    return monitor


def _watch_norms(callback: Callable[[float], object], b_norm: float) -> Monitor:
    def monitor(call: Call, iteration: int, norm: float, x: View | None) -> bool:
        callback(norm / b_norm)
        return False

    return monitor


def cg(
    A: Any,
    b: Array,
    x0: Array = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Array], object] | None = None,
    out: Array = None,
    device: Device = None,
    options: Options = None,
) -> tuple[Array, int]:
    """Conjugate gradients for a Hermitian definite A, as scipy.sparse.linalg.cg.

    Args:
        A: A sparse matrix of SciPy, CuPy or PyTorch, a dense array, a LinearOperator, or a
            function of a vector.
        b, x0: (n,) or (n, 1). x has the shape (n,), and is an array of b's kind.
        rtol, atol: It has converged when the true |b - A x| <= max(rtol |b|, atol).
        maxiter: 10 n by default.
        M: An approximate inverse of A, in any of A's forms; or the name of one of the library's
            preconditioners, such as "jacobi", "ilu0" or "amg", which are much faster.
        callback: Gets x after each iteration.
        out, device, options: As in `solve`.

    Returns:
        (x, info). `info` is 0 if it converged, and the number of iterations if it met the limit or
        stagnated. It is negative, with a warning that says why, if A is not symmetric (-1) or not
        definite (-2), a value is not finite (-3), or the method broke down (-10).
    """
    system = _System(A, b, x0, M, device)
    limit = system.limit(maxiter)
    settings = {"method": "cg", "max_iterations": limit, **_tolerances(rtol, atol)}
    x, report = system.solve(settings, options, out, on_iterate=callback)
    return x, _info(report, limit)


def bicgstab(
    A: Any,
    b: Array,
    x0: Array = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Array], object] | None = None,
    out: Array = None,
    device: Device = None,
    options: Options = None,
) -> tuple[Array, int]:
    """BiCGSTAB for any square A, as scipy.sparse.linalg.bicgstab. See `cg` for the rest."""
    system = _System(A, b, x0, M, device)
    limit = system.limit(maxiter)
    settings = {"method": "bicgstab", "max_iterations": limit, **_tolerances(rtol, atol)}
    x, report = system.solve(settings, options, out, on_iterate=callback)
    return x, _info(report, limit)


def gmres(
    A: Any,
    b: Array,
    x0: Array = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    restart: int | None = None,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Any], object] | None = None,
    callback_type: str | None = None,
    out: Array = None,
    device: Device = None,
    options: Options = None,
) -> tuple[Array, int]:
    """Restarted GMRES for any square A, as scipy.sparse.linalg.gmres. See `cg` for the rest.

    Args:
        restart: The steps in a cycle, 20 by default.
        maxiter: Counts cycles, and so does `info`.
        M: One of the caller's is applied on the left, as in SciPy, and a named one on the right.
        callback_type: With "x", `callback` gets x after each cycle. With "pr_norm", it gets the
            method's own residual norm over |b| after each step. "legacy", the default, is the same
            except that `maxiter` then counts steps.
    """
    if callback_type not in (None, "x", "pr_norm", "legacy"):
        raise ValueError(f"'callback_type' is {callback_type!r}; give 'x', 'pr_norm' or 'legacy'")
    system = _System(A, b, x0, M, device)
    limit = system.limit(maxiter)
    cycle = min(20 if restart is None else restart, max(system.n, 1))
    counts_steps = callback is not None and callback_type in (None, "legacy")
    steps = 1 if counts_steps else max(cycle, 1)
    settings = {"method": "gmres", "restart": cycle, "max_iterations": limit * steps}
    settings |= {
        "side": "right" if isinstance(system.m, str) else "left",
        **_tolerances(rtol, atol),
    }
    if callback is None or callback_type == "x":
        settings["monitor_interval"] = 0
        x, report = system.solve(settings, options, out, on_iterate=callback)
    else:
        x, report = system.solve(settings, options, out, on_norm=callback)
    return x, _info(report, limit, steps)
