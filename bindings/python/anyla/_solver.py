"""The reusable Krylov solver."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._call import Call, Operand
from ._contexts import Device, Options, as_dict, device_name, make_options
from ._operators import Operator, as_operator, numpy_type, read_as
from ._types import floating_type
from ._views import CODES, READ_ONLY, Array, DType, View

if TYPE_CHECKING:
    from ._core import Handle

    # Gets the iteration, the method's own residual norm and any iterate. True stops the solve.
    Monitor = Callable[[Call, int, float, View | None], bool]


class Report(NamedTuple):
    """How the solve of one right-hand side went."""

    converged: bool
    reason: str
    """"converged", "iteration_limit", "stagnated", "breakdown", "not_symmetric", "not_definite",
    "not_finite" or "stopped"."""
    advice: str
    """A sentence on what happened, and what to do."""
    iterations: int
    residual: float
    """The true norm of b - A x."""
    relative_residual: float
    history: np.ndarray[Any, np.dtype[np.float64]]
    """The method's own residual norms: that of the guess, and one for each iteration."""
    method: str
    preconditioner: str
    tried: str
    """Each pair of method and preconditioner that was tried, and how it ended."""
    total_iterations: int
    """Those of all the pairs."""
    levels: int
    """Those of multigrid. This and the next two are 0 without it."""
    operator_complexity: float
    """The entries of the matrices of all levels, over those of A."""
    multigrid_bytes: int
    """The most memory that the hierarchy and its set-up have held."""


def _read_report(solver: Handle, column: int) -> Report:
    reason, advice = _core.reason_texts(_core.solver_fact(solver, column, "reason"))
    history = np.frombuffer(_core.solver_history(solver, column), np.float64)
    facts = {"converged": reason == "converged", "reason": reason, "advice": advice}
    for key in Report._fields[len(facts) :]:
        facts[key] = history if key == "history" else _core.solver_fact(solver, column, key)
    return Report._make(facts.values())


def _common_size(a: Operator, m: Operator | None) -> int | None:
    shapes = [each.shape for each in (a, m) if each is not None and each.shape is not None]
    if len(set(shapes)) > 1:
        raise ValueError(f"'A' and 'M' have different shapes: {shapes[0]} and {shapes[1]}")
    return shapes[0][0] if shapes else None


def _watch_progress(callback: Callable[[int, float], object]) -> Monitor:
    return lambda call, iteration, norm, x: bool(callback(iteration, norm))


