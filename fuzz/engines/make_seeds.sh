#!/bin/sh
# Usage: make_seeds.sh BUILD OUT
# Fills OUT/assembly, OUT/ir, OUT/mir, OUT/object and OUT/program with first inputs for the entry points of those names,
# from the project's examples and tests, with the minigcn program in the folder BUILD.
set -eu
root=$(dirname "$0")/../..
minigcn=$1/minigcn
out=$2
mkdir -p "$out/assembly" "$out/ir" "$out/mir" "$out/object" "$out/program"
cp "$root"/examples/*.mir "$root"/tests/mir/*.mir "$out/mir"
cp "$root"/tests/files/assembly/inputs/*.s "$out/assembly"
# A line alone is a whole input, and can be inline assembly too.
split -l 1 -a 3 "$root"/tests/files/assembly/inputs/by-hand.s "$out/assembly/line-"
for file in "$root"/examples/*.ll "$root"/tests/corpus/lowering/*.ll; do
    name=$(basename "$file" .ll)
    cp "$file" "$out/ir"
    "$minigcn" -stop-after=finalize-isel "$file" -o "$out/mir/$name.mir"
    "$minigcn" "$file" -o "$out/assembly/$name.s"
    "$minigcn" -filetype=obj "$file" -o "$out/object/$name.o"
    "$minigcn" -filetype=hsaco "$file" -o "$out/object/$name.hsaco"
    # Any bytes make a program, and varied ones make varied programs.
    gzip -c "$file" | tail -c 400 > "$out/program/$name"
done
