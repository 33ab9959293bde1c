"""Times batched LU by anyla, MAGMA and PyTorch on the same matrices, and checks the results.

Sizes, batches, the floor and the CSV columns are those of `anyla-bench lu --csv`. Every contender
factors in place. The peer `pytorch` is the whole call, with the library that PyTorch chooses. The
peer `magma` is MAGMA's kernels alone, summed by the profiler, without PyTorch's work around them.

Exit status: 0 done; 1 a result was wrong; 2 bad usage; 3 a device or a peer was not to be had.
"""

import argparse
import ctypes
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

import torch

GPU_BATCH_ELEMENTS = 1 << 26
CPU_BATCH_BYTES = 128 << 20
ERROR_LIMIT = 30
COLUMNS = (
    "op,device,dtype,n,batch,ours_ms,peer,peer_ms,floor_ms,error,"
    "peer_error,speedup,over_floor,gflops,layout,rhs,threads"
)
DTYPES = {"f32": torch.float, "f64": torch.double, "c64": torch.cfloat, "c128": torch.cdouble}
ANYLA_TYPES = {torch.float: 1, torch.double: 2, torch.cfloat: 3, torch.cdouble: 4, torch.int32: 5}

Work = Callable[[], object]
Clock = Callable[[Work], float]


def stop(message: str) -> NoReturn:
    print(f"torch_peers.py: {message}", file=sys.stderr)
    sys.exit(3)


class View(ctypes.Structure):
    """An anyla_array, which only the library fills and reads."""

    _fields_ = [("words", ctypes.c_int64 * 24)]


class Anyla:
    """A context on the legacy default stream, which is PyTorch's default stream too."""

    def __init__(self, path: str, device: str) -> None:
        try:
            self.library = ctypes.CDLL(path)
        except OSError as problem:
            stop(f"{problem}; --library gives the path of libanyla.so")
        self.library.anyla_error_message.restype = ctypes.c_char_p
        self.library.anyla_array_make.restype = View
        self.context = ctypes.c_void_p()
        create = self.library.anyla_context_create
        self.must(create(ctypes.byref(self.context), device.encode(), None))

    def must(self, status: int) -> None:
        if status != 0:
            stop(self.library.anyla_error_message().decode())

    def view(self, tensor: torch.Tensor) -> object:
        lengths = ctypes.c_int64 * tensor.dim()
        view = self.library.anyla_array_make(
            ctypes.c_void_p(tensor.data_ptr()),
            ANYLA_TYPES[tensor.dtype],
            tensor.dim(),
            lengths(*tensor.shape),
            lengths(*tensor.stride()),
        )
        return ctypes.byref(view)

    def factoring(self, batch: "Batch") -> Work:
        a, pivots, info = map(self.view, (batch.a, batch.pivots, batch.info))
        factor = self.library.anyla_lu_factor
        return lambda: self.must(factor(self.context, a, a, pivots, info, None))


class Batch:
    """Column-major matrices, uniform between -1 and 1, and room for their factors."""

    def __init__(self, count: int, n: int, dtype: torch.dtype, device: str) -> None:
        self.original = torch.empty(count, n, n, dtype=dtype, device=device).uniform_(-1, 1).mT
        self.a = self.original.clone()
        self.pivots = torch.empty(count, n, dtype=torch.int32, device=device)
        self.info = torch.empty(count, dtype=torch.int32, device=device)

    def restore(self) -> None:
        self.pivots.zero_()
        self.info.fill_(-1)
        self.a.copy_(self.original)

    def factor_by_torch(self) -> None:
        torch.linalg.lu_factor_ex(self.a, out=(self.a, self.pivots, self.info))

    def error(self) -> float:
        """The largest of LAPACK's residual ratios over four members, the first and last too."""
        count, n = self.pivots.shape
        sample = sorted({(count - 1) * i // 3 for i in range(4)})
        wide = torch.cdouble if self.a.is_complex() else torch.double
        a, factors = (part[sample].to("cpu", wide) for part in (self.original, self.a))
        pivots = self.pivots[sample].cpu()
        if self.info[sample].any() or pivots.min() < 1 or pivots.max() > n:
            return float("inf")
        permutation, lower, upper = torch.lu_unpack(factors, pivots)
        norm = torch.linalg.matrix_norm
        ratios = norm(permutation @ lower @ upper - a, 1) / norm(a, 1)
        return float(ratios.max() / (n * torch.finfo(self.a.dtype).eps / 2))


def host_clock(work: Work) -> float:
    start = time.perf_counter()
    work()
    return 1e3 * (time.perf_counter() - start)


def stream_clock(work: Work) -> float:
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    work()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end))


