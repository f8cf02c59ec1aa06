/* What a memory instruction does, as its mnemonic says; shared by the files that run them. */
#pragma once

#include "runtime/simulator/wave.h"

typedef enum {
    ATOMIC_SWAP,
    ATOMIC_COMPARE_SWAP,
    ATOMIC_ADD,
    ATOMIC_ADD_HALVES,
    ATOMIC_ADD_BFLOATS,
    ATOMIC_SUBTRACT,
    ATOMIC_SUBTRACT_FROM,
    ATOMIC_SUBTRACT_TO_ZERO,
    ATOMIC_SUBTRACT_IF_ENOUGH,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_MASKED_OR,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
} AtomicOperation;

typedef struct AccessPlan {
    const struct AccessPlan *next; /* the second piece of a two-address form */
    int32_t offset;
    AccessKind kind;
    AtomicOperation atomic;
    NamedType type;
    unsigned size;     /* in bytes; of each piece in a two-address form */
    unsigned halves;   /* of its register that a value of 8 or 16 bits uses */
    unsigned channels; /* a bit for each component of a format or an image */
    bool is_narrow;    /* those components have 16 bits */
    bool is_typed;     /* their format is in the instruction, not in the descriptor */
    bool goes_to_lds;  /* a load whose data goes there, and not to a register */
    bool has_status;   /* one more result says whether the memory is resident */
    unsigned variant;  /* ImageVariant */
    /* OPERAND_NONE where absent. `second` is an atomic's value to compare. */
    Operand result, address, data, second, base, extra;
} AccessPlan;

enum { MAX_ACCESS_WORDS = 4 };

/* One lane's part of a load, store or atomic, between its registers and words of memory. */
void access_set_result(Wave *wave, const AccessPlan *plan, unsigned lane, const uint32_t *words);
void access_get_data(const Wave *wave, const AccessPlan *plan, unsigned lane, uint32_t *words);
/* Gives the old value in `words`. */
void access_atomic(Wave *wave, const AccessPlan *plan, Transfer transfer, uint32_t *words);

/* A scalar load drops the bits below this from each part of its address, before it adds them. */
static inline unsigned access_scalar_alignment(const AccessPlan *plan)
{
    return MIN(plan->size, 4);
}

void access_check_low_bits(Wave *wave, uint64_t sum_of_low_bits);
/* Widens what a scalar load of 8 or 16 bits has put in its register. */
void access_extend_scalar(Wave *wave, const AccessPlan *plan);
/* Whether it takes the path of samples. */
bool access_is_sample(const Step *step);

/* The instructions that take plain addresses (addresses.c). */
Execute access_plain, access_transposed, access_scalar, access_counter;
/* lds_transposes.c */
Execute access_transposed_lds;
/* The instructions that go through a descriptor (descriptors.c). */
Execute access_scalar_buffer, access_buffer, access_formatted_buffer, access_image;
/* False if the simulator lacks the instruction. */
bool access_plan_image(const Instruction *instruction, AccessPlan *plan);
