#!/bin/bash
# mutate.sh FILE.ll SED-SCRIPT MESSAGE: llc's code for the file must agree, and after the edit give that finding.
# The finding's CASE line must pass on the right code and fail on the wrong.
set -eu
llc -mcpu=gfx1100 "$1" -o right.s
sed -E "$2" right.s > wrong.s
for name in right wrong; do
    llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj $name.s -o $name.o
done
minigcn-run --compare --code right.o "$1"
not minigcn-run --compare --code wrong.o "$1" > log 2>&1
grep -F "$3" log
(cat "$1" && grep -m1 '^; CASE' log) > finding.ll
minigcn-run --cases --code right.o finding.ll
not minigcn-run --cases --code wrong.o finding.ll
