#!/bin/bash
# everywhere.sh FILE [llc]: the file's CASE lines hold on each family and wave size, at -O0 and -O2, and by every
# route to an object. With "llc" they hold for llc's code too.
set -ex
file=$1
for target in "gfx1100 32" "gfx1100 64" "gfx900 64" "gfx942 64"; do
    read -r cpu wave <<< "$target"
    flags=(-mcpu="$cpu" -mattr=+wavefrontsize"$wave")
    minigcn-run "${flags[@]}" -O0 -verify-machineinstrs --cases "$file"
    minigcn-run "${flags[@]}" -verify-machineinstrs --cases "$file"
    if [ "$2" = llc ]; then
        llc "${flags[@]}" -mattr=+enable-flat-scratch -filetype=obj "$file" -o llc.o
        minigcn-run "${flags[@]}" --cases --code llc.o "$file"
    fi
done

minigcn -filetype=obj "$file" -o direct.o
minigcn -stop-after=isel "$file" -o stored.mir
minigcn -filetype=obj stored.mir -o resumed.o
cmp direct.o resumed.o
minigcn -stop-after=parse "$file" | llvm-as -o /dev/null
minigcn -stop-after=prepare "$file" | llvm-as -o /dev/null
minigcn "$file" | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj -o assembled.o
ld.lld -shared direct.o -o linked.hsaco
minigcn -filetype=hsaco "$file" -o direct.hsaco
minigcn --disassemble direct.o | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj -o listed.o
minigcn "$file" -o text.s && minigcn -filetype=hsaco text.s -o text.hsaco
for code in text.hsaco assembled.o linked.hsaco direct.hsaco listed.o; do
    minigcn-run --cases --code "$code" "$file"
done
