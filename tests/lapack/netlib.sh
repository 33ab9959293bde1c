#!/usr/bin/env bash
# Runs Netlib's test programs for GEMM and for general systems with the drop-in library preloaded,
# on the device that ANYLA_DEVICE names. They exit with 0 whatever happens, so this reads what they
# print, and requires that every call ran on that device.
#
# Usage: netlib.sh LIBANYLA_LAPACK [TYPE_LETTER...]
# ANYLA_NETLIB names a folder that holds blas/ and lapack/, as /usr/lib/ARCHITECTURE does once
# libblas-test and liblapack-test are installed. Libraries in it are used too.
set -euo pipefail
drop_in=$(readlink -f -- "$1")
shift
(($#)) || set -- s d c z
found=(/usr/lib/*/lapack/xlintstd)
netlib=$(readlink -f -- "${ANYLA_NETLIB:-${found[0]%/lapack/*}}") || true
if [[ ! -x $netlib/lapack/xlintstd || ! -x $netlib/blas/xblat3d ]]; then
    echo "Netlib's test programs are missing: install libblas-test and liblapack-test"
    exit 1
fi
case ${ANYLA_DEVICE-} in
cpu) placed='[1-9][0-9]* on the CPU, 0 on a GPU, 0 passed on' ;;
cuda*) placed='0 on the CPU, [1-9][0-9]* on a GPU, 0 passed on' ;;
*) echo "set ANYLA_DEVICE to cpu or cuda" && exit 1 ;;
esac
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

run() {
    LD_LIBRARY_PATH=$netlib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} LD_PRELOAD=$drop_in \
        ANYLA_LAPACK_REPORT=1 OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 "$netlib/$1" 2>&1 ||
        echo "$1 failed with status $?"
}

# The log $1 must have a line for each further pattern, and no sign of a failure.
judge() {
    local pattern
    for pattern in "${@:2}"; do
        grep -E -- "$pattern" "$1" || echo "FAILED: no line matches: $pattern" >>"$1"
    done
    grep -qiE 'fail(ed|s)|fatal|suspect|\*\*\*' "$1" || return 0
    head -n 60 "$1"
    tail -n 10 "$1"
    return 1
}

# Debian's input, with only GEMM, and with larger sizes among its own.
test_gemm() {
    local name=${1^^}GEMM
    sed -E -e "/^$name/! s/^([A-Z0-9]+ +)T PUT/\1F PUT/" \
        -e 's/^0 1 2 3 5 9 /0 1 2 5 9 35 /' "$netlib/blas/$1blat3.in" | run "blas/xblat3$1" >"$1.gemm"
    cat "$1blat3.out" >>"$1.gemm"
    judge "$1.gemm" "$name +PASSED THE TESTS OF ERROR-EXITS" \
        "$name +PASSED THE COMPUTATIONAL TESTS" "^anyla: $1gemm: $placed"
}

# Debian's input, with only the general matrices. Its block sizes mean nothing to anyla, so one does.
test_lu() {
    local path=${1^^}GE routine routines=()
    sed -E -e "/^$path /q" -e '/Number of values of NB/ s/^[0-9]+/1/' "$netlib/lapack/$1test.in" |
        run "lapack/xlintst$1" >"$1.lu"
    for routine in getrf getrs getri gesv; do
        routines+=("^anyla: $1$routine: $placed")
    done
    judge "$1.lu" "$path routines passed the tests of the error exits" \
        "$path drivers passed the tests of the error exits" \
        "All tests for $path routines passed" "All tests for $path drivers +passed" "${routines[@]}"
}

status=0
for letter; do
    test_gemm "$letter" || status=1
    test_lu "$letter" || status=1
done
exit $status
