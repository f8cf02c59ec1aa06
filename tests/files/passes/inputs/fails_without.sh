#!/bin/bash
# Usage: fails_without.sh FOLDER PASS
# Runs the first RUN line of the pass's test with the pass disabled. The compile must work, and the checks must fail.
set -eu
file=$(find "$1" -maxdepth 1 -name "$2.ll" -o -name "$2.mir")
flags=$(sed -n 's/^. RUN: minigcn \(.*\) %s.* | FileCheck %s$/\1/p' "$file" | head -1)
echo "$2: minigcn $flags"
# shellcheck disable=SC2086
minigcn $flags "$file" > with 2>&1
FileCheck "$file" < with
# shellcheck disable=SC2086
minigcn $flags "-disable-pass=$2" "$file" > without 2>&1
test -s without
not FileCheck "$file" < without 2> /dev/null
