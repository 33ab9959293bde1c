"""The command under a cap on its address space, in which neither CUDA nor a sanitizer can start."""

import os
import resource

import numpy as np
from harness import CommandTest

CAP = 256 << 20


class Memory(CommandTest):
    def capped(self, line, status):
        return self.report(
            f"{line} --device cpu",
            status,
            env={"OMP_NUM_THREADS": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
        )

    def save_zeros(self, size):
        """A sparse file, which takes no room on the disk."""
        shape = (size // (8 * 32 * 32), 32, 32)
        np.lib.format.open_memmap(self.folder / "A.npy", "w+", np.float64, shape)

    def test_lu_needs_no_second_copy(self):
        self.save_zeros(CAP * 5 // 8)
        os.symlink(os.devnull, self.folder / "out.lu.npy")
        report = self.capped("lu A.npy -o out", 1)
        self.assertEqual(report["singular"], report["batch"])

    def test_an_input_that_does_not_fit(self):
        self.save_zeros(2 * CAP)
        self.assertIn("out of memory: A.npy", self.capped("lu A.npy -o out", 3)["error"])
        self.assertEqual(os.listdir(self.folder), ["A.npy"])

    def test_a_result_that_does_not_fit(self):
        self.save(A=np.ones((10_000, 1, 1, 1)), B=np.ones((1, 10_000, 1, 1)))
        self.assertIn("out of memory", self.capped("solve A.npy B.npy -o X.npy", 3)["error"])
        self.assertCountEqual(os.listdir(self.folder), ["A.npy", "B.npy"])
