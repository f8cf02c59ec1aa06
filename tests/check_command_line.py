"""What only the minigcn program does: files, streams and exit statuses.  Usage: check_command_line.py MINIGCN"""
import os
import resource
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MINIGCN = str(Path(sys.argv.pop(1)).resolve())
GOOD = "define amdgpu_ps float @f(float %x) {\n  %y = fadd float %x, 1.0\n  ret float %y\n}\n"


def minigcn(*arguments, source=GOOD, **settings):
    settings.setdefault("stdout", subprocess.PIPE)
    return subprocess.run([MINIGCN, *arguments], input=source, stderr=subprocess.PIPE, text=True, **settings)


class CommandLine(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        Path("in.ll").write_text(GOOD)

    def assert_fails(self, done, status, message):
        self.assertIn(message, done.stderr)
        self.assertEqual(done.returncode, status)

    def test_files_and_streams_give_the_same_code(self):
        expected = minigcn("in.ll", source="").stdout
        self.assertIn("v_add_f32", expected)
        self.assertEqual(minigcn().stdout, expected)
        self.assertEqual(minigcn("-", "-o", "-").stdout, expected)
        self.assertEqual(minigcn("in.ll", "-o", "out.s").stdout, "")
        self.assertEqual(Path("out.s").read_text(), expected)

    def test_an_error_has_its_line_and_a_caret_and_spares_the_output(self):
        Path("out.s").write_text("precious")
        done = minigcn("-o", "out.s", source=GOOD.replace("1.0", "%z"))
        self.assert_fails(done, 1, "<stdin>:2:23: error: invalid input: ")
        self.assertEqual(done.stderr.splitlines()[1:], ["  %y = fadd float %x, %z", " " * 22 + "^"])
        self.assertEqual(Path("out.s").read_text(), "precious")

    def test_the_input_is_never_overwritten(self):
        self.assert_fails(minigcn("in.ll", "-o", "./in.ll"), 2, "is the input")
        self.assert_fails(minigcn("--explain", "in.ll"), 2, "--explain=page.html")
        Path("source").write_text(GOOD)
        self.assert_fails(minigcn("source", "--explain", "source"), 2, "is the input")
        self.assertEqual(Path("in.ll").read_text(), GOOD)

    def test_failed_reads_and_writes_are_reported(self):
        self.assert_fails(minigcn("absent.ll"), 1, "cannot read 'absent.ll': No such file")
        self.assert_fails(minigcn("."), 1, "Is a directory")
        self.assert_fails(minigcn("-o", "absent/out.s"), 1, "cannot write 'absent/out.s'")
        self.assert_fails(minigcn("-o", "/dev/full"), 1, "No space left")
        with open("/dev/full", "w") as full:
            self.assert_fails(minigcn(stdout=full), 1, "No space left")

    @unittest.skipIf(b"__asan_init" in Path(MINIGCN).read_bytes(), "AddressSanitizer reserves terabytes")
    def test_a_cap_on_memory_refuses_only_what_does_not_fit(self):
        def capped(megabytes):
            return minigcn("many.ll", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, [megabytes << 20] * 2))

        Path("many.ll").write_text("".join(GOOD.replace("@f", f"@f{i}") for i in range(20000)))
        self.assertEqual(capped(128).stdout.count("v_add_f32"), 20000)
        self.assert_fails(capped(16), 1, "out of memory")

    def test_wrong_usage_and_internal_errors_have_their_own_statuses(self):
        self.assert_fails(minigcn("--frobnicate"), 2, "--help")
        self.assert_fails(minigcn("in.ll", "in.ll"), 2, "only one input")
        returns_bits = "define amdgpu_ps i32 @f(i32 %x) {\n  ret i32 %x\n}\n"
        self.assert_fails(minigcn("-verify-machineinstrs", "--plant=return-without-readfirstlane", source=returns_bits),
                          70, "internal error")

    def test_questions_are_answered_without_reading_input(self):
        for option, answer in [("--help", "-stop-after"), ("--version", "minigcn 0."), ("-mcpu=help", "gfx1100"),
                               ("--list-passes", "postrapseudos"), ("--plant=list", "missing-wait")]:
            done = minigcn(option, "absent.ll")
            self.assertEqual(done.returncode, 0)
            self.assertIn(answer, done.stdout)

    def test_an_object_lifts_to_mir_that_encodes_to_the_same_code(self):
        minigcn("-filetype=obj", "-o", "first.o")
        self.assert_fails(minigcn("first.o"), 1, "--disassemble")
        minigcn("--disassemble", "-filetype=mir", "first.o", "-o", "lifted.mir")
        minigcn("lifted.mir", "-filetype=obj", "-o", "second.o")
        listing = minigcn("--disassemble", "first.o").stdout
        self.assertIn("v_add_f32", listing)
        self.assertEqual(minigcn("--disassemble", "second.o").stdout, listing)


unittest.main()
