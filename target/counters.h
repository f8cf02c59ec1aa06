/* Wait counters. A memory instruction only starts an operation, and the wave runs on while it is
 * *outstanding*. The hardware counts such operations, and a wait instruction stalls until a count has fallen
 * to a given value. Each family says which counters it has, what each one counts, and how to wait for it. */
#pragma once

#include "support/bits.h"
#include "target/layout.h"

/* The counters of all families. The operand of SOFT_WAITCNT has a bit for each, so stored MIR fixes their
 * numbers: a new one goes last. */
typedef enum {
    COUNTER_VM,   /* vector memory */
    COUNTER_LGKM, /* LDS, the global data share, scalar (constant) memory and messages */
    COUNTER_EXP,  /* exports */
    COUNTER_VS,   /* vector stores, where they are counted apart */
    /* gfx12 splits the first two further, and calls what is left of them loadcnt and dscnt. */
    COUNTER_KM,     /* scalar memory and messages */
    COUNTER_SAMPLE, /* image samples */
    COUNTER_BVH,    /* ray tracing; we have no such instruction, but a caller may have left one outstanding */
    COUNTER_COUNT,
} Counter;

/* Sets of counters. */
enum {
    WAIT_VM = 1 << COUNTER_VM,
    WAIT_LGKM = 1 << COUNTER_LGKM,
    WAIT_EXP = 1 << COUNTER_EXP,
    WAIT_VS = 1 << COUNTER_VS,
    WAIT_KM = 1 << COUNTER_KM,
    WAIT_SAMPLE = 1 << COUNTER_SAMPLE,
    WAIT_BVH = 1 << COUNTER_BVH,

    /* Their operations have yet to write their results. */
    WAIT_FOR_RESULTS = WAIT_VM | WAIT_LGKM | WAIT_KM | WAIT_SAMPLE | WAIT_BVH,
    WAIT_FOR_SOURCES = WAIT_EXP, /* theirs have yet to read their sources */
    WAIT_FOR_REGISTERS = WAIT_FOR_RESULTS | WAIT_FOR_SOURCES,
    WAIT_FOR_MEMORY = WAIT_VM | WAIT_LGKM | WAIT_VS, /* theirs load or store */
};

static inline bool counter_is_in(Counter counter, unsigned counters)
{
    return counters >> counter & 1;
}

/* What an instruction starts. An atomic is a load if it returns the old value, and otherwise a store. */
typedef enum {
    OPERATION_NONE,
    OPERATION_MESSAGE,
    OPERATION_SCALAR_LOAD,
    OPERATION_LDS,
    OPERATION_VECTOR_LOAD, /* global memory, scratch or a buffer */
    OPERATION_VECTOR_STORE,
    OPERATION_FLAT_LOAD,
    OPERATION_FLAT_STORE,
    OPERATION_IMAGE_LOAD,
    OPERATION_IMAGE_STORE,
    OPERATION_EXPORT,
    OPERATION_DIRECT_LOAD, /* lds_param_load and lds_direct_load */
    OPERATION_COUNT,
} CountedOperation;

/* How an operation may finish, against the others on its counters. */
typedef enum {
    IN_ORDER = 0,
    OUT_OF_ORDER = 1 << 0, /* it can overtake them, or they it */
    SLOW = 1 << 1, /* even if the count falls in order, a later vector load may write its result first */
} Completion;

typedef struct {
    uint8_t counters;   /* the set that it raises */
    uint8_t completion; /* Completion */
} Counting;

/* Where a wait instruction's immediate holds the count for one counter. All ones means no wait. */
typedef struct {
    char name[16];   /* in assembly */
    uint8_t counter; /* Counter */
    Field low;
    Field high; /* if the count's bits do not lie together */
} CounterField;

enum { MAX_COUNTER_FIELDS = 3, MAX_WAIT_INSTRUCTIONS = 10 };

typedef struct {
    uint16_t opcode;
    uint8_t field_count;
    CounterField fields[MAX_COUNTER_FIELDS]; /* in the order of the assembly */
    bool is_shorthand; /* for two later rows, so it is used only to wait for both its counters */
} WaitInstruction;