def kernel_clock(work: Work) -> float:
    """Sums the kernels that are not PyTorch's own."""
    torch.cuda.synchronize()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        work()
        torch.cuda.synchronize()
    microseconds = sum(
        event.device_time_total
        for event in profile.key_averages()
        if "at::" not in event.key and "Memcpy" not in event.key
    )
    if microseconds == 0:
        stop("the profiler saw none of MAGMA's kernels; --peers pytorch leaves it out")
    return float(microseconds) / 1e3


@dataclass
class Bench:
    device: str
    anyla: Anyla
    peers: list[str]
    repeats: int

    def median(self, batch: Batch, work: Work, clock: Clock) -> float:
        times = []
        for _ in range(1 + self.repeats):
            batch.restore()
            times.append(clock(work))
        return statistics.median(times[1:])

    def time_peer(self, peer: str, batch: Batch) -> float:
        if self.device == "cpu":
            return self.median(batch, batch.factor_by_torch, host_clock)
        torch.backends.cuda.preferred_linalg_library("magma" if peer == "magma" else "default")
        whole = self.median(batch, batch.factor_by_torch, stream_clock)
        if peer != "magma":
            return whole
        # Kernels that overlap could sum to more than the whole call.
        return min(whole, self.median(batch, batch.factor_by_torch, kernel_clock))

    def run(self, dtype: str, n: int) -> bool:
        """Prints a row for each peer, and says whether every result was right."""
        on_cpu = self.device == "cpu"
        size = DTYPES[dtype].itemsize
        count = max(1, (CPU_BATCH_BYTES // size if on_cpu else GPU_BATCH_ELEMENTS) // (n * n))
        batch = Batch(count, n, DTYPES[dtype], self.device)
        clock = host_clock if on_cpu else stream_clock
        copy = self.median(batch, lambda: batch.a.copy_(batch.original), clock)
        floor = copy * (1 + 2 * (n + 1) / (n * n * size))  # pivots and info are written too
        ours = self.median(batch, self.anyla.factoring(batch), clock)
        errors = {"anyla": batch.error()}
        flops = count * n**3 * (8 if batch.a.is_complex() else 2) / 3
        for peer in self.peers:
            theirs = self.time_peer(peer, batch)
            errors[peer] = batch.error()
            print(
                f"lu,{self.device},{dtype},{n},{count},{ours:.5g},{peer},{theirs:.5g},{floor:.5g},"
                f"{errors['anyla']:.3g},{errors[peer]:.3g},{theirs / ours:.3f},{ours / floor:.3f},"
                f"{1e-6 * flops / ours:.1f},column,0,{torch.get_num_threads() if on_cpu else 0}",
                flush=True,
            )
        wrong = [who for who, error in errors.items() if not error < ERROR_LIMIT]
        for who in wrong:
            print(f"torch_peers.py: {who}'s result for {dtype}, n = {n} is wrong", file=sys.stderr)
        return not wrong


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def sizes(text: str) -> list[int]:
    result: list[int] = []
    for item in text.split(","):
        span, _, step = item.partition(":")
        first, _, last = span.partition("-")
        if positive(last or first) < positive(first):
            raise ValueError
        result += range(int(first), int(last or first) + 1, positive(step or "1"))
    return result


def list_of(*known: str) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        if not set(text.split(",")) <= set(known):
            raise argparse.ArgumentTypeError(f"takes some of {','.join(known)}, not {text}")
        return text.split(",")

    return parse


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--library", default="build/lib/libanyla.so", help="default: %(default)s")
    add("--device", default="cuda", choices=["cuda", "cpu"], help="default: %(default)s")
    add("--sizes", default="4,8,16,32,33,48,64,96,128,256", type=sizes, help="as 8,33,64-256:16")
    add("--dtype", default="f64", type=list_of(*DTYPES), help="some of f32,f64,c64,c128")
    add("--peers", type=list_of("magma", "pytorch"), help="default: all that the device has")
    add("--repeats", default=5, type=positive, help="timed runs after one warm-up")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    on_gpu = arguments.device == "cuda"
    peers = arguments.peers or (["magma", "pytorch"] if on_gpu else ["pytorch"])
    if on_gpu and not torch.cuda.is_available():
        stop("this PyTorch finds no GPU; --device cpu times it on the CPU")
    if "magma" in peers and not (on_gpu and torch.cuda.has_magma):
        stop("MAGMA needs a GPU, and a PyTorch built with it; --peers pytorch leaves it out")
    torch.manual_seed(0)
    device = "cuda:0" if on_gpu else "cpu"
    bench = Bench(device, Anyla(arguments.library, device), peers, arguments.repeats)
    name = torch.cuda.get_device_name(0) if on_gpu else "the CPU"
    print(f"PyTorch {torch.__version__} on {name}", file=sys.stderr)
    print(COLUMNS)
    right = [bench.run(dtype, n) for dtype in arguments.dtype for n in arguments.sizes]
    return 0 if all(right) else 1


if __name__ == "__main__":
    sys.exit(main())
