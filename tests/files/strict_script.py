"""A lit format that runs a file's RUN lines as one bash script, in which no failure passes unseen.

lit's own joins the lines with &&, which turns off `set -e` inside them. A loop would then show only its last trip.
"""
import re
import shutil
import subprocess
from pathlib import Path

import lit.formats
from lit import Test, TestRunner

# `set -e` overlooks the left side of &&, so the end of each line and of each loop's body checks the status.
CHECK = "test $? = 0"


class StrictScript(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        lines = TestRunner.parseIntegratedTestScript(test)
        if isinstance(lines, Test.Result):
            return lines
        parent, base = TestRunner.getTempPaths(test)
        substitutions = TestRunner.getDefaultSubstitutions(test, parent, base)
        features = dict.fromkeys(test.config.available_features, True)
        script = ""
        for line in TestRunner.applySubstitutions(lines, substitutions, features):
            command = re.sub(r"^%dbg\(.*?\)", "", line)
            script += re.sub(r";\s*done\b", f"; {CHECK}; done", command) + f"\n{CHECK}\n"
        folder = Path(base + ".tmp")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        run = subprocess.run(["bash", "-e", "-x", "-o", "pipefail", "-c", script], cwd=folder, text=True,
                             errors="replace", env=test.config.environment, stdin=subprocess.DEVNULL,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return Test.Result(Test.FAIL if run.returncode else Test.PASS, run.stdout)
