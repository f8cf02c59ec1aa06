/* The instructions that read a pixel shader's parameters. */
#pragma once

#include "runtime/simulator/wave.h"

/* Sets `execute` if the instruction is one of them. */
void interpolation_prepare(Wave *wave, Step *step);

/* Whether it is lds_param_load or lds_direct_load, whose results expcnt counts. */
static inline bool interpolation_is_direct_load(const Step *step)
{
    return step->format == FORMAT_DS && step->counters == 1 << COUNTER_EXP;
}

/* Faults if a direct load could overwrite a VGPR that an earlier instruction has yet to read or write. */
void interpolation_check_direct_load(Wave *wave, const Step *step);
