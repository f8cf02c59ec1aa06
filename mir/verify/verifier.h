/* What the parts of the machine verifier share. Each relies on what those before it have checked. */
#pragma once

#include "mir/verify.h"

typedef struct {
    Context *context;
    const MirFunction *function;
    DiagnosticKind kind;
    uint32_t block;
    const MirInstruction *instruction; /* NULL while the block itself is checked */
} Verifier;

/* Blames the current instruction or block. */
__attribute__((format(printf, 2, 3))) _Noreturn void verify_fail(const Verifier *v, const char *format, ...);
/* A register operand, as MIR spells it. */
const char *verify_name(const Verifier *v, const Operand *operand);
/* Whether the register has a value throughout the function, as exec and the stack pointer do. */
bool verify_is_always_set(const MirFunction *function, Register reg);

void verify_instruction(const Verifier *v);
void verify_control_flow(Verifier *v);
void verify_definitions(Verifier *v);
void verify_liveness(Verifier *v);
