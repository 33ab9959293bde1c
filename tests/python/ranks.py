"""Transforms and solves on ranks. Usage: mpiexec -n 3 python -m mpi4py ranks.py [LIBRARY]"""

import sys

import libraries
import numpy as np
import pytest
from mpi4py import MPI
from support import assert_close, laplacian, random, relative_residual

import anyla
from anyla.mpi import FFTPlan, Solver

world = MPI.COMM_WORLD
lib = libraries.load(sys.argv[1] if len(sys.argv) > 1 else "numpy")


def check(comm, shape, dtype, norm=None, **keywords):
    whole = random(shape, dtype)
    transform = np.fft.fftn if whole.dtype.kind == "c" else np.fft.rfftn
    expected = transform(whole, norm=norm).astype(np.promote_types(dtype, np.complex64))
    with FFTPlan(comm, shape, dtype, norm, **keywords) as plan:
        spectrum = plan.forward(lib.put(whole[plan.signal]))
        found = np.full_like(expected, np.nan)
        for rank, part in enumerate(comm.allgather(lib.get(spectrum))):
            found[plan.boxes(rank)[1]] = part
        assert_close(found, expected)
        assert_close(lib.get(plan.backward(spectrum)), whole[plan.signal], 1000)
        assert plan.fact("parts") == comm.size and isinstance(plan.fact("method"), str)
    return plan


def test_results():
    check(world, 1009, np.complex128)
    check(world, 2, np.complex128)
    check(world, (12, 7), np.complex64, "ortho")
    check(world, (7, 10, 9), np.float64, "forward")
    check(world.Split(world.rank % 2), (6, 5), np.float32)
    mine = slice(world.rank, None if world.rank == world.size - 1 else world.rank + 1)
    assert check(world, 10, np.complex128, signal=mine).signal == (slice(*mine.indices(10)[:2]),)


def test_one_ranks_mistake_reaches_all():
    is_last, last = world.rank == world.size - 1, f"rank {world.size - 1}"
    with pytest.raises(ValueError) as caught:
        FFTPlan(world, 10 + is_last)
    assert len(set(world.allgather(str(caught.value)))) == 1
    with pytest.raises(ValueError, match=f"on {last}, Invalid norm"):
        FFTPlan(world, 10, norm="both" if is_last else None)
    with pytest.raises(RuntimeError, match=last):
        FFTPlan(world, 10, device="cuda:99" if is_last else None)
    with FFTPlan(world, 12) as plan:
        x = np.ones(plan.signal_shape, complex)
        with pytest.raises(ValueError, match=f"on {last}, 'x' has the shape"):
            plan.forward(x[1:] if is_last else x)
        assert plan.forward(x, out=x) is x and abs(world.allreduce(x.sum()) - 12) < 1e-13
    with pytest.raises(ValueError, match="closed"):
        plan.forward(x)
    with pytest.raises(ValueError, match="shape"):
        FFTPlan(world, 0)
    with pytest.raises(TypeError, match="communicator"):
        FFTPlan(MPI.COMM_NULL, 8)


def my_rows(n, first_is_empty=False):
    """Uneven runs."""
    ends = [n * rank**2 // world.size**2 for rank in range(world.size + 1)]
    if first_is_empty and world.size > 1:
        ends[1] = 0
    return slice(*ends[world.rank : world.rank + 2])


def gathered(x):
    return np.concatenate(world.allgather(lib.get(x)))


def test_solves():
    for method, m, form, dtype, first_is_empty in [
        ("cg", "jacobi", "csr", np.float64, False),
        ("cg", "amg", "coo", np.float64, True),
        ("bicgstab", "ilu0", "csc", np.complex128, False),
        ("gmres", "block-jacobi", "csr", np.float64, True),
    ]:
        a, b = laplacian(20, dtype, 0 if method == "cg" else 0.3), random((400, 2), dtype)
        mine = my_rows(400, first_is_empty)
        rows = a[mine].asformat(form)
        with Solver(world, lib.sparse(rows), method=method, M=m) as solver:
            for scale in (1, 3):
                solver.set_values(lib.put(scale * rows.data))
                x, report = solver.solve(lib.put(b[mine]))
                assert report.converged and relative_residual(scale * a, gathered(x), b) <= 1e-8
                assert len(set(world.allgather((report.iterations, report.residual)))) == 1
        if m == "jacobi":
            alone = anyla.Solver(a, method=method, M=m).solve(b)[1]
            assert report.iterations == pytest.approx(alone.iterations, rel=0.02)


def test_callbacks_on_ranks():
    a, b, mine, seen = laplacian(20), random(400), my_rows(400), []
    with Solver(world, a[mine], method="cg", M=lambda r: r * 0.25) as solver:
        watch = (lambda *pair: seen.append(pair)) if world.rank == 0 else None
        x, report = solver.solve(lib.put(b[mine]), callback=watch)
        assert relative_residual(a, gathered(x), b) <= 1e-8
        assert len(seen) == (report.iterations if world.rank == 0 else 0)
        stop = (lambda iteration, norm: iteration == 3) if world.rank == 0 else None
        report = solver.solve(lib.put(b[mine]), callback=stop)[1]
        assert (report.reason, report.iterations) == ("stopped", 3)

    solver = Solver(world, a[mine], method="cg", M=lambda r: r * (1 / world.rank))
    with pytest.raises(ZeroDivisionError if world.rank == 0 else RuntimeError):
        solver.solve(lib.put(b[mine]))
    solver.close()


def test_one_ranks_mistake_in_a_solve_reaches_all():
    is_last, last = world.rank == world.size - 1, f"rank {world.size - 1}"
    mine = my_rows(400)
    rows, b = laplacian(20)[mine], random(400)[mine]
    with pytest.raises(TypeError, match=f"on {last}, 'A' is a ndarray"):
        Solver(world, rows.toarray() if is_last else rows)
    with pytest.raises(ValueError, match=f"on {last}, .*unknown option"):
        Solver(world, rows, **({"tolerance": 1} if is_last else {}))
    with pytest.raises(ValueError, match=f"on {last}, 'near_null_space' is missing"):
        Solver(world, rows, near_null_space=None if is_last else b)
    with pytest.raises(ValueError, match="'vectors'"):
        Solver(world, rows, near_null_space=b[1:] if is_last else b)
    wrong = rows.copy()
    wrong.indices[0] = 999
    with pytest.raises(ValueError, match="999"):
        Solver(world, wrong if is_last else rows)
    with Solver(world, rows, M="amg", near_null_space=np.ones_like(b)) as solver:
        with pytest.raises(ValueError, match=f"on {last}, 'b' has the shape"):
            solver.solve(b[1:] if is_last else b)
        with pytest.raises(TypeError, match=f"on {last}, 'values' has the type"):
            solver.set_values(rows.data * 1j if is_last else rows.data)
        assert solver.solve(b * np.nan if is_last else b)[1].reason == "not_finite"
        assert solver.solve(b)[1].converged
    with pytest.raises(ValueError, match="closed"):
        solver.solve(b)


for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()
if world.rank == 0:
    print(f"Passed on {world.size} ranks.")
