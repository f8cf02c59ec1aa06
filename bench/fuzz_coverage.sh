#!/bin/sh
# Usage: bench/fuzz_coverage.sh BUILD [COUNT]
# Builds with gcc's coverage in the folder BUILD, checks COUNT generated programs on gfx1100 and a quarter as many
# on each other target, and prints the share of each back-end folder's lines that ran. BUILD/lines has every line.
set -eu
root=$(realpath "$(dirname "$0")/..")
count=${2:-10000}
cmake -S "$root" -B "$1" -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER=gcc -DCMAKE_C_FLAGS=--coverage > /dev/null
cmake --build "$1" --target fuzz-speed | tail -1
cd "$1"
find . -name '*.gcda' -delete
bench/fuzz-speed "$count"
for target in "gfx1100 +wavefrontsize64" gfx900 gfx942; do
    bench/fuzz-speed $((count / 4)) $target
done
: > lines
for folder in lower isel optimize regalloc emit; do
    find . -path "*/$folder/*.gcno" -exec gcov --stdout {} + 2> /dev/null | awk -F: -v folder="$folder" '
        $3 == "Source" { file = $4; counts = file ~ "/" folder "/.*[.]c$" }
        counts { print file ":" $0 >> "lines" }
        counts && $1 !~ /-$/ { all++; ran += $1 !~ /#/ }
        END { printf "%-9s %5d of %5d lines, %.1f %%\n", folder, ran, all, 100 * ran / all }'
done
