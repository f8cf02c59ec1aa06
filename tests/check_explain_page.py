"""Opens explain pages in headless Chromium and clicks through them.  Usage: check_explain_page.py MINIGCN CHROMIUM"""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote

MINIGCN, CHROMIUM = sys.argv.pop(1), sys.argv.pop(1)
ROOT = Path(__file__).resolve().parent.parent
LOWERING = ROOT / "tests/corpus/lowering"


def explore(source, *options, environment=None):
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        subprocess.run([MINIGCN, f"--explain={page}", *options], input=source, text=True, check=True, env=environment)
        with page.open("a") as out:
            out.write(f"<script>{(ROOT / 'tests/click_through.js').read_text()}</script>")
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        done = subprocess.run([CHROMIUM, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", *as_root,
                               "--disable-background-networking", "--disable-component-update", "--disable-sync",
                               f"--user-data-dir={folder}/profile", "--window-size=1366,768", "--enable-logging=stderr",
                               "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=120)
    console = [line for line in done.stderr.splitlines() if ":CONSOLE" in line]
    assert not console, console
    found = re.search(r"<body>REPORT(.*)#", done.stdout)
    assert found, done.stderr
    report = json.loads(unquote(found[1]))
    assert not report["errors"], report["errors"]
    return report


def reason_for(stage, opcode):
    return next(reason for line, reason in stage["reasons"].items() if opcode in line)


class ExplainPage(unittest.TestCase):
    def test_an_sgpr_return_explains_its_readfirstlane_and_names_stay_text(self):
        name = '</script><b>&lt;\\N"<!--<img src=x>'
        quoted = '"' + name.replace("\\", "\\5C").replace('"', "\\22") + '"'
        report = explore(f"define amdgpu_ps i32 @{quoted}(float inreg %x) {{\n{quoted}:\n  %y = fadd float %x, %x ; </script>\n"
                         "  %z = bitcast float %y to i32\n  ret i32 %z\n}\n")
        stages = report["stages"]
        for stage in ["dag-build", "dag-combine", "dag-legalize", "dag-select"]:
            self.assertGreater(stages[stage]["nodes"], 2)
            self.assertGreater(stages[stage]["chains"], 0)
            self.assertGreater(stages[stage]["linked"], 0)
        self.assertIn("SGPR", reason_for(stages["assembly"], "v_readfirstlane_b32"))
        self.assertGreater(stages["regalloc"]["marks"], 0)
        self.assertEqual(report["functions"], [name])
        self.assertIn(name, stages["control flow"]["text"])
        self.assertEqual(report["injected"], 0)

    def test_a_divergent_loop_gains_routing_blocks(self):
        stages = explore((LOWERING / "uniform-counter-read-after-divergent-loop.ll").read_text())["stages"]
        self.assertGreater(stages["linearized flow"]["nodes"], stages["control flow"]["nodes"])
        self.assertIn("routing", stages["linearized flow"]["text"])

    def test_a_spilling_kernel_charts_its_spills_even_without_graphviz(self):
        stages = explore((ROOT / "docs/course/pressure.ll").read_text(), "-max-vgprs=8", environment={"PATH": "/absent"})["stages"]
        self.assertGreater(stages["live intervals"]["spills"], 0)
        self.assertTrue(reason_for(stages["regalloc"], "SCRATCH_STORE"))
        self.assertTrue(reason_for(stages["waits"], "S_WAITCNT"))
        self.assertEqual(stages["dag-build"]["nodes"], 0)
        self.assertIn("install Graphviz", stages["dag-build"]["text"])
        self.assertGreater(stages["dag-build"]["lines"], 10)


unittest.main()
