/* The hazard of FEATURE_SGPR_READ_HAZARD, which is too long-lived for the windows of hazards.c. */
#pragma once

#include "mir/mir.h"

/* Immediates of s_waitcnt_depctr. Each waits for one kind of result; `&` combines them. */
enum {
    WAIT_FOR_NO_RESULT = 0xff9f,
    WAIT_FOR_VALU_VGPRS = 0x0f9f,
    WAIT_FOR_VALU_SGPRS = 0xf19f,
    WAIT_FOR_VALU_VCC = 0xff9d,
    WAIT_FOR_SALU_SGPRS = 0xff9e,
};

void emit_guard_sgpr_reads(Context *c, MirFunction *function);
