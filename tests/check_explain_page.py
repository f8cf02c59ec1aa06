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
NAME = '</script><b>&lt;\\N"<!--<img src=x>'
QUOTED = '"' + NAME.replace("\\", "\\5C").replace('"', "\\22") + '"'
# Each page's source, options and environment.
PAGES = {
    "return": (f"define amdgpu_ps i32 @{QUOTED}(float inreg %x) {{\n{QUOTED}:\n  %y = fadd float %x, %x ; </script>\n"
               "  %z = bitcast float %y to i32\n  ret i32 %z\n}\n", [], None),
    "loop": ((ROOT / "examples/06-divergent-loop.ll").read_text(), [], None),
    "spills": ((ROOT / "docs/course/pressure.ll").read_text(), ["-max-vgprs=8"], {"PATH": "/absent"}),
}
# One browser opens them all, since starting it is most of the cost.
FRAMES = """<script>const reports = {};
onmessage = event => document.title = encodeURIComponent(JSON.stringify(Object.assign(reports, event.data)));
</script>""" + "".join(f'<iframe src="{name}.html" width="1366" height="768"></iframe>' for name in PAGES)


def explore(folder):
    for name, (source, options, environment) in PAGES.items():
        page = Path(folder, f"{name}.html")
        subprocess.run([MINIGCN, f"--explain={page}", *options], input=source, text=True, check=True, env=environment)
        with page.open("a") as out:
            out.write(f"<script>{(ROOT / 'tests/click_through.js').read_text()}</script>")
    Path(folder, "frames.html").write_text(FRAMES)
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    return subprocess.run([CHROMIUM, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", *as_root,
                           "--disable-background-networking", "--disable-component-update", "--disable-sync",
                           f"--user-data-dir={folder}/profile", "--enable-logging=stderr", "--virtual-time-budget=2000",
                           "--dump-dom", Path(folder, "frames.html").as_uri()],
                          capture_output=True, text=True, timeout=300, check=True)


def reason_for(stage, opcode):
    return next(reason for line, reason in stage["reasons"].items() if opcode in line)


class ExplainPage(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as folder:
            cls.browser = explore(folder)
        cls.reports = json.loads(unquote(re.search(r"<title>(.*)</title>", cls.browser.stdout)[1]))

    def test_no_page_has_a_console_error(self):
        self.assertEqual([line for line in self.browser.stderr.splitlines() if ":CONSOLE" in line], [])
        self.assertEqual([report["errors"] for report in self.reports.values()], [[]] * len(PAGES))

    def test_an_sgpr_return_explains_its_readfirstlane_and_names_stay_text(self):
        report = self.reports["return.html"]
        stages = report["stages"]
        for stage in ["dag-build", "dag-combine", "dag-legalize", "dag-select"]:
            self.assertGreater(stages[stage]["nodes"], 2)
            self.assertGreater(stages[stage]["chains"], 0)
            self.assertGreater(stages[stage]["linked"], 0)
        self.assertIn("SGPR", reason_for(stages["assembly"], "v_readfirstlane_b32"))
        self.assertGreater(stages["connect-blocks"]["spelledOut"], 0)
        self.assertGreater(stages["regalloc"]["marks"], 0)
        self.assertEqual(report["functions"], [NAME])
        self.assertIn(NAME, stages["control flow"]["text"])
        self.assertEqual(report["injected"], 0)

    def test_a_divergent_loop_gains_routing_blocks(self):
        stages = self.reports["loop.html"]["stages"]
        self.assertGreater(stages["linearized flow"]["nodes"], stages["control flow"]["nodes"])
        self.assertIn("routing", stages["linearized flow"]["text"])

    def test_a_spilling_kernel_charts_its_spills_even_without_graphviz(self):
        stages = self.reports["spills.html"]["stages"]
        self.assertGreater(stages["live intervals"]["spills"], 0)
        self.assertTrue(reason_for(stages["regalloc"], "SCRATCH_STORE"))
        self.assertTrue(reason_for(stages["waits"], "S_WAITCNT"))
        self.assertEqual(stages["dag-build"]["nodes"], 0)
        self.assertIn("install Graphviz", stages["dag-build"]["text"])
        self.assertGreater(stages["dag-build"]["lines"], 10)


unittest.main()
