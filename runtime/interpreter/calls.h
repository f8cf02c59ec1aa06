/* Calls through pointers and with variable arguments, and the dynamic stack. */
#pragma once

#include "runtime/interpreter/machine.h"

/* What some of the active lanes call. */
typedef struct {
    const IrFunction *function; /* the module's own; NULL for code that it knows nothing of */
    uint64_t address;           /* of such code */
    uint64_t lanes;
} ChosenCallee;

/* callees.c */
void callees_list(Interpreter *interpreter, const uint64_t *addresses);
Scalar function_pointer(const Machine *m, const IrFunction *function);
/* Whether the call goes straight to a function that the module only declares, with nothing to choose. */
bool is_plain_outside_call(const IrValue *call);
/* If other lanes call something else, the step runs again for them when these are back. */
ChosenCallee choose_callee(Machine *m, const Step *step);
void call_outside(Machine *m, const Step *step, ChosenCallee callee);

/* constructors.c */
void constructors_list(Interpreter *interpreter);
void constructors_run(Machine *m, IrKernelKind phase);

/* variadic.c */
/* Copies the call's variable arguments into a new object of `frame`, and gives a flat pointer to that. */
Scalar pack_variable_arguments(Machine *m, const Step *step, Frame *frame, uint64_t lanes);
Rule rule_start_arguments, rule_copy_arguments, rule_end_arguments, rule_next_argument;

/* stack.c */
/* Frees the object that the frame has allocated last. */
void frame_free_last(Machine *m, Frame *frame);
WaveRule run_dynamic_alloca;
Rule rule_save_stack, rule_restore_stack, rule_return_address;
