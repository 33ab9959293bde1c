"""anyla solve on a Matrix Market file: its inputs, outputs, refusals and terminal."""

import gzip
import os
import pty
import select

import numpy as np
from harness import TIMEOUT, CommandTest, relative_residual, tridiagonal

N = 20


class SparseFiles(CommandTest):
    def setUp(self):
        super().setUp()
        self.a = tridiagonal(N, -1, 3, -0.5)
        self.save_market("A.mtx", self.a)

    def assert_solution(self, b, dtype=np.float64):
        x = self.load("x")
        self.assertEqual((x.shape, x.dtype), (b.shape, dtype))
        self.assertLessEqual(np.max(relative_residual(self.a, x, b)), 1e-8)

    def test_b_takes_the_matrix_type_unless_it_is_complex(self):
        for b, dtype in [
            (np.arange(N), np.float64),
            (self.random((N, 1), np.float32), np.float64),
            (np.asfortranarray(self.random((N, 2), np.complex64)), np.complex128),
        ]:
            self.save(b=b)
            self.anyla("solve A.mtx b.npy -o x.npy")
            self.assert_solution(b, dtype)
        self.refused("solve A.mtx b.npy -o x.npy --dtype f64", "imaginary")
        self.a = self.a + 1j * np.eye(N)
        self.save_market("A.mtx", self.a)
        self.anyla("solve A.mtx -o x.npy")
        self.assert_solution(np.ones(N), np.complex128)

    def test_vectors_in_matrix_market_files(self):
        b = self.random((N, 2))
        self.save_market("B.mtx", b)
        self.anyla("solve A.mtx B.mtx -o x.npy")
        self.assert_solution(b)
        self.save_market("b.mtx", b[:, :1])
        self.anyla("solve A.mtx b.mtx -o x.mtx --history h.csv")
        self.assertEqual(self.report("solve A.mtx b.mtx --x0 x.mtx -o x.npy")["iterations"], 0)
        self.assert_solution(b[:, 0])
        self.save(b=b[:, :1])
        self.assertEqual(self.report("solve A.mtx b.npy --x0 x.npy -o x.npy")["iterations"], 0)

    def test_any_name_and_pipes(self):
        text = (self.folder / "A.mtx").read_bytes()
        (self.folder / "A.MTX.gz").write_bytes(gzip.compress(text))
        (self.folder / "matrix.txt").write_bytes(text)
        self.save(b=np.ones(N))
        for inputs in ["A.MTX.gz", "matrix.txt b.npy", "-", "- b.npy --method auto"]:
            with self.subTest(inputs=inputs):
                result = self.anyla(f"solve {inputs} -o -", input=text)
                (self.folder / "x.npy").write_bytes(result.stdout)
                self.assert_solution(np.ones(N))
        history = self.anyla("solve A.mtx -o x.npy --history -").stdout
        self.assertTrue(history.startswith(b"iteration,residual,"))

    def test_refusals(self):
        self.save(b=np.ones(N), short=np.ones(3), row=np.ones((1, N)), wide=np.ones((N, 2)))
        self.save(none=np.ones((N, 0)), dense=self.a)
        self.save_market("column.mtx", np.ones((N, 1)))
        (self.folder / "bad.mtx").write_text((self.folder / "A.mtx").read_text().replace(".", ","))
        for line, cause in [
            ("missing.mtx", "No such file"),
            ("bad.mtx", "bad.mtx, line 4"),
            ("column.mtx A.mtx", "name the matrix first"),
            ("A.mtx short.npy", f"(3,), but A.mtx has {N} rows"),
            ("A.mtx row.npy", "transpose it"),
            ("A.mtx none.npy", "no columns"),
            ("A.mtx b.npy b.npy", "not 3"),
            ("A.mtx --x0 short.npy", f"(3,), but A.mtx has {N} rows"),
            ("A.mtx --x0 wide.npy", "needs that of b"),
            ("A.mtx --method qmr", "bicgstab"),
            ("A.mtx --block-size 0", '--block-size: 0 is out of range for "block_size"'),
            ("A.mtx --precond amg --node-size 3", "node_size"),
            ("A.mtx --near-null-space short.npy", f"(3,), but A.mtx has {N} rows"),
            ("A.mtx --near-null-space b.npy --history b.npy", "would overwrite"),
            ("A.mtx --rtol -1", "--rtol: -1 is out of range"),
            ("A.mtx --atol 0,5", "--atol"),
            ("A.mtx --max-iter many", "--max-iter"),
            ("A.mtx --restart 0", "--restart"),
            ("A.mtx --rtol 1 --rtol 2", "twice"),
            ("A.mtx --history ./x.npy", "the same file"),
            ("A.mtx --history A.mtx", "would overwrite"),
            ("A.mtx --x0 b.npy --history b.npy", "would overwrite"),
            ("A.mtx --history no/h.csv", "No such file"),
            ("dense.npy b.npy --rtol 1e-3", "--rtol is only for"),
        ]:
            with self.subTest(line=line):
                self.refused(f"solve {line} -o x.npy", cause)
        self.refused("solve A.mtx --near-null-space b.npy -o b.npy", "would overwrite")
        self.refused("solve A.mtx -o A.mtx", "would overwrite")
        self.refused("solve A.mtx -o - --history -", "only one result")
        self.refused("solve A.mtx -o x.npy --history /dev/full", "No space left", 3)

    def test_a_terminal_shows_the_residual(self):
        """GMRES(2) would take hours over this matrix."""
        n = 30000
        lines = [f"%%MatrixMarket matrix coordinate real symmetric\n{n} {n} {2 * n - 1}\n1 1 2"]
        lines += [f"{i} {i} 2\n{i} {i - 1} -1" for i in range(2, n + 1)]
        (self.folder / "A.mtx").write_text("\n".join(lines) + "\n")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        slowly = "--method gmres --precond none --restart 2 --max-iter 1000000000"
        process = self.start(f"solve A.mtx -o x.npy {slowly}", stderr=terminal)
        os.close(terminal)
        shown = b""
        while b"residual" not in shown and select.select([screen], [], [], TIMEOUT)[0]:
            shown += os.read(screen, 4096)
        process.terminate()
        process.wait()
        self.assertRegex(shown, rb"anyla: iteration \d+, relative residual \d\.\d\de")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["A.mtx"])
