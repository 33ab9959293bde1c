#!/usr/bin/env bash
# Builds the library and the command in build/quickstart, then solves a batch of stiff chemistry
# systems, on the GPU if there is one. ANYLA_DEVICE=cpu leaves the GPU alone.
set -euo pipefail
caller=$PWD
# shellcheck source=scripts/common.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/common.sh"
(($# == 0)) || die "usage: scripts/quickstart.sh (it takes no arguments)"

no_gpu=$(why_no_gpu)
if [[ -n $no_gpu ]]; then
    require "${build_packages[@]}"
    say "Building for the CPU, and skipping the CUDA build: $no_gpu"
    configure quickstart -DANYLA_CUDA=OFF
else
    require "${build_packages[@]}" g++
    say "Building for this machine's GPU and CPU"
    configure quickstart -DANYLA_CUDA=AUTO
fi
build quickstart

out=build/quickstart
say "anyla info"
$out/bin/anyla info
if [[ ${ANYLA_DEVICE:-auto} == auto ]]; then
    export ANYLA_DEVICE=cpu
    if [[ -z $no_gpu ]] && $out/bin/anyla info --device cuda >/dev/null 2>&1; then
        ANYLA_DEVICE=cuda
    elif [[ -z $no_gpu ]]; then
        say "Using the CPU: the GPU is unavailable, for the reason above"
    fi
fi

say "examples/reaction_step.c"
$out/bin/reaction_step $out/A.npy $out/B.npy

here=
[[ $caller -ef $root ]] || printf -v here %q/ "$root"
say "What to try next"
cat <<END
Solve the same systems, now saved as NumPy files, with the command:
    $here$out/bin/anyla solve $here$out/A.npy $here$out/B.npy -o X.npy
See what else it does:
    $here$out/bin/anyla --help
Call the library from C: read ${here}examples/lu_stack.c, and ${here}README.md to install it.
Run every test:
    ${here}scripts/test.sh
END
