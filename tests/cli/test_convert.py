"""anyla convert, and the parts of the Matrix Market code that need pipes, gzip or a process."""

import gzip
import io
import resource

import numpy as np
from harness import FLOATING_TYPES, CommandTest, npy_bytes

TEXT = "%%MatrixMarket matrix coordinate real symmetric\n% Größe\n2 2 2\n1 1 1.5\n2 1 -2\n"
MATRIX = [[1.5, -2], [-2, 0]]
NO_ZLIB = {"ANYLA_ZLIB": "/nonexistent/libz.so"}


class Convert(CommandTest):
    def write(self, name, data):
        (self.folder / name).write_bytes(data)

    def test_round_trip(self):
        for dtype, name in zip(FLOATING_TYPES, ["f32", "f64", "c64", "c128"], strict=True):
            for shape, path in [((90, 170), "A.mtx.gz"), ((4, 3), "A.mtx"), ((0, 3), "A.MTX")]:
                a = self.random(shape, dtype)
                self.save(A=np.asfortranarray(a) if name == "f64" else a)
                self.anyla(f"convert A.npy -o {path}")
                report = self.report(f"convert {path} -o B.npy --dtype {name}")
                self.assertEqual((report["dtype"], report["shape"]), (name, list(shape)))
                self.assertEqual(self.load("B").tobytes(), a.tobytes())

    def test_numpy_reads_what_is_written(self):
        a = self.random((5, 3))
        self.save(A=a)
        self.anyla("convert A.npy -o A.mtx.gz")
        values = np.loadtxt(self.folder / "A.mtx.gz", skiprows=2)
        np.testing.assert_array_equal(values, a.ravel(order="F"))

    def test_encodings_from_a_file_and_a_pipe(self):
        marked = "\ufeff" + TEXT.replace("\n", "\r\n")
        forms = [marked.encode(name) for name in ["utf-8", "utf-16-le", "utf-16-be"]]
        halves = gzip.compress(TEXT[:30].encode()) + gzip.compress(TEXT[30:].encode())
        for data in [TEXT.encode("latin-1"), halves, *forms]:
            self.write("A.mtx", data)
            self.anyla("convert A.mtx -o A.npy")
            self.assertEqual(self.load("A").tolist(), MATRIX)
            piped = self.anyla("convert - -o -", input=data).stdout
            self.assertEqual(np.load(io.BytesIO(piped)).tolist(), MATRIX)

    def test_vectors(self):
        self.write("v.mtx", b"%%MatrixMarket vector coordinate integer general\n3 1\n2 7\n")
        self.anyla("convert v.mtx -o v.npy")
        self.assertEqual(self.load("v").tolist(), [0, 7, 0])
        text = self.anyla("convert v.npy -o -").stdout
        self.assertEqual(text, b"%%MatrixMarket matrix array real general\n3 1\n0\n7\n0\n")

    def test_damaged_gzip(self):
        data = gzip.compress(TEXT.encode())
        self.write("A.mtx.gz", data[:-3])
        self.refused("convert A.mtx.gz -o A.npy", "cut short")
        self.write("A.mtx.gz", data[:-8] + bytes(4) + data[-4:])
        self.refused("convert A.mtx.gz -o A.npy", "damaged")

    def test_without_zlib(self):
        data = gzip.compress(TEXT.encode())
        self.write("A.mtx.gz", data)
        self.anyla("convert - -o A.npy", input=TEXT.encode(), env=NO_ZLIB)
        for line in ["A.mtx.gz -o B.npy", "- -o B.npy", "A.npy -o B.mtx.gz"]:
            self.refused(f"convert {line}", "needs zlib", status=3, input=data, env=NO_ZLIB)

    def test_refusals(self):
        self.save(A=self.random((2, 2)), stack=self.random((2, 2, 2)))
        self.write("comma.mtx", TEXT.replace("1.5", "1,5").encode())
        self.write("numpy.mtx", npy_bytes(np.eye(2)))
        (self.folder / "link.mtx").symlink_to("A.npy")
        for line, cause in [
            ("comma.mtx -o A.npy", "comma.mtx, line 4: '1,5' holds a comma"),
            ("numpy.mtx -o A.npy", "is a .npy file"),
            ("missing.mtx -o A.npy", "No such file"),
            ("stack.npy -o A.mtx", "one matrix or vector"),
            ("A.npy -o B.npy", "both .npy"),
            ("A.npy -o link.mtx", "would overwrite the input"),
            ("A.npy -o no/A.mtx", "No such file"),
        ]:
            self.refused(f"convert {line}", cause)

    def test_output_is_whole_or_absent(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

        self.save(A=self.random((100, 100)))
        self.write("old.mtx", b"old")
        for name in ["old.mtx", "new.mtx.gz"]:
            self.refused(f"convert A.npy -o {name}", "too large", status=3, preexec_fn=limit)

    def test_output_keeps_its_link_and_mode(self):
        self.save(A=np.eye(1))
        self.write("old.mtx", b"old")
        (self.folder / "old.mtx").chmod(0o640)
        (self.folder / "link.mtx").symlink_to("old.mtx")
        self.anyla("convert A.npy -o link.mtx")
        self.assertTrue((self.folder / "old.mtx").read_text().endswith("1 1\n1\n"))
        self.assertEqual((self.folder / "old.mtx").stat().st_mode & 0o777, 0o640)
        self.assertEqual(len(self.contents()), 3)
