"""Which .npy files are read, as what, and which are refused."""

import gzip
import itertools
import os
import struct

import numpy as np
from harness import CommandTest, npy_bytes


def with_header(header, data=b""):
    text = header.encode("latin-1")
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text + data


def with_shape(shape, data=b""):
    return with_header(f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}", data)


class Formats(CommandTest):
    def read_back(self, content, options=""):
        """The array as the command reads it: a matrix of one row is its own LU factorization."""
        (self.folder / "A.npy").write_bytes(content)
        self.anyla(f"lu A.npy -o out {options}")
        return self.load("out.lu")

    def assert_same(self, actual, expected):
        self.assertEqual((actual.dtype, actual.shape), (expected.dtype, expected.shape))
        np.testing.assert_array_equal(actual, expected)

    def bad(self, content, cause):
        """Refused alike as a file and through a pipe."""
        (self.folder / "A.npy").write_bytes(content)
        self.assertIn("A.npy", self.refused("lu A.npy -o out", cause).stderr)
        self.refused("lu - -o out", cause, input=content)

    def test_versions_orders_and_byte_orders(self):
        codes = ["f4", "f8", "c8", "c16"]
        for version, order, endian, code in itertools.product([1, 2, 3], "CF", "<>", codes):
            with self.subTest(version=version, order=order, dtype=endian + code):
                a = self.random((3, 2, 1, 5), np.dtype(code))
                content = npy_bytes(a.astype(endian + code, order=order), (version, 0))
                self.assert_same(self.read_back(content), a)

    def test_integers_become_double(self):
        for endian, kind, size in itertools.product("<>", "iu", "1248"):
            with self.subTest(dtype=endian + kind + size):
                limits = np.iinfo(kind + size)
                a = np.array([[1, 0, 100, limits.min, limits.max]], endian + kind + size)
                self.assert_same(self.read_back(npy_bytes(a)), a.astype(np.float64))

    def test_booleans_become_double(self):
        a = np.array([[1, 0, 2, 255]], np.uint8).view(bool)
        self.assert_same(self.read_back(npy_bytes(a)), np.array([[1.0, 0, 1, 1]]))

    def test_every_half_becomes_single(self):
        a = np.ones((1 << 16, 1, 2), np.float16)
        a[:, 0, 1] = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
        for endian in "<>":
            with np.errstate(invalid="ignore"):
                expected = a.astype(np.float32)
            self.assert_same(self.read_back(npy_bytes(a.astype(endian + "f2"))), expected)

    def test_dtype_converts(self):
        a = self.random((2, 1, 3))
        for name, dtype in [("f32", "f4"), ("f64", "f8"), ("c64", "c8"), ("c128", "c16")]:
            self.assert_same(self.read_back(npy_bytes(a), f"--dtype {name}"), a.astype(dtype))
        self.save(A=a + 1j)
        self.refused("lu A.npy -o out --dtype f64", "imaginary parts")

    def test_outputs_are_as_numpy_writes_them(self):
        for order in "CF":
            a = self.random((4, 1, 3)).copy(order)
            self.read_back(npy_bytes(a))
            written = (self.folder / "out.lu.npy").read_bytes()
            self.assertEqual(written.replace(b" ", b""), npy_bytes(a).replace(b" ", b""))
            self.assertEqual((len(written) - a.nbytes) % 64, 0)

    def test_headers_of_other_writers(self):
        data = struct.pack("<2d", 3, 4)
        for header in [
            "{'descr': '<f8', 'fortran_order': False, 'shape': (1L, 2L), }   \n",
            '{"shape":(1,2,),"fortran_order":True,"descr":"<f8"}',
            " {\n'descr' : '<f8' ,\t'fortran_order' : False , 'shape' : ( 1 , 2 ) }\r\n",
        ]:
            self.assert_same(self.read_back(with_header(header, data)), np.array([[3.0, 4]]))

    def test_pipes_of_many_chunks(self):
        a = self.rng.integers(1, 99, (200_001, 1, 3))
        for stored in [a.astype(np.float64), a.astype(">i4")]:
            for name in ["-", "/dev/stdin"]:
                self.anyla(f"lu {name} -o out", input=npy_bytes(stored))
                self.assert_same(self.load("out.lu"), a.astype(np.float64))

    def test_a_file_cut_anywhere(self):
        content = npy_bytes(np.eye(2))
        for length in [1, 5, 6, 7, 8, 9, 10, 60, 127, 128, 129, len(content) - 1]:
            with self.subTest(length=length):
                self.bad(content[:length], "truncated")
        self.bad(b"", "empty")

    def test_trailing_bytes(self):
        self.bad(npy_bytes(np.eye(2)) + b"\0", "trailing bytes")
        self.bad(npy_bytes(np.eye(2)) * 2, "more than one array")

    def test_a_header_that_declares_more_than_any_memory_holds(self):
        self.bad(with_shape((10**12, 33, 33), bytes(24)), "needs 8712000000000000 bytes")
        for shape in [(2**32, 2**32), (2**63, 1), (10**30, 1), (0, 2**62, 2**62)]:
            self.bad(with_shape(shape), "too large")
        self.bad(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "header of 4294967295 bytes")

    def test_damaged_headers(self):
        for shape in ["(-1, 2)", "(1.5, 2)", "(1 2)", "(,)", "[1, 2]", "(1, 2", "(1, 2), 'x': 1"]:
            self.bad(with_shape(shape), "damaged header")
        for header in [
            "",
            "{}",
            "{'descr': '<f8', 'shape': (1, 1)}",
            "{'descr': '<f8', 'descr': '<f8', 'shape': (1, 1)}",
            "{'descr': '<f8', 'fortran_order': 0, 'shape': (1, 1)}",
            "{'descr': '<f8', 'fortran_order': False, 'shape': (1, 1)} x",
            "{'descr': '\x1b[2J'}",
            "{'descr': '" + "f" * 5000 + "'}",
            "{'descr': '<f8",
        ]:
            self.bad(with_header(header, bytes(8)), "damaged header")
        self.bad(b"\x93NUMPY\x04\x00" + npy_bytes(np.eye(2))[8:], "version 4.0")

    def test_types_that_are_not_plain_numbers(self):
        for dtype, cause in [
            (object, "Python objects"),
            ([("x", "f8"), ("y", "i4")], "structured"),
            ("U3", "strings"),
            ("S3", "strings"),
            ("M8[s]", "dates"),
            ("V2", "raw bytes"),
            (np.longdouble, "long double"),
            (np.clongdouble, "long double"),
        ]:
            with self.subTest(dtype=dtype):
                self.bad(npy_bytes(np.zeros((2, 2), dtype)), cause)

    def test_too_many_axes_and_too_few(self):
        self.bad(npy_bytes(np.ones((1,) * 9)), "9 axes")
        self.save(A=np.float64(2), B=np.ones(3))
        self.refused("lu A.npy -o out", "shape (), but a matrix needs at least two axes")
        self.refused("inv B.npy -o X.npy", "shape (3,), but a matrix needs at least two axes")

    def test_other_kinds_of_file(self):
        np.savez(self.folder / "A.npz", np.eye(2))
        self.refused("lu A.npz -o out", ".npz")
        self.bad(gzip.compress(npy_bytes(np.eye(2))), "gzip")
        self.bad(b"%%MatrixMarket matrix array real general\n1 1\n1\n", "Matrix Market")
        self.bad(b"1,2\n3,4\n", "not a .npy file")
        os.mkdir(self.folder / "folder")
        self.refused("lu folder -o out", "folder: Is a directory")
        self.refused("lu absent.npy -o out", "absent.npy: No such file")
