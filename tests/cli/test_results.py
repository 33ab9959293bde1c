"""What lu, solve and inv compute, on the device under test."""

import itertools

import numpy as np
from harness import DEVICE, FLOATING_TYPES, CommandTest


class Results(CommandTest):
    def test_lu_in_every_type_and_order(self):
        for dtype, order in itertools.product(FLOATING_TYPES, "CF"):
            with self.subTest(dtype=dtype, order=order):
                a = self.random((5, 33, 33), dtype).copy(order)
                self.save(A=a)
                self.anyla("lu A.npy -o out")
                self.assert_factors(a, self.load("out.lu"), self.load("out.piv"))
                info = self.load("out.info")
                self.assertEqual((info.dtype, info.tolist()), (np.int32, [0] * 5))

    def test_lu_of_any_shape(self):
        for shape in [(1, 1), (130, 130), (3, 7, 4), (3, 4, 7), (2, 1, 3, 1, 2, 2, 5, 5)]:
            with self.subTest(shape=shape):
                a = self.random(shape).copy("F")
                self.save(A=a)
                self.anyla("lu A.npy -o out")
                self.assert_factors(a, self.load("out.lu"), self.load("out.piv"))
                self.assertEqual(self.load("out.info").shape, shape[:-2])

    def test_lu_has_lapacks_pivots(self):
        self.save(A=[[[3, 1], [2 + 2j, 1]], [[1, 2], [-1, 5]]])
        self.anyla("lu A.npy -o out")
        self.assertEqual(self.load("out.piv").tolist(), [[2, 2], [1, 2]])

    def test_solve_in_every_type_and_order(self):
        for dtype, (a_order, b_order) in itertools.product(FLOATING_TYPES, ["CF", "FC"]):
            with self.subTest(dtype=dtype, a_order=a_order):
                a = self.random((2, 3, 33, 33), dtype).copy(a_order)
                b = self.random((2, 3, 33, 4), dtype).copy(b_order)
                self.save(A=a, B=b)
                self.anyla("solve A.npy B.npy -o X.npy")
                self.assertEqual(self.load("X").shape, b.shape)
                self.assert_solves(a, self.load("X"), b)

    def test_inverse_in_every_type_and_order(self):
        for dtype, order in itertools.product(FLOATING_TYPES, "CF"):
            with self.subTest(dtype=dtype, order=order):
                a = self.random((5, 33, 33), dtype).copy(order)
                self.save(A=a)
                self.anyla("inv A.npy -o X.npy")
                self.assertEqual(self.load("X").shape, a.shape)
                self.assert_solves(a, self.load("X"), np.eye(33))

    def test_shapes_of_b(self):
        for a_shape, b_shape, x_shape, reading in [
            ((4, 4), (4,), (4,), "vectors"),
            ((4, 4), (4, 4), (4, 4), "matrices"),
            ((5, 4, 4), (5, 4), (5, 4), "vectors"),
            ((5, 4, 4), (4,), (5, 4), "vectors"),
            ((5, 4, 4), (1, 4), (5, 4), "vectors"),
            ((1, 4, 4), (6, 4), (6, 4), "vectors"),
            ((4, 4), (6, 4, 2), (6, 4, 2), "matrices"),
            ((5, 4, 4), (1, 4, 2), (5, 4, 2), "matrices"),
            ((3, 1, 4, 4), (1, 5, 4, 2), (3, 5, 4, 2), "matrices"),
            ((3, 5, 4, 4), (4, 2), (3, 5, 4, 2), "matrices"),
            ((1, 2, 1, 2, 1, 2, 4, 4), (2, 2, 1, 1, 1, 2, 4), (2, 2, 1, 2, 1, 2, 4), "vectors"),
        ]:
            with self.subTest(a=a_shape, b=b_shape):
                a, b = self.random(a_shape), self.random(b_shape)
                self.save(A=a, B=b)
                report = self.report("solve A.npy B.npy -o X.npy")
                x = self.load("X")
                self.assertEqual((x.shape, tuple(report["shape"])), (x_shape, x_shape))
                self.assertEqual(report["b_read_as"], reading)
                if reading == "vectors":
                    x, b = x[..., None], b[..., None]
                self.assert_solves(a, x, b)

    def test_ambiguous_b_is_vectors_and_the_command_says_so(self):
        a, b = self.random((3, 3, 3)), self.random((3, 3))
        self.save(A=a, B=b, C=self.random((3, 3, 1)))
        self.assertIn("read as vectors", self.anyla("solve A.npy B.npy -o X.npy").stderr)
        self.assert_solves(a, self.load("X")[..., None], b[..., None])
        self.assertEqual(self.anyla("solve A.npy C.npy -o X.npy").stderr, "")

    def test_the_last_of_65537_members(self):
        a, b = self.random((65537, 3, 3)), self.random((65537, 3, 1))
        self.save(A=a, B=b)
        self.anyla("solve A.npy B.npy -o X.npy")
        self.assert_solves(a, self.load("X"), b)

    def test_singular_members_are_named_and_their_neighbours_done(self):
        a, b = self.random((2, 3, 3, 3)), self.random((2, 3, 3, 2))
        a[0, 2], a[1, 0] = 1, 0
        regular = np.array([[True, True, False], [False, True, True]])
        self.save(A=a.copy("F"), B=b)

        said = self.anyla("lu A.npy -o out", 1).stderr
        self.assertIn("2 of 6 matrices are singular: A[0, 2], A[1, 0];", said)
        self.assertEqual(self.load("out.info").tolist(), [[0, 0, 2], [1, 0, 0]])
        self.assertTrue(np.isfinite(self.load("out.lu")).all())
        self.assert_factors(a[regular], self.load("out.lu")[regular], self.load("out.piv")[regular])

        for line, right in [("solve A.npy B.npy", b[regular]), ("inv A.npy", np.eye(3))]:
            report = self.report(f"{line} -o X.npy", 1)
            self.assertEqual(
                (report["singular"], report["singular_members"]), (2, [[0, 2], [1, 0]])
            )
            self.assertTrue(np.isnan(self.load("X")[~regular]).all())
            self.assert_solves(a[regular], self.load("X")[regular], right)

    def test_one_singular_matrix_and_many(self):
        self.save(A=np.ones((3, 3)), many=np.zeros((1000, 2, 2)))
        self.assertIn("singular: pivot 2 is zero", self.anyla("inv A.npy -o X.npy", 1).stderr)
        report = self.report("inv many.npy -o X.npy", 1)
        self.assertIn("A[6], A[7] and more;", report["error"])
        self.assertEqual(report["singular_members"], [[member] for member in range(1000)])

    def test_nan_reaches_the_result_and_is_noted(self):
        a = self.random((3, 4, 4))
        a[1, 2, 0] = np.nan
        self.save(A=a)
        self.assertIn("NaN", self.anyla("inv A.npy -o X.npy").stderr)
        self.assertTrue(np.isnan(self.load("X")[1]).any())
        self.assert_solves(a[::2], self.load("X")[::2], np.eye(4))

    def test_empty_arrays(self):
        for a_shape, b_shape in [((0, 3, 3), (0, 3)), ((2, 0, 0), (2, 0, 4)), ((3, 3), (3, 0))]:
            with self.subTest(a=a_shape, b=b_shape):
                self.save(A=self.random(a_shape), B=self.random(b_shape))
                self.anyla("solve A.npy B.npy -o X.npy")
                self.assertEqual(self.load("X").shape, b_shape)
                self.anyla("inv A.npy -o X.npy")
                self.assertEqual(self.load("X").shape, a_shape)
                self.anyla("lu A.npy -o out")
                self.assertEqual(self.load("out.piv").shape, a_shape[:-1])
                self.assertEqual(self.load("out.info").tolist(), np.zeros(a_shape[:-2]).tolist())

    def test_dtype_converts_both_inputs(self):
        a, b = self.random((2, 5, 5), np.float32), self.random((2, 5, 3), np.complex128)
        self.save(A=a, B=b)
        self.anyla("solve A.npy B.npy -o X.npy --dtype c128")
        self.assert_solves(a.astype(np.complex128), self.load("X"), b)

    def test_the_report_names_the_device_that_was_asked_for(self):
        self.save(A=self.random((6, 4, 4), np.float32))
        report = self.report(f"lu A.npy -o out --device {DEVICE}", env={"ANYLA_DEVICE": "none"})
        self.assertIn(report["device"], [DEVICE, f"{DEVICE}:0"])
        self.assertEqual((report["command"], report["dtype"], report["batch"]), ("lu", "f32", 6))
        self.assertEqual(report["outputs"], ["out.lu.npy", "out.piv.npy", "out.info.npy"])
        self.assertIn(f"on {report['device']} ", self.anyla("lu A.npy -o out").stdout.decode())

    def test_info_describes_the_device(self):
        report = self.report(f"info --device {DEVICE}")
        self.assertIn(report["instruction_set"], ["baseline", "avx2", "avx512"])
        usable = ["cpu"] + [gpu["device"] for gpu in report["gpus"] if gpu["available"]]
        self.assertIn(report["device"], usable)
        self.assertEqual("no_gpu_reason" in report, not report["gpus"])
