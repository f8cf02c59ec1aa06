; The options that walk the pass table.
;
; A group means all its passes, under either of its names.
; RUN: minigcn -disable-pass=machine-scheduler -print-after-all -filetype=null %s 2>&1 | FileCheck %s --check-prefix=GROUP
; GROUP:     After hoist (early-machinelicm)
; GROUP-NOT: After {{sink-uses|list-schedule}}
; GROUP:     After regalloc
;
; RUN: not minigcn -disable-pass=hoist,waits %s 2>&1 | grep "'waits' is required"
; RUN: not minigcn -disable-pass=prepare %s 2>&1 | grep "'prepare' is required"
; RUN: status=0; minigcn -disable-pass=waits %s || status=$?; test $status = 2
; RUN: not minigcn-run -disable-pass=waits --compare %s 2>&1 | grep "'waits' is required"
; RUN: not minigcn-fuzz -disable-pass=waits 2>&1 | grep "'waits' is required"
; RUN: minigcn-run -disable-pass=fusion --trace --function f %s 1 2 3 > trace && not grep v_add3 trace && grep v_add_ trace
;
; A group is printed once, under its own name, even if its last pass does not run.
; RUN: minigcn -O0 -print-before=isel,regalloc -print-after=isel -filetype=null %s 2>&1 | FileCheck %s --check-prefix=DUMP
; DUMP:     Before isel (finalize-isel)
; DUMP:     %abc = add
; DUMP:     After isel (finalize-isel)
; DUMP:     form: ssa
; DUMP:     Before regalloc (greedy)
; DUMP:     form: ssa
; DUMP-NOT: form:
;
; Every pass is printed, timed and explained, in the table's order. Nothing comes before parsing.
; RUN: %S/inputs/list_passes.py > all
; RUN: minigcn -print-after-all -filetype=null %s 2>&1 | awk '$3 == "After" { print $4 }' | diff all -
; RUN: minigcn -print-before-all -filetype=null %s 2>&1 | awk '$3 == "Before" { print $4 }' | diff <(tail -n +2 all) -
; RUN: minigcn -time-passes -filetype=null %s 2>&1 | awk 'NR > 1 { print $3 }' | head -n -2 | diff all -
; RUN: minigcn --explain=page.html %s && grep -o '^{"name":"[a-z-]*' page.html | cut -c10- | grep -Fxf all | diff all -
;
; IR can be written after any pass before the DAG, and compiles to the same code.
; RUN: minigcn %s -o whole.s
; RUN: for pass in $(sed '/dag-build/,$d' all); do minigcn -stop-after=$pass %s | minigcn | diff whole.s - || exit 1; done
; RUN: not minigcn -stop-before=connect-blocks %s 2>&1 | grep 'the code is a DAG'
;
; The end of a group is stored under the group's name.
; RUN: minigcn -stop-after=hoist %s | grep -x 'after: isel'
; RUN: minigcn -O0 -stop-after=isel %s | grep -x 'after: isel'
; RUN: minigcn -stop-after=peephole %s | grep -x 'after: peephole'
define i32 @f(i32 %a, i32 %b, i32 %c) {
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  ret i32 %abc
}
