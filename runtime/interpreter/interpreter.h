/* The IR interpreter: the reference that compiled code is compared with. It runs a module as it was parsed,
 * and shares no code with the compiler's passes. */
#pragma once

#include "runtime/interpreter/coverage.h"
#include "runtime/model/trial.h"
#include "target/target.h"

typedef struct Interpreter Interpreter;

typedef struct {
    uint64_t step_limit; /* in instructions a wave, summed over the waves */
    uint64_t cost_limit; /* on the outcome's cost; 0 for none */

    /* If set, runs one lane's call of a function that the module only declares. `memory` holds the buffers
     * that its arguments point into. Gives NULL, or why it cannot. If it is not set and memory is open, such
     * a call is an event. */
    const char *(*call_external)(void *state, const IrFunction *callee, const Scalar *arguments,
                                 Memory *memory, Scalar *result);
    void *external_state;

    Coverage *coverage;    /* if set, is filled in; coverage_begin_function must have been called */
    bool seeks_boundaries; /* and then whether it wants those goals too */
} InterpreterOptions;

/* The module must be verified. `addresses` has, by index, each variable's place in global memory; those of
 * LDS variables are not read. The functions' addresses follow. The interpreter lives in the context's module
 * arena. */
Interpreter *interpreter_new(Context *c, const IrModule *module, const Target *target,
                             const uint64_t *addresses);

/* A run that reaches an intrinsic which it lacks ends as unsupported. */
bool interpreter_has_intrinsic(IrIntrinsic intrinsic);

/* The outcome lives in the arena of the trial's memory. */
Outcome interpreter_run(Interpreter *interpreter, Trial *trial, const InterpreterOptions *options);

/* What a run did to some aligned bytes of the trial's memory. */
enum { FOOTPRINT_BYTES = 16, SEVERAL_WRITERS = UINT16_MAX };
typedef struct {
    bool is_touched;
    uint8_t load_policy, store_policy; /* the bits of cache policy that every buffer intrinsic there has */
    /* For each byte, one more than the number in its group of the work-item that stored there, or 0 if none
     * did, or SEVERAL_WRITERS. NULL if nothing is touched. */
    const uint16_t *writers;
} Footprint;

Footprint interpreter_footprint(const Outcome *outcome, uint64_t address);

/* Writes a value's leaves as memory holds them, leaving padding as it is. */
void interpreter_pack(Arena *arena, const IrType *type, const Scalar *leaves, uint8_t *bytes);
void interpreter_unpack(Arena *arena, const IrType *type, const uint8_t *bytes, Scalar *leaves);
