"""Draws time over n from the benchmark's CSV files: anyla beside its peers and the floor.

There is a panel for each operation, device, type, layout and thread count. Every time is scaled
to a batch of 2^26 elements, which makes the floor flat. Where files repeat a measurement, the first
counts.
"""

import argparse
import csv
import sys
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

Curve = dict[int, float]
Panel = dict[str, Curve]

OPERATIONS = {
    "lu": "LU",
    "solve": "Solve from factors",
    "factor-solve": "Factor and solve",
    "inv": "Inverse",
    "cholesky": "Cholesky",
}
FLOOR = "floor (a copy)"
# The names and colours of curves. The colours stay apart for readers with colour blindness.
CURVES = {
    "anyla": ("anyla", "#0072b2"),
    FLOOR: (FLOOR, "#777777"),
    "cublas": ("cuBLAS", "#d55e00"),
    "cublas-matinv": ("cuBLAS matinv", "#e69f00"),
    "cusolver": ("cuSOLVER", "#000000"),
    "cusolverdx": ("cuSolverDx", "#cc79a7"),
    "magma": ("MAGMA", "#009e73"),
    "pytorch": ("PyTorch", "#e69f00"),
    "openblas": ("OpenBLAS", "#d55e00"),
    "mkl": ("MKL", "#009e73"),
}


def title_of(row: dict[str, str]) -> str:
    threads = int(row["threads"])
    device = f"{threads} CPU thread{'s' * (threads > 1)}" if threads else "GPU"
    parts = [OPERATIONS.get(row["op"], row["op"]), row["dtype"], device]
    if row["layout"] != "column":
        parts.append(f"{row['layout']} layout")
    if int(row["rhs"]) > 1:
        parts.append(f"{row['rhs']} right-hand sides")
    return ", ".join(parts)


def read_panels(paths: list[Path]) -> dict[str, Panel]:
    panels: dict[str, Panel] = {}
    for path in paths:
        lines = path.read_text().splitlines()
        if not lines or not lines[0].startswith("op,device,"):
            raise ValueError(f"{path} is not the output of anyla-bench --csv")
        header = lines[0]
        for row in csv.DictReader([header, *(line for line in lines if line != header)]):
            if row["threads"] is None:
                raise ValueError(f"{path} has a row that is cut short")
            n = int(row["n"])
            times = {"anyla": row["ours_ms"], row["peer"]: row["peer_ms"], FLOOR: row["floor_ms"]}
            panel = panels.setdefault(title_of(row), {})
            for name, milliseconds in times.items():
                if milliseconds:
                    scaled = float(milliseconds) * 2**26 / (int(row["batch"]) * n * n)
                    panel.setdefault(name, {}).setdefault(n, scaled)
    if not panels:
        raise ValueError("the files hold no measurements")
    return panels


def draw(axes: Axes, title: str, panel: Panel) -> None:
    for name in sorted(panel, key=lambda name: name == FLOOR):
        label, colour = CURVES.get(name, (name, "#56b4e9"))
        sizes = sorted(panel[name])
        axes.plot(
            sizes,
            [panel[name][n] for n in sizes],
            label=label,
            color=colour,
            linestyle="--" if name == FLOOR else "-",
            linewidth=2.4 if name == "anyla" else 1.3,
            marker="." if name != FLOOR and len(sizes) <= 40 else "",
            zorder=3 if name == "anyla" else 2,
        )
    axes.set_xscale("log", base=2)
    axes.set_yscale("log")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
        axis.set_minor_formatter(NullFormatter())
    axes.set(title=title, xlabel="matrix size n", ylabel="ms for 2²⁶ elements (lower is better)")
    axes.grid(color="#e4e4e4")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, ncols=3, loc="upper center", bbox_to_anchor=(0.5, -0.16))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="CSV")
    parser.add_argument("-o", "--output", required=True, type=Path, help="an .svg or .png file")
    parser.add_argument("--title", default="", help="a line above the panels, as for the hardware")
    arguments = parser.parse_args()
    # Text stays text, and the same measurements give the same file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "anyla", "font.size": 10})
    try:
        panels = read_panels(arguments.files)
        columns = min(len(panels), 2)
        rows = (len(panels) + 1) // 2
        figure = Figure(figsize=(1.5 + 4.3 * columns, 4.2 * rows), layout="constrained")
        for index, (title, panel) in enumerate(panels.items()):
            draw(figure.add_subplot(rows, columns, index + 1), title, panel)
        if arguments.title:
            figure.suptitle(arguments.title)
        figure.savefig(arguments.output, metadata={"Date": None})
    except (OSError, ValueError) as problem:
        print(f"plot.py: {problem}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
