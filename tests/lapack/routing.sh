#!/usr/bin/env bash
# Preloads the drop-in library into the unchanged Fortran program of bench/, and checks who runs its
# calls, and how a device that cannot be had is reported.
# Usage: routing.sh LIBANYLA_LAPACK TEST_PLUGIN
set -euo pipefail
here=$(dirname -- "$(readlink -f -- "$0")")
drop_in=$1
plugin=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"${FC:-gfortran}" -O1 -Wall -Werror "$here/../../bench/dgemm.f90" -l:libblas.so.3 -o "$work/dgemm"

# expect STATUS PATTERN SIZE [VARIABLE=VALUE...]
expect() {
    local output status=0
    output=$(env LD_PRELOAD="$drop_in" ANYLA_LAPACK_REPORT=1 "${@:4}" "$work/dgemm" "$3" 2>&1) ||
        status=$?
    [[ $status == "$1" && $output =~ $2 ]] && return
    printf 'With %s: wanted status %d and "%s", and got %d and\n%s\n' "${*:3}" "$1" "$2" $status "$output"
    return 1
}

no_gpu=CUDA_VISIBLE_DEVICES=
expect 0 "dgemm: 0 on the CPU, 0 on a GPU, 6 passed on" 20
expect 0 "dgemm: 0 on the CPU, 0 on a GPU, 6 passed on" 300 $no_gpu
expect 0 "dgemm: 6 on the CPU, 0 on a GPU" 300 ANYLA_DEVICE=cpu
expect 0 "dgemm: 0 on the CPU, 6 on a GPU" 100 ANYLA_DEVICE=cuda:1 ANYLA_PLUGIN="$plugin"
expect 3 "dgemm cannot go on" 20 ANYLA_DEVICE=cuda $no_gpu
expect 3 "abacus" 20 ANYLA_DEVICE=abacus