typedef struct CounterTable {
    Counting operations[OPERATION_COUNT];
    Counting samples; /* if the image loads that sample have a counter of their own */
    unsigned wait_count;
    WaitInstruction waits[MAX_WAIT_INSTRUCTIONS];
} CounterTable;

/* For each counter, how many operations may stay outstanding. */
typedef struct {
    uint8_t count[8]; /* a whole word is quick to fill and to compare */
} Wait;

_Static_assert(COUNTER_COUNT <= sizeof(Wait), "a set of counters is a byte, and a Wait a word");

enum { NO_WAIT = UINT8_MAX };

static inline Wait wait_for_nothing(void)
{
    Wait wait;
    memset(&wait, NO_WAIT, sizeof wait);
    return wait;
}

static inline bool wait_is_empty(Wait wait)
{
    Wait nothing = wait_for_nothing();
    return memcmp(&wait, &nothing, sizeof wait) == 0;
}

/* Waits until nothing is outstanding on that set of counters. */
static inline Wait wait_for_zero(unsigned counters)
{
    Wait wait = wait_for_nothing();
    for (; counters; counters &= counters - 1)
        wait.count[bits_trailing_zeros(counters)] = 0;
    return wait;
}

static inline Wait wait_for_both(Wait a, Wait b)
{
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (b.count[counter] < a.count[counter])
            a.count[counter] = b.count[counter];
    return a;
}

static inline unsigned counter_field_limit(const CounterField *field)
{
    return (1U << (field->low.width + field->high.width)) - 1;
}

static inline unsigned counter_field_bits(const CounterField *field, unsigned count)
{
    return (unsigned)(field_put(field->low, count) | field_put(field->high, count));
}

/* Takes the instruction's share out of the wait, and gives the immediate for it. False if it has none. */
bool wait_take_share(const WaitInstruction *instruction, Wait *wait, unsigned *immediate);

/* The family's row for that opcode; NULL if it is no wait instruction. */
const WaitInstruction *target_find_wait(const Target *target, Opcode opcode);
/* What the instruction waits for with that immediate. */
Wait wait_of_immediate(const WaitInstruction *instruction, unsigned immediate);

CountedOperation counted_vmem_operation(const Instruction *instruction);

static inline CountedOperation counted_operation(const Instruction *instruction)
{
    Format format = instruction_format(instruction);
    if (format_is_valu(format))
        return OPERATION_NONE;
    if (format_is_vmem(format))
        return counted_vmem_operation(instruction);
    if (format == FORMAT_SMEM)
        return OPERATION_SCALAR_LOAD;
    if (format == FORMAT_DS)
        return instruction_info(instruction)->layout == LAYOUT_LDS_DIRECT ? OPERATION_DIRECT_LOAD
                                                                          : OPERATION_LDS;
    if (format == FORMAT_EXP)
        return OPERATION_EXPORT;
    Opcode opcode = instruction->opcode;
    if (opcode == M_s_sendmsg || opcode == M_s_sendmsg_rtn_b32 || opcode == M_s_sendmsg_rtn_b64)
        return OPERATION_MESSAGE;
    if (opcode == M_s_barrier_signal_isfirst || opcode == M_s_get_barrier_state) /* they await an answer */
        return OPERATION_MESSAGE;
    return OPERATION_NONE;
}

static inline Counting target_counting(const Target *target, CountedOperation operation)
{
    return target_family(target)->counters->operations[operation];
}

/* The same for an instruction that starts that operation. */
static inline Counting instruction_counting(const Target *target, const Instruction *instruction,
                                            CountedOperation operation)
{
    const CounterTable *table = target_family(target)->counters;
    if (operation == OPERATION_IMAGE_LOAD && table->samples.counters && instruction_samples(instruction))
        return table->samples;
    return table->operations[operation];
}

/* The set of counters that the instruction raises. */
static inline unsigned counters_raised(const Target *target, const Instruction *instruction)
{
    CountedOperation operation = counted_operation(instruction);
    if (operation == OPERATION_NONE)
        return 0;
    return instruction_counting(target, instruction, operation).counters;
}
