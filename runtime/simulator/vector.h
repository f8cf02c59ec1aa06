/* A vector ALU instruction made ready to run. A dual issue is two parts, and so is a packed instruction, one
 * for each half. */
#pragma once

#include "runtime/simulator/lanes.h"

/* What is put beside a byte or half. The order is that of SDWA's dst_unused. */
typedef enum { FILL_ZEROS, FILL_SIGN, FILL_NOTHING } Fill;

typedef struct {
    Operand operand;
    uint8_t type; /* LaneType; 0 if there is no such operand */
    /* The field that SDWA selects, or that a 16-bit result goes to; no bits mean the whole register. */
    uint8_t shift, bits, fill;
} Port;

typedef struct {
    LaneOperation operation;
    Port sources[MAX_SOURCES], result;
    Operand flag_result;
    uint32_t modifiers;
    const Instruction *instruction;
} Part;

typedef struct VectorPlan {
    bool routes;            /* DPP */
    unsigned routed_source; /* the one that it takes from another lane */
    unsigned part_count;
    Part parts[];
} VectorPlan;

static inline unsigned type_bits(LaneType type)
{
    if (type == AS_HALF || type == AS_UNSIGNED16 || type == AS_SIGNED16)
        return 16;
    return type == AS_QUAD || type == AS_DOUBLE ? 64 : 32;
}

static inline bool is_float(LaneType type)
{
    return type == AS_HALF || type == AS_FLOAT || type == AS_DOUBLE;
}

/* False if the simulator lacks the instruction. */
bool vector_plan_part(const Wave *wave, const Instruction *instruction, Part *part);
Execute vector_execute;
/* For a part whose sources are all scalar. Gives its flags, and writes no register. */
u32 vector_compute_uniform(Wave *wave, const Part *part, Lanes *result);

/* rounding.c, for a mode with any of these bits. The first calls the part's lane function. */
enum { UNUSUAL_ROUNDING = MODE_ROUNDING | MODE_CLAMPS_HALVES };
void rounding_compute(const Wave *wave, const Part *part, Lanes *result, const Sources *sources);
void rounding_to_halves(const Wave *wave, const Part *part, Lanes *result);
