"""What gemm computes, on the device under test, and what it refuses."""

import itertools

import numpy as np
from harness import FLOATING_TYPES, CommandTest, norm, widened

LINE = "gemm A.npy B.npy -o C.npy"


class Gemm(CommandTest):
    def test_every_type_and_order(self):
        for dtype, (a_order, b_order) in itertools.product(FLOATING_TYPES, ["CF", "FC"]):
            with self.subTest(dtype=dtype, a_order=a_order):
                a = self.random((2, 3, 33, 17), dtype).copy(a_order)
                b = self.random((2, 3, 17, 5), dtype).copy(b_order)
                self.save(A=a, B=b)
                self.anyla(LINE)
                c = self.load("C")
                self.assertEqual((c.shape, c.dtype), ((2, 3, 33, 5), dtype))
                self.assert_small(c - widened(a) @ widened(b), norm(a) * norm(b), dtype)

    def test_shapes_are_numpys(self):
        for a_shape, b_shape in [
            ((150, 130), (130, 140)),
            ((5, 3, 4), (4, 2)),
            ((3, 3, 3), (3, 3)),
            ((3, 4), (5, 4, 2)),
            ((2, 1, 3, 4), (5, 4, 2)),
            ((5, 3, 4), (4,)),
            ((3, 0), (0, 3)),
            ((0, 3, 4), (4, 2)),
        ]:
            with self.subTest(a=a_shape, b=b_shape):
                a, b = (self.rng.integers(-9, 9, shape) for shape in (a_shape, b_shape))
                self.save(A=a, B=b)
                report = self.report(LINE)
                self.assertEqual(report["shape"], list((a @ b).shape))
                self.assertEqual(self.load("C").tolist(), (a @ b).tolist())

    def test_overflow_gets_a_note(self):
        self.save(A=[[1e200]], B=[[1e200]])
        self.assertIn("overflowed", self.anyla(LINE).stderr)
        self.assertEqual(self.load("C").tolist(), [[np.inf]])

    def test_refusals(self):
        for a, b, cause in [
            (np.ones((3, 4)), np.ones((3, 4)), "have 3 rows, not 4"),
            (np.ones((3, 4)), np.ones(3), "have 3 entries, not 4"),
            (np.ones((2, 3, 4)), np.ones((5, 4, 1)), "batch axes must be equal"),
            (np.ones(4), np.ones((4, 4)), "at least two axes"),
            (np.ones((4, 4)), np.float64(2), "at least one axis"),
            (np.ones((4, 4), np.float32), np.ones((4, 4)), "--dtype f64"),
        ]:
            with self.subTest(cause=cause):
                self.save(A=a, B=b)
                self.refused(LINE, cause)
