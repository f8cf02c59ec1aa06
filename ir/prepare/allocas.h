/* What the two halves of alloca promotion share: alloca_uses.c finds how each alloca is used, and allocas.c
 * rewrites those uses. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/prepare/prepare.h"

/* The bytes of an alloca from one cut to the next. */
typedef struct {
    IrValue *variable;
    const IrType *type; /* of an access that covers it exactly */
    bool is_cut;
} Piece;

/* An alloca, and what is known of its accesses. */
typedef struct {
    IrValue *alloca;
    uint64_t size;
    const IrType *type; /* of its first access */
    uint64_t offset;    /* likewise */
    bool escapes;       /* it must stay in memory */
    bool is_mixed;      /* its accesses differ */
    bool is_compound;   /* one of them is not a scalar at a constant offset */
    bool is_packed;     /* one of them is a vector whose elements are not whole bytes */
    Piece *pieces;      /* by the offset of their first byte */
} Slot;

/* slot + offset + index * stride */
typedef struct {
    Slot *slot;
    IrValue *index;
    uint64_t offset;
    uint64_t stride;
} Address;

typedef struct {
    Context *c;
    IrFunction *function;
    IrModule *module;
    Address *addresses; /* by value */
    ARRAY(Slot *) slots;
    IrValueArray accesses;
    IrValueArray variables;
    IrValue *place; /* the access that is being rewritten */
} Splitter;

static inline Address address_of(const Splitter *s, const IrValue *pointer)
{
    return pointer->block ? s->addresses[pointer->id] : (Address){0};
}

/* Starts a round: fills in `addresses`, `slots` and `accesses`. */
void alloca_find_accesses(Splitter *s, const IrDominators *tree);
bool alloca_holds(const Slot *slot, uint64_t offset, Uint128 size);
/* The lowest offset that an address with a variable index can have. */
uint64_t alloca_first_choice(Address address);
/* What a copy moves next: the scalar that the alloca has there if it can carry every bit, or else a byte. */
const IrType *alloca_choose_chunk(const Splitter *s, const IrType *type, uint64_t offset, uint64_t left);
