#!/bin/sh
# Usage: make_seeds.sh BUILD OUT
# Fills OUT/ir, OUT/mir, OUT/object and OUT/program with first inputs for the entry points of those names,
# from the project's examples and tests, with the minigcn program in the folder BUILD.
set -eu
root=$(dirname "$0")/../..
minigcn=$1/minigcn
out=$2
mkdir -p "$out/ir" "$out/mir" "$out/object" "$out/program"
cp "$root"/examples/*.mir "$root"/tests/mir/*.mir "$out/mir"
for file in "$root"/examples/*.ll "$root"/tests/corpus/lowering/*.ll; do
    name=$(basename "$file" .ll)
    cp "$file" "$out/ir"
    "$minigcn" -stop-after=finalize-isel "$file" -o "$out/mir/$name.mir"
    "$minigcn" -filetype=obj "$file" -o "$out/object/$name.o"
    "$minigcn" -filetype=hsaco "$file" -o "$out/object/$name.hsaco"
    # Any bytes make a program, and varied ones make varied programs.
    gzip -c "$file" | tail -c 400 > "$out/program/$name"
done
