"""What every collective object needs: a usable communicator, and one verdict on all ranks."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .._errors import UnavailableError

if TYPE_CHECKING:
    from typing_extensions import Self

try:
    from .. import _mpi as extension
except ImportError as error:
    raise ImportError(
        "anyla was built without MPI, or cannot load it; install an MPI with its mpicc, and then "
        "anyla again"
    ) from error

__all__ = ["Collective", "bind_gpu", "check_communicator", "extension", "together"]


def bind_gpu() -> int | None:
    """Makes the GPU numbered (local rank mod GPUs) current, and gives its number if there is one.

    It works before MPI starts, and so before `from mpi4py import MPI`.
    """
    gpu = extension.bind_gpu()
    return None if gpu < 0 else gpu


def check_communicator(comm: Any) -> None:
    from mpi4py import MPI

    if not isinstance(comm, MPI.Intracomm) or comm == MPI.COMM_NULL:
        raise TypeError(f"'comm' is {comm!r}; give a communicator such as MPI.COMM_WORLD")
    if not MPI.Is_initialized() or MPI.Is_finalized():
        raise RuntimeError("MPI is not running; call anyla.mpi between its start and its end")
    is_started, is_open_mpi = extension.state()
    if not is_started or is_open_mpi != (MPI.get_vendor()[0] == "Open MPI"):
        raise UnavailableError("mpi4py uses another MPI than anyla does; build both with one mpicc")


@contextlib.contextmanager
def together(comm: Any) -> Iterator[None]:
    """Has every rank raise what the first to fail raised, so that none is left waiting."""
    failure: Exception | None = None
    try:
        yield
    except Exception as error:
        failure = error
    known = (TypeError, ValueError, MemoryError, UnavailableError)
    category = next((each for each in known if isinstance(failure, each)), RuntimeError)
    outcomes = comm.allgather(None if failure is None else (category, str(failure)))
    for rank, outcome in enumerate(outcomes):
        if outcome is not None:
            raise outcome[0](f"on rank {rank}, {outcome[1]}") from failure


class Collective:
    """Is closed by all ranks at once, which the garbage collector could not do."""

    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, category: object, error: object, traceback: object) -> None:
        # An exception may be this rank's alone, and closing would then wait for the others forever.
        if error is None:
            self.close()
