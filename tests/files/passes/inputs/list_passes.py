#!/usr/bin/env python3
"""Prints the passes of `minigcn --list-passes`, without the groups. With --optional, only the optional ones."""
import subprocess
import sys

lines = subprocess.run(["minigcn", "--list-passes"], check=True, capture_output=True, text=True).stdout.splitlines()
for line, following in zip(lines, lines[1:] + [""]):
    is_group = following.startswith(" ") and not line.startswith(" ")
    if not is_group and ("--optional" not in sys.argv or line.endswith(" Optional.")):
        print(line.split()[0])
