#!/usr/bin/env python3
"""minigcn-run as its users meet it. Usage: check_run.py MINIGCN-RUN MINIGCN CC"""
import shlex
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RUN, COMPILER, CC = (str(Path(word).resolve()) if "/" in word else word for word in sys.argv[1:4])
EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
ADD = "define i32 @f(i32 %a, i32 %b) {\n  %r = add i32 %a, %b\n  ret i32 %r\n}\n"
SCALE = """define amdgpu_kernel void @scale(ptr addrspace(1) %x, float %k) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr float, ptr addrspace(1) %x, i32 %id
  %v = load float, ptr addrspace(1) %p
  %m = fmul fast float %v, %k
  %r = fadd fast float %m, %k
  store float %r, ptr addrspace(1) %p
  ret void
}
"""


class Run(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_on(self, text, status, *words):
        (self.folder / "in.ll").write_bytes(text.encode())
        return self.command(status, RUN, "in.ll", *words)

    def command(self, status, *words):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def compile(self, text):
        (self.folder / "other.ll").write_text(text)
        self.command(0, COMPILER, "-filetype=obj", "other.ll", "-o", "other.o")

    def test_a_buffer_in_place_of_a_value_is_called_so(self):
        for buffer in ("f32[1,2]", "f64[1]", "f32@in.ll"):
            self.assertIn("this is a buffer, but a value", self.run_on(SCALE, 2, "f32[1,2]", buffer))

    def test_results_print_by_type_and_lane(self):
        self.assertEqual(self.run_on(ADD, 0, "[1,_,3]", "-5"), "[-4,_,-2]\n")
        self.assertEqual(self.run_on(SCALE, 0, "f32[iota*3]", "0.5"), "%x = f32[0.5,1.0,1.5]\n")

    def test_buffers_come_from_files_and_go_to_them(self):
        (self.folder / "x.bin").write_bytes(struct.pack("2f", 1, 2))
        self.assertEqual(self.run_on(SCALE, 0, "f32@x.bin", "2", "--quiet", "--save", "x=y.bin"), "")
        self.assertEqual(struct.unpack("2f", (self.folder / "y.bin").read_bytes()), (4, 6))
        self.assertIn("cannot write", self.run_on(SCALE, 1, "f32@x.bin", "2", "--save", "x=no/y.bin"))

    def test_seeded_fills_repeat(self):
        first, again, other = (self.run_on(SCALE, 0, "f32[random(0,1)*8]", "1", "--seed", s) for s in "112")
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_a_finding_repeats_by_its_command_and_by_its_line(self):
        for right, wrong in [(ADD, ADD.replace("add", "sub")), (SCALE, SCALE.replace("fadd", "fsub"))]:
            self.compile(wrong)
            report = self.run_on(right, 1, "--compare", "--code", "other.o").splitlines()
            self.assertRegex(report[-1], r"in.ll:1:\d+: wrong value: .* the code gives .*, but the IR gives ")
            self.assertIn(report[-1], self.command(1, RUN, *shlex.split(report[1])[1:]))
            with_line = report[3] + "\n" + right
            self.assertIn("0 passed, 1 failed", self.run_on(with_line, 1, "--cases", "--code", "other.o"))
            self.assertIn("1 passed, 0 failed", self.run_on(with_line, 0, "--cases"))

    def test_a_stray_store_is_a_finding(self):
        body = "define void @f(ptr addrspace(1) %p) {\n  store TYPE 0, ptr addrspace(1) %p, align 1\n  ret void\n}\n"
        self.compile(body.replace("TYPE", "i16"))
        report = self.run_on(body.replace("TYPE", "i8"), 1, "--compare", "--code", "other.o")
        self.assertIn("stores nothing there", report)

    def test_a_call_that_the_ir_does_not_make_is_a_finding(self):
        guarded = ("declare void @abort()\ndefine i32 @f(i32 inreg %x) {\n  %bad = icmp ugt i32 %x, LIMIT\n"
                   "  br i1 %bad, label %stop, label %go\nstop:\n  call void @abort()\n  br label %go\n"
                   "go:\n  ret i32 %x\n}\n")
        self.compile(guarded.replace("LIMIT", "5"))
        self.assertIn("calls @abort", self.run_on(guarded.replace("LIMIT", "-2"), 1, "--compare", "--code", "other.o"))
        self.assertIn("calls abort", self.run_on(guarded.replace("LIMIT", "5"), 77, "6", "--only=simulator"))

    def run_machine_code(self, code, text, status):
        mir = "---\nname: f\nconvention: amdgpu_vs\nbody: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in code)
        (self.folder / "other.mir").write_text(mir + "...\n")
        self.command(0, COMPILER, "-filetype=obj", "other.mir", "-o", "other.o")
        return self.run_on(text, status, "--code", "other.o", "[1.0,2.0]")

    def test_a_shader_ends_exactly_if_it_has_no_results(self):
        returning = "define amdgpu_vs float @f(float %x) {\n  ret float %x\n}\n"
        ending = "define amdgpu_vs void @f(float %x) {\n  ret void\n}\n"
        self.run_machine_code(["S_NOP 0", "SI_RETURN_TO_EPILOG"], returning, 0)
        self.run_machine_code(["S_ENDPGM 0"], ending, 0)
        self.assertIn("never hands its results", self.run_machine_code(["S_ENDPGM 0"], returning, 1))
        self.assertIn("control runs out", self.run_machine_code(["S_NOP 0", "SI_RETURN_TO_EPILOG"], ending, 1))

    def test_an_export_from_a_lane_that_was_off_is_a_finding(self):
        text = ("define amdgpu_vs void @f(float %x) {\n  call void @llvm.amdgcn.exp(i32 12, i32 1, float %x, float %x, "
                "float %x, float %x, i1 false, i1 false)\n  ret void\n}\n")
        code = ["EXP 12, $vgpr0, $noreg, $noreg, $noreg", "S_ENDPGM 0"]
        self.run_machine_code(code, text, 0)
        self.assertIn("lane 2: the code adds it", self.run_machine_code(["$exec_lo = S_MOV_B32 7", *code], text, 1))

    def test_nothing_can_be_expected_after_a_trap(self):
        text = "define void @f(ptr %p) {\n  call void @llvm.trap()\n  ret void\n}\n"
        self.run_on("; CASE: [1] -> trap\n" + text, 0, "--cases")
        self.assertIn("nothing is checked", self.run_on("; CASE: [1] -> trap; at %p [2]\n" + text, 1, "--cases"))

    def test_case_lines_survive_editors(self):
        text = "\ufeff; CASE: 1, 2 -> 3\n\t;;CASE:[1, 2] ,\t2->[3,4]\n" + ADD.rstrip()
        self.assertEqual(self.run_on(text.replace("\n", "\r\n"), 0, "--cases"), "2 passed, 0 failed\n")
        self.assertIn("in.ll:1:12: error:", self.run_on("; CASE: 1, x -> 3\n" + ADD, 1, "--cases"))

    def test_what_cannot_be_compared_says_why(self):
        self.assertIn("in.ll:2:3: undefined behaviour", self.run_on(ADD.replace("add", "udiv"), 77, "1", "0"))
        self.assertIn("no CASE line", self.run_on(ADD, 77, "--cases"))
        self.assertIn("@square is external", self.command(77, RUN, EXAMPLES / "native/hypotenuse.ll",
                                                          "f32[3]", "4", "0"))
        self.assertIn("unsupported", self.run_on(ADD.replace("i32", "i65537"), 77, "--compare"))
        self.assertIn("still running", self.run_on("define void @f() {\n br label %a\na:\n br label %a\n}", 77,
                                                   "--max-steps=100"))

    def test_wrong_usage_is_explained(self):
        self.assertIn("@f(i32 %a, i32 %b) takes 2 arguments", self.run_on(ADD, 2, "1"))
        self.assertIn("<argument 2>:1:1: error:", self.run_on(ADD, 2, "1", "two"))
        self.assertIn("limit", self.run_on(SCALE, 2, "f32[0*200000000]", "1"))
        self.assertIn("gfx1100", self.run_on(ADD, 2, "-mcpu=gfx1", "1", "2"))
        self.assertIn("gfx1100", self.run_on(ADD, 2, "-mcpu=gfx1", "--only=interpreter", "1", "2"))
        self.assertIn("cannot read", self.command(1, RUN, "--compare", "absent.ll"))
        self.assertIn("in.ll: error:", self.run_on(ADD, 1, "--compare", "--code", "in.ll"))

    def test_trace_and_statistics_show_what_ran(self):
        self.assertRegex(self.run_on(ADD, 0, "1", "2", "--trace"), r"v_add_nc_u32.*v0")
        self.assertRegex(self.run_on(ADD, 0, "1", "2", "--stats"), r"1 waves, \d+ instructions(.|\n)* 1  v_add_nc_u32")

    def test_a_planted_bug_is_found(self):
        self.assertIn("missing-hazard-cure", self.command(0, RUN, "--plant=list"))
        text = ADD.replace("add i32 %a", "fadd float %e").replace("i32", "float")
        text = text.replace("{", "{\n  %e = call float @llvm.amdgcn.rcp(float %a)")
        self.run_on(text, 0, "--compare")
        self.assertIn("fault", self.run_on(text, 1, "--compare", "--plant=missing-hazard-cure"))

    def test_a_hazard_is_a_fault_even_where_the_ir_leaves_the_path_open(self):
        text = ("define float @f(float %a) {\n  %e = call float @llvm.amdgcn.rcp(float %a)\n  %s = fadd float %e, %a\n"
                "  %any = freeze i1 poison\n  br i1 %any, label %x, label %y\n"
                "x:\n  ret float %s\ny:\n  ret float %s\n}\n")
        self.run_on(text, 0, "3.0")
        self.assertIn("hazard", self.run_on(text, 1, "3.0", "--plant=missing-hazard-cure"))

    def test_a_host_library_gives_an_opinion_and_external_functions(self):
        source = (EXAMPLES / "native/hypotenuse.ll").read_text()
        self.command(0, CC, "-shared", "-fPIC", "-ffp-contract=off", EXAMPLES / "native/hypotenuse.c", "-o", "h.so",
                     "-lm")
        self.assertEqual(self.run_on(source, 0, "--native", "h.so", "f32[3,5,8]", "[4,12,15]", "[0,1,2]"),
                         "[5.0,13.0,17.0]\nthe host build agrees\n")
        self.assertIn("and so does the host build", self.run_on(source, 0, "--native", "h.so", "--compare"))
        changed = source.replace("fadd", "fmul")
        self.assertIn("the host build gives", self.run_on(changed, 1, "--native", "h.so", "--compare"))
        (self.folder / "k.c").write_text("void scale(float *x, float k) { x[0] = x[0] * k + k; x[1] = x[1] * k + k; }")
        self.command(0, CC, "-shared", "-fPIC", "k.c", "-o", "k.so")
        self.assertIn("the host build agrees", self.run_on(SCALE, 0, "--native", "k.so", "f32[1,2]", "3"))
        self.assertIn("%x+8: the host build gives", self.run_on(SCALE, 1, "--native", "k.so", "f32[1,2,3]", "3"))
        self.assertIn("cannot load", self.run_on(source, 1, "--native", "absent.so", "--compare"))


unittest.main(argv=sys.argv[:1] + sys.argv[4:])
