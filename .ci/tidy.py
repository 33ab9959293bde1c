"""Runs clang-tidy over the C and C++ files of a configured build folder.

A CPU kernel is compiled for every type and instruction set. Only its first and last variants are
linted, which between them take both sides of nearly every conditional.

Usage: tidy.py CLANG_TIDY BUILD_FOLDER [PATH...]
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Command = dict[str, str]


def single_commands(build: Path) -> Iterator[Command]:
    """Takes unity builds apart, since the analyser looks only into the file that it is given."""
    for command in json.loads((build / "compile_commands.json").read_text()):
        compiled = command["file"]
        sources = [compiled]
        if Path(compiled).parent.name == "Unity":
            sources = re.findall(r'#include "(.*)"', Path(compiled).read_text())
        for source in sources:
            line = command["command"].replace(compiled, source)
            yield {"directory": command["directory"], "file": source, "command": line}


def chosen_commands(build: Path, within: list[Path]) -> dict[str, list[Command]]:
    variants: dict[str, list[Command]] = {}
    for command in single_commands(build):
        source = Path(command["file"]).resolve()
        if source.suffix in (".c", ".cpp") and any(map(source.is_relative_to, within)):
            variants.setdefault(command["file"], []).append(command)
    return {source: found[:1] + found[1:][-1:] for source, found in variants.items()}


def main(clang_tidy: str, build: str, *paths: str) -> int:
    commands = chosen_commands(Path(build), [Path(path).resolve() for path in paths or ["."]])
    database = Path(build, "tidy")
    database.mkdir(exist_ok=True)
    flat = [command for found in commands.values() for command in found]
    (database / "compile_commands.json").write_text(json.dumps(flat))

    def is_clean(source: str) -> bool:
        for_gcc_flags = ["-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument"]
        extra = [f"--extra-arg={flag}" for flag in for_gcc_flags]
        result = subprocess.run(
            [clang_tidy, "--quiet", "-p", database, *extra, source], capture_output=True, text=True
        )
        if result.returncode:
            print(result.stdout or result.stderr, flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = sum(pool.map(is_clean, commands))
    print(f"clang-tidy: {clean} of {len(commands)} files are clean")
    return 0 if commands and clean == len(commands) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