class Solver:
    """Solves A x = b again and again, keeping its copy of A, its preconditioner and its vectors.

    Args:
        A: A sparse matrix of SciPy, CuPy, PyTorch or anyla, a dense array, a LinearOperator, or a
            function of a vector.
        method: "auto", "cg", "bicgstab" or "gmres".
        M: An approximate inverse of A, in any of the same forms; or the name of one of the
            library's preconditioners: "jacobi", "block-jacobi", "ilu0", "amg" or "none". By default
            the library chooses one for a sparse A.
        near_null_space: For multigrid, vectors that A takes nearly to zero, such as the rigid
            motions in elasticity: (n,) or (n, k). The option node_size goes with it.
        dtype: The type to solve in. By default that of A, or for a function that of the first b.
        device: As in `solve`. A sparse A is copied there. One on the host is spread over a list
            of GPUs, such as "cuda:0,1".
        options: The library's, with its defaults: rtol, atol, max_iterations, restart and so on.
        **keywords: More options, as in Solver(A, rtol=1e-10).

    Attributes:
        reports: A Report for each right-hand side of the latest solve.

    Threads may share a solver, and then take turns.
    """

    def __init__(
        self,
        A: Any,
        *,
        method: str = "auto",
        M: Any = None,
        near_null_space: Array = None,
        dtype: Any = None,
        device: Device = None,
        options: Options = None,
        **keywords: str | float,
    ) -> None:
        self._dtype: DType | None = None
        self._handle: Handle | None = None
        self._lock = threading.RLock()
        self._is_busy = False
        self.reports: tuple[Report, ...] = ()
        with self._together():
            self._options = {"method": method, "history": 1, **as_dict(options), **keywords}
            if isinstance(M, str):
                self._options["preconditioner"], M = M, None
            make_options(self._options)
            self._a = self._adopt_a(A)
            self._m = None if M is None else as_operator(M, "M")
            self._n = _common_size(self._a, self._m)
            self._device = device_name(device)
            if dtype is not None:
                dtype = floating_type(numpy_type(dtype), "dtype")
            elif self._a.dtype is not None:
                dtype = floating_type(self._a.dtype, "A")
        if dtype is not None:
            self._settle(dtype)
        if self._on_any_rank(near_null_space is not None):
            self._set_near_null_space(near_null_space)

    def _adopt_a(self, A: Any) -> Operator:
        return as_operator(A, "A")

    def _together(self) -> contextlib.AbstractContextManager[None]:
        """Surrounds what can fail on one rank alone, in a solver that has ranks."""
        return contextlib.nullcontext()

    def _on_any_rank(self, holds: bool) -> bool:
        return holds

    def _settle(self, dtype: DType) -> DType:
        with self._together():
            if self._m is not None:
                self._m.store(dtype, self._device, self._options)
        self._a.store(dtype, self._device, self._options)
        self._dtype = dtype
        if self._a.matrix is not None:
            if self._device == "cuda":  # another GPU may be current at the next call
                self._device = _core.sparse_fact(self._a.matrix, "device")
            with Call(self._device, self._options) as call:
                self._handle = call.run(_core.solver_create, self._a.matrix, CODES[dtype], 0)
        return dtype

    def _set_near_null_space(self, vectors: Array) -> None:
        if self._handle is None or self._dtype is None:
            raise TypeError("'near_null_space' is for multigrid, which needs a sparse matrix as A")
        with contextlib.ExitStack() as stack:
            with self._together():
                if vectors is None:
                    raise ValueError("'near_null_space' is missing; give it on all ranks or none")
                operand = Operand(vectors, "near_null_space")
                call = stack.enter_context(Call(self._device, self._options, operand))
                view = read_as(call, operand, self._dtype)
            call.run(_core.solver_set_near_null_space, self._handle, view)

    def _refuse_if_busy(self) -> None:
        if self._is_busy:
            raise RuntimeError("this Solver is in a solve; a callback needs one of its own")

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock, self._a.lock:
            self._refuse_if_busy()
            try:
                self._is_busy = True
                yield
            finally:
                self._is_busy = False

    def set_values(self, values: Array) -> None:
        """Gives a sparse A new values, in the order of its own (`A.data`), with no new analysis."""
        with self._turn(), contextlib.ExitStack() as stack:
            if self._a.matrix is None or self._dtype is None:
                raise TypeError(
                    "only a Solver that was made from a sparse matrix has values to set"
                )
            with self._together():
                operand = Operand(values, "values")
                call = stack.enter_context(Call(self._device, self._options, operand))
                view = read_as(call, operand, self._dtype)
            call.run(_core.sparse_set_values, self._a.matrix, view)

    def solve(
        self,
        b: Array,
        x0: Array = None,
        *,
        out: Array = None,
        callback: Callable[[int, float], object] | None = None,
        options: Options = None,
        **keywords: str | float,
    ) -> tuple[Array, Report]:
        """Solves for `b`, of the shape (n,) or (n, k), from the guess `x0` or from zero.

        Args:
            out: An array for x, which may be `x0`.
            callback: Gets the iteration and the method's own residual norm, every
                `monitor_interval` iterations. It stops the solve by returning True.
            options, **keywords: Override the solver's options, for this solve.

        Returns:
            x and its Report; for several right-hand sides, that of the first that did not
            converge, if any. A solve that fails raises nothing, and gives its best x.
        """
        with self._together():
            b, guess = Operand(b, "b"), None if x0 is None else Operand(x0, "x0")
            overrides = {**as_dict(options), **keywords}
        monitor = None if callback is None else _watch_progress(callback)
        return self._solve(b, guess, out, monitor, overrides)

    def _is_spread(self) -> bool:
        return self._a.matrix is not None and "," in _core.sparse_fact(self._a.matrix, "device")

    def _check_vectors(self, b: Operand, guess: Operand | None) -> None:
        if len(b.shape) not in (1, 2) or self._n not in (None, b.shape[0]) or b.shape[1:] == (0,):
            n = "n" if self._n is None else self._n
            raise ValueError(f"{b}, which is incompatible with A; give ({n},) or ({n}, k)")
        if guess is not None and guess.shape != b.shape:
            raise ValueError(f"{guess}, but {b}; give them the same")

    def _solve(
        self,
        b: Operand,
        guess: Operand | None,
        out: Array,
        monitor: Monitor | None,
        options: dict[str, str | float],
    ) -> tuple[Array, Report]:
        # With an interval of 0, the library listens for Ctrl-C only where it waits anyway.
        interval = int(self._on_any_rank(monitor is not None))
        options = {"monitor_interval": interval, **self._options, **options}
        inputs = [b] if guess is None else [b, guess]
        inputs += self._a.operands() + ([] if self._m is None else self._m.operands())
        with self._turn(), contextlib.ExitStack() as stack:
            with self._together():
                call = stack.enter_context(Call(self._device, options, *inputs, out=out))
                self._check_vectors(b, guess)
                dtype = self._dtype
                if dtype is None:
                    dtype = self._settle(call.kind.storable(floating_type(b.dtype, "b")))
                if self._handle is None:
                    self._n = b.shape[0]
                    self._handle = call.run(_core.solver_create, None, CODES[dtype], self._n)
                right = read_as(call, b, dtype)
                start = None if guess is None else read_as(call, guess, dtype)
                hooks = self._hooks(call, dtype, b.shape[0], monitor)
                x = call.result(b.shape, dtype, b if guess is None else guess)
            self.reports = ()
            call.run(_core.solver_solve, self._handle, right, start, x.view, *hooks)
            columns = range(_core.solver_fact(self._handle, 0, "columns"))
            self.reports = tuple(_read_report(self._handle, column) for column in columns)
            report = min(self.reports, key=lambda each: each.converged)
            return call.deliver(x, None if isinstance(b.given, np.matrix) else b), report

    def _hooks(self, call: Call, dtype: DType, n: int, monitor: Monitor | None) -> list[object]:
        """The callbacks for A, for M and to monitor, which get the addresses of vectors."""

        def vector(address: int, flags: int = READ_ONLY) -> View:
            return View(address, CODES[dtype], flags, (n,), (1,), None)

        def hook(operator: Operator) -> Callable[[int, int], None]:
            product = operator.product(call, dtype)
            return lambda x, y: product(vector(x), vector(y, 0))

        def watch(iteration: int, norm: float, x: int) -> bool:
            assert monitor is not None
            try:
                return monitor(call, iteration, norm, vector(x) if x else None)
            finally:
                call.use_stream()

        return [
            hook(self._a) if self._a.matrix is None else None,
            None if self._m is None else hook(self._m),
            None if monitor is None else watch,
        ]
