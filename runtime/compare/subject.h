/* A module under test: its IR, ready to be interpreted, and its machine code, ready to be simulated.
 *
 *     const IrModule *module = frontend_parse(c, source);
 *     ir_verify(c, module);
 *     Target target = subject_target(c, module, STRING("gfx1100"), STRING(""));
 *     Subject *subject = subject_new(c, module, &target, object);
 *
 * Everything lives in the context's module arena, and failures unwind through its diagnostic. */
#pragma once

#include "object/reader.h"
#include "runtime/compare/steer.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/simulator/simulator.h"

typedef struct {
    Context *context;
    const IrModule *module;
    Target target;
    Program *program;    /* NULL if there is no machine code */
    uint64_t *addresses; /* of the module's variables, by index */
    Interpreter *interpreter;
    const ObjectFile *object_file;             /* NULL likewise */
    const IrFunction **by_name;                /* the module's functions, sorted */
    ARRAY(const IrFunction *) runtime_kernels; /* those that the runtime itself launches */
    bool has_hidden_variables;                 /* the object has no symbol for some */
    Reach *reach;                              /* see subject_reach */
    Coverage coverage;                         /* of all invented trials so far */
    Steering steering;
    IndexArray *lds_candidates; /* by variable; see lent_lds.c */

    /* The caller may change these between runs. */
    InterpreterOptions interpreting;
    bool doubts_hangs;     /* code that outruns its step limit is not comparable, rather than at fault */
    void *native;          /* a library that subject_use_native has opened, or NULL */
    Simulation simulation; /* its trace and statistics, and whether it is pedantic */
} Subject;

/* Whether the word occurs anywhere in an attribute's text. */
bool subject_mentions(String text, const char *word);

/* The target that minigcn compiles the module for, given -mcpu and -mattr, either of which may be empty. */
Target subject_target(Context *c, const IrModule *module, String cpu, String attributes);

/* The module must be verified, and no pass may have changed it. `object` is from any compiler and must
 * outlast the subject; its `bytes` are NULL if the module is only to be interpreted. */
Subject *subject_new(Context *c, const IrModule *module, const Target *target, String object);

/* NULL unless the module defines it. */
const IrFunction *subject_find_function(const Subject *subject, String name);
/* The same, but it need only be declared. */
const IrFunction *subject_find_declaration(const Subject *subject, String name);

/* Lasts until the next call for another function. */
const Reach *subject_reach(const Subject *subject, const IrFunction *function);

/* ---- Trials. One lives in its arena, together with its outcomes. ---- */

/* All lanes are active, the launch is one wave, memory is closed and empty, and every argument is zero. */
Trial *trial_new(const Subject *subject, Arena *arena, const IrFunction *function);
/* Makes a pointer argument point to a new buffer, which is a copy of `bytes` and prints as `element`s. */
void trial_add_buffer(Trial *trial, uint32_t index, ScalarKind element, const void *bytes, uint64_t size);
/* Where in Memory a pointer leads, for that work-item. */
uint64_t trial_address(AddressSpace space, uint64_t pointer, unsigned item);
/* The same for an argument in the first active lane; 0 unless it is a pointer into Memory. */
uint64_t trial_argument_address(const Trial *trial, uint32_t index);
/* Call it once, when the inputs are set: puts the launch, a kernel's arguments and the program in memory. */
void trial_finish(const Subject *subject, Trial *trial);

/* Neither changes the trial, except that the interpreter notes there what it invents. */
Outcome subject_interpret(Subject *subject, Trial *trial);
Outcome subject_simulate(Subject *subject, const Trial *trial, uint64_t step_limit);
