/* The rules that rules/shader.def names, and what the rest of the interpreter asks about a shader's lanes. */
#pragma once

#include "runtime/interpreter/machine.h"

/* ---- live_lanes.c ---- */

WaveRule run_kill, run_quad_vote, run_initial_exec;
Rule rule_is_live, rule_implicit_buffer, rule_relocated_constant;

/* Runs the step in the live lanes alone if a helper must not run it, and gives whether it did. */
bool helpers_skip(Machine *m, const Step *step);
/* Whether helper lanes may take part in the current operation across lanes, as the compiler chooses. */
bool helpers_may_join(const Machine *m);

/* ---- interpolation.c ---- */

Rule rule_interpolate_from_lds, rule_load_parameter, rule_load_direct, rule_interpolate_in_quad;
Rule rule_export_compressed, rule_export_row;

/* Whether the instruction reads that operand in the other lanes of its quad, active or not. */
bool interpolation_reads_quad(const IrValue *call, uint32_t operand);

/* Whether it gives a result to those lanes. */
static inline bool interpolation_loads_quad(const IrValue *call)
{
    return call->op == IR_INTRINSIC &&
           (call->intrinsic == IR_amdgcn_lds_param_load || call->intrinsic == IR_amdgcn_lds_direct_load);
}

/* ---- whole_wave.c ---- */

WaveRule run_set_inactive;
/* Changes the steps that must run in inactive lanes too. */
void whole_wave_prepare(Machine *m, Routine *routine);
