"""Bad input raises what its namesake would, with a sentence that names the mistake."""

import re

import numpy as np
import pytest
import scipy.linalg
from support import laplacian, regular

import anyla
from anyla import LinAlgError, fft

EYE, ONES, A = np.eye(3), np.ones(3), laplacian(2)
FACTORS = scipy.linalg.lu_factor(EYE)

AS_NUMPY = [
    ("linalg.inv", (ONES,), "(3,), but must be at least two-dimensional"),
    ("linalg.inv", (2.0,), "(), but must be at least two-dimensional"),
    ("linalg.solve", (A, np.ones(4)), "'a' is a sparse matrix, and must be dense"),
    ("linalg.det", (np.ones((2, 3)),), "must be square"),
    ("linalg.slogdet", (np.ones((4, 2, 3)),), "must be square"),
    ("linalg.inv", (np.ones((3, 3)),), "Singular matrix: pivot 2 of 'a'"),
    ("linalg.solve", (np.ones((3, 3)), ONES), "Singular matrix"),
    ("linalg.cholesky", (np.ones((2, 2)),), "not positive definite"),
    ("linalg.solve", (EYE, np.ones(4)), "it must be (3,) or (..., 3, k)"),
    ("linalg.solve", (EYE, 1.0), "'b' has the shape ()"),
    ("linalg.solve", (regular((2, 3, 3)), np.ones((4, 3, 1))), "do not broadcast"),
    ("linalg.inv", (EYE.astype(np.float16),), "float16, which is unsupported"),
    ("linalg.inv", (EYE.astype(np.longdouble),), "which is unsupported"),
    ("linalg.inv", (EYE.astype(object),), "object, which is unsupported"),
    ("linalg.inv", (EYE.astype(str),), "convert it to a float"),
    ("matmul", (EYE, np.ones((2, 2))), "3 columns do not match 2 rows"),
    ("matmul", (EYE, 2.0), "is a scalar"),
    ("matmul", (EYE, EYE, np.empty((2, 2))), "the result has the shape (3, 3)"),
    ("matmul", (EYE, EYE, np.empty((3, 3), int)), "cannot hold"),
    ("matmul", (EYE, EYE, np.broadcast_to(0.0, (3, 3))), "read-only"),
    ("matmul", (EYE, EYE, EYE.tolist()), "must be an array"),
    ("fft.fft", (ONES, 0), "Invalid number of FFT data points (0)"),
    ("fft.fft", (ONES, -1), "Invalid number of FFT data points (-1)"),
    ("fft.fft", (ONES, 2.5), "integer"),
    ("fft.fft", ([],), "Invalid number of FFT data points (0)"),
    ("fft.fft", (ONES, None, 1), "axis 1 is out of bounds"),
    ("fft.fft", (1.0,), "out of bounds"),
    ("fft.fft", (ONES, None, -1, "both"), "Invalid norm value 'both'"),
    ("fft.irfft", ([1.0],), "Invalid number of FFT data points (0)"),
    ("fft.fftn", (EYE, (2,), (0, 1)), "'s' has 1 lengths"),
]


@pytest.mark.parametrize(("path", "arguments", "words"), AS_NUMPY)
def test_as_numpy(path, arguments, words):
    module, _, name = path.rpartition(".")
    with pytest.raises(Exception) as theirs:
        getattr(getattr(np, module, np), name)(*arguments)
    public = next(each for each in theirs.type.__mro__ if not each.__name__.startswith(("_", "U")))
    with pytest.raises(public, match=re.escape(words)):
        getattr(fft if module == "fft" else anyla, name)(*arguments)


