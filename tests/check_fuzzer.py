"""Tests of minigcn-fuzz as people run it. Usage: check_fuzzer.py FOLDER_OF_THE_PROGRAMS"""
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import unittest

PROGRAMS = pathlib.Path(sys.argv.pop(1)).resolve()
MINIGCN = "minigcn -filetype=obj {in} -o {out}"


class Fuzzer(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.environment = dict(os.environ, PATH=f"{PROGRAMS}:{os.environ['PATH']}")

    def run_command(self, *command, status=0):
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def fuzz(self, *flags, status=0):
        return self.run_command("minigcn-fuzz", *flags, status=status)

    def only_finding(self, folder="findings"):
        (path,) = (self.folder / folder).iterdir()
        return path

    def reproduce(self, path, status):
        command = re.search("^; reproduce with: (.*)", path.read_text(), re.M)[1]
        return self.run_command("sh", "-c", command, status=status)

    def test_a_seed_gives_one_program_wherever_the_range_starts(self):
        alone = self.fuzz("--print", "--seed", "7")
        self.assertIn("@f(", alone)
        self.assertTrue(self.fuzz("--print", "--seed", "5", "--count", "3").endswith(alone))

    @unittest.skipUnless(shutil.which("opt-22"), "needs LLVM 22")
    def test_llvm_accepts_the_programs(self):
        for program in self.fuzz("--print", "--count", "25").split("; seed ")[1:]:
            (self.folder / "in.ll").write_text("; " + program)
            self.run_command("opt-22", "-passes=verify", "-disable-output", "in.ll")

    def test_an_ingredient_can_be_left_out(self):
        self.assertIn(" switch ", self.fuzz("--print", "--count", "50"))
        self.assertNotIn(" switch ", self.fuzz("--print", "--count", "50", "--without", "switches"))

    def test_repeated_attributes_add_up(self):
        both = self.fuzz("--print", "--count", "9", "-mattr=+wavefrontsize64", "-mattr=+cumode")
        self.assertEqual(both, self.fuzz("--print", "--count", "9", "-mattr=+wavefrontsize64,+cumode"))
        self.assertIn("mbcnt.hi", both)

    def test_processes_share_the_range(self):
        self.assertRegex(self.fuzz("--count", "31", "-j", "3"), "31 programs in .* 0 findings")
        self.assertFalse((self.folder / "findings").exists())

    def test_a_finding_is_small_and_its_command_reproduces_it(self):
        folder = "it's $(a) folder"
        report = self.fuzz("--plant=lost-carry", "--max-findings", "1", "--out", folder, status=1)
        self.assertLessEqual(int(re.search(r"(\d+) instructions", report)[1]), 15)
        path = self.only_finding(folder)
        self.assertIn("0 passed, 1 failed", self.reproduce(path, status=1))
        self.assertIn("1 passed, 0 failed", self.run_command("minigcn-run", "--cases", path))

    def test_an_earlier_finding_is_not_overwritten(self):
        for _ in range(2):
            self.fuzz("--plant=return-without-readfirstlane", "--max-findings", "1", status=1)
        self.assertEqual(len(list((self.folder / "findings").iterdir())), 2)

    def test_findings_with_one_cause_share_a_file(self):
        crash = "grep -q ' mul ' {in} && kill -SEGV $$; " + MINIGCN
        self.assertIn("3 findings with 1 cause", self.fuzz("--compiler", crash, "--max-findings", "3", status=1))
        self.assertEqual(re.findall(r"^  (?:%\w+ = )?(mul|add|br) ", self.only_finding().read_text(), re.M), ["mul"])

    def test_a_hang_is_a_finding_and_the_run_goes_on(self):
        hang = "if grep -q mbcnt {in} && mkdir once; then sleep 600; fi; " + MINIGCN
        report = self.fuzz("--compiler", hang, "--timeout", "3", "--count", "8", "--no-reduce", status=1)
        self.assertRegex(report, "1 hang\n.*7 agreed")

    def test_file_names_stay_text_in_another_compilers_command(self):
        temporary = self.folder / "a b'; touch injected; '"
        temporary.mkdir()
        self.environment["TMPDIR"] = str(temporary)
        command = "minigcn -filetype=obj '{in}' -o {out} && touch {out}.extra"
        self.assertIn("3 agreed", self.fuzz("--compiler", command, "--count", "3"))
        self.assertEqual(list(self.folder.rglob("*")), [temporary])

    def test_a_command_that_cannot_work_is_reported_at_once(self):
        self.assertIn("not found", self.fuzz("--compiler", "no-such-compiler {in} {out}", status=1))
        self.assertIn("{in} and {out}", self.fuzz("--compiler", "llc", status=2))

    def test_a_users_file_is_reduced_with_its_names(self):
        (self.folder / "mine.ll").write_bytes(
            b"\xef\xbb\xbfdefine i32 @other(i32 %x) {\r\n  ret i32 %x\r\n}\r\n"
            b"define i64 @mine(i64 inreg %a, i64 inreg %b, i64 %c) {\r\n"
            b"  %noise = xor i64 %c, 5\r\n  %sum = add i64 %a, %b\r\n"
            b"  %result = mul i64 %sum, %noise\r\n  ret i64 %result\r\n}")
        reduced = self.fuzz("--reduce", "mine.ll", "--plant=lost-carry")
        self.assertIn("%sum = add i64 %a, %b\n  ret i64 %sum", reduced)
        self.assertNotIn("@other", reduced)
        self.assertIn("nothing to reduce", self.fuzz("--reduce", "mine.ll", status=1))

    def test_bad_input_is_located_and_bad_flags_are_named(self):
        (self.folder / "bad.ll").write_text("define void @f() {\n  frobnicate\n}\n")
        self.assertIn("bad.ll:2:3: error:", self.fuzz("--reduce", "bad.ll", status=1))
        for flag in "--count=-1", "--seed=x", "--without=nonsense", "--plant=nonsense", "-mcpu=nonsense":
            self.assertIn(flag.split("=")[1], self.fuzz(flag, status=2))


unittest.main()
