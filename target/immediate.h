/* The spelling of the 16-bit immediates of scalar instructions: wait counts, delays, messages and the rest.
 */
#pragma once

#include "target/counters.h"

/* The fields of s_waitcnt_depctr. They count results within the ALUs, and are none of the Counters. */
enum { DEPENDENCY_FIELD_COUNT = 7 };
extern const CounterField dependency_fields[DEPENDENCY_FIELD_COUNT];

/* The values of s_delay_alu's fields. */
typedef char DelayName[20];
enum { DELAY_CAUSE_COUNT = 12, DELAY_SKIP_COUNT = 6 };
extern const DelayName delay_causes[DELAY_CAUSE_COUNT];
extern const DelayName delay_skips[DELAY_SKIP_COUNT];

void immediate_print(Text *out, const Target *target, Opcode opcode, uint16_t value);