OTHERS = [
    (lambda: anyla.solve(regular((5, 3, 3)), np.ones((5, 3))), ValueError, "b[..., None]"),
    (lambda: anyla.inv([EYE, 0 * EYE, 0 * EYE]), LinAlgError, "1 of a[1] (the first of 2)"),
    (lambda: anyla.inv(EYE, device="gpu"), ValueError, 'unknown device "gpu"'),
    (lambda: anyla.inv(EYE, device=0), TypeError, "'device' is 0"),
    (lambda: anyla.inv(EYE, device="cuda:99"), anyla.UnavailableError, "GPU"),
    (lambda: anyla.inv(EYE, options={"thread": 1}), ValueError, 'unknown option "thread"'),
    (lambda: anyla.inv(EYE, options="threads=1"), TypeError, "give a dict"),
    (lambda: anyla.inv(EYE, options={"threads": -1}), ValueError, "out of range"),
    (lambda: anyla.inv(np.broadcast_to(EYE, (2**50, 3, 3))), MemoryError, "allocate"),
    (lambda: anyla.lu_factor(ONES), ValueError, "at least two-dimensional"),
    (lambda: anyla.lu_factor(EYE * np.nan), ValueError, "must not contain infs or NaNs"),
    (lambda: anyla.lu_solve(FACTORS, ONES * np.inf), ValueError, "must not contain infs"),
    (lambda: anyla.lu_solve(FACTORS, np.ones(2)), ValueError, "it must be (3,)"),
    (lambda: anyla.lu_solve(FACTORS, ONES, 3), ValueError, "'trans' is 3"),
    (lambda: anyla.lu_solve((EYE, [1, 2, 3]), ONES), ValueError, "rows from 0 to 2"),
    (lambda: anyla.lu_solve((EYE, [0, 1]), ONES), ValueError, "it must be (3,)"),
    (lambda: anyla.lu_solve((EYE, ONES), ONES), TypeError, "must hold integers"),
    (lambda: fft.rfft(ONES * 1j), TypeError, "of real numbers"),
    (lambda: fft.fft(ONES, out=np.empty(3)), TypeError, "cannot hold"),
    (lambda: fft.Plan(ONES, "dct"), ValueError, "give one of fftn"),
    (lambda: fft.Plan(ONES)(EYE), ValueError, "the plan is for (3,)"),
    (lambda: anyla.cg(A[:3], ONES), ValueError, "needs a square matrix"),
    (lambda: anyla.cg(A, ONES), ValueError, "give (4,) or (4, 1)"),
    (lambda: anyla.cg(EYE, ONES, np.ones(2)), ValueError, "'x0' has the shape (2,)"),
    (lambda: anyla.cg(EYE, ONES, ONES * 1j), TypeError, "'x0' has the type complex128"),
    (lambda: anyla.cg(EYE, ONES, M=A), ValueError, "different shapes"),
    (lambda: anyla.cg(A, np.ones(4), M="ssor"), ValueError, '"ilu0"'),
    (lambda: anyla.cg(EYE, ONES, M="jacobi"), ValueError, "needs a matrix"),
    (lambda: anyla.cg(EYE, ONES, atol=-1), ValueError, "atol"),
    (lambda: anyla.cg(EYE, ONES, atol=None), ValueError, "atol"),
    (lambda: anyla.cg(EYE, ONES, maxiter=-1), ValueError, "maxiter"),
    (lambda: anyla.cg({}, ONES), TypeError, "give a sparse matrix"),
    (lambda: anyla.cg(lambda x: x[:2], ONES), ValueError, "a vector of length 3"),
    (lambda: anyla.cg(lambda x: x * 1j, ONES), TypeError, "'A(x)' has the type complex128"),
    (lambda: anyla.gmres(EYE, ONES, restart=0), ValueError, "restart"),
    (lambda: anyla.gmres(EYE, ONES, callback_type="y"), ValueError, "callback_type"),
    (lambda: anyla.cg(EYE, ONES, options={"max_iterations": 2}), ValueError, "keyword maxiter"),
    (lambda: anyla.cg(EYE, ONES, options={"preconditioner": "ilu0"}), ValueError, "keyword M"),
    (lambda: anyla.gmres(EYE, ONES, options={"rtol": 10}), ValueError, "keyword rtol"),
    (lambda: anyla.bicgstab(EYE, ONES, options={"method": "cg"}), ValueError, "anyla.Solver"),
    (lambda: fft.fft(ONES, options={"scaling": "ortho"}), ValueError, "keyword norm"),
    (lambda: anyla.Solver(A, maxiter=1), ValueError, 'did you mean "max_iterations"'),
    (lambda: anyla.Solver(A, options={"rtol": -1}), ValueError, 'out of range for "rtol"'),
    (lambda: anyla.Solver(EYE).solve(ONES, options={"atol": -1}), ValueError, 'for "atol"'),
    (lambda: anyla.Solver(A, tolerance=1), ValueError, 'unknown option "tolerance"'),
    (lambda: anyla.Solver(EYE, near_null_space=ONES), TypeError, "needs a sparse matrix"),
    (lambda: anyla.Solver(A, near_null_space=ONES), ValueError, "(3)"),
    (lambda: anyla.Solver(A).solve(ONES), ValueError, "give (4,) or (4, k)"),
    (lambda: anyla.Solver(A).set_values(ONES), ValueError, "'values'"),
    (lambda: anyla.Solver(EYE).set_values(ONES), TypeError, "sparse matrix"),
]


@pytest.mark.parametrize(("mistake", "exception", "words"), OTHERS)
def test_others(mistake, exception, words):
    with pytest.raises(exception, match=re.escape(words)):
        mistake()
    assert anyla.det(2 * EYE) == 8


def test_a_singular_matrix_warns_from_lu_factor():
    with pytest.warns(scipy.linalg.LinAlgWarning, match="Diagonal number 2") as caught:
        lu, _ = anyla.lu_factor(np.ones((3, 3)))
    assert caught[0].filename == __file__ and np.isfinite(lu).all()


def test_what_is_not_checked_does_no_harm():
    lu, piv = anyla.lu_factor([[1, 2, 3], [np.nan, 5, 6], [7, 8, 10]], check_finite=False)
    assert np.isnan(lu).any() and ((piv >= 0) & (piv < 3)).all()
    x = anyla.lu_solve((EYE, [-5, 2**30, 7]), ONES, check_finite=False)
    np.testing.assert_array_equal(x, ONES)


def test_a_wrong_index_is_named():
    a = laplacian(3)
    a.indices[4] = 99
    with pytest.raises(ValueError, match="99"):
        anyla.cg(a, np.ones(9))
