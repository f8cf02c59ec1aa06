/* The calling conventions, seen from outside: where each part of an argument or result lives. They are
 * spelled out here, apart from the compiler's tables, so that a mistake in either shows. */
#pragma once

#include "runtime/compare/subject.h"

/* As much of a value as one register holds. */
typedef struct {
    uint32_t leaf;
    uint8_t shift, width; /* the bits of that leaf; of a pair, `width` covers both */
    bool is_pair;         /* two 16-bit elements of a vector */
    bool starts_member;   /* the first of a scalar or vector */
    bool returns_in_vgpr; /* from a shader */
    bool is_bit;          /* an i1 on its own */
} Part;
typedef ARRAY(Part) Parts;

Parts parts_of(Arena *arena, const IrType *type);
/* The register's word. Its other bits come from `junk`, unless `attributes` ask for an extension. */
uint32_t part_word(const Part *part, const Scalar *leaves, uint32_t attributes, uint64_t junk);
/* Adds the word's bits to the leaves. False if it is not extended as `attributes` promise. */
bool part_take(const Part *part, uint32_t word, uint32_t attributes, Scalar *leaves);

typedef enum { PASSED_IN_SGPR = 1, PASSED_IN_VGPR, PASSED_ON_STACK } PassedIn;

typedef struct {
    PassedIn kind;
    uint32_t number; /* of the register, or the offset on the stack */
    uint32_t parameter;
    Part part; /* of no width for byval data, which is copied to the stack whole */
} Assignment;

typedef struct {
    const IrFunction *function;
    Arena *arena;
    ARRAY(Assignment) arguments;
    Parts result;
    bool result_in_memory; /* through a private pointer in v0 */
    uint32_t next_sgpr, next_vgpr, stack_size;
    uint32_t pixel_slot, pixel_slots_present;
} Signature;

/* Of any function but a kernel. */
Signature signature_of(const Subject *subject, Arena *arena, const IrFunction *function);
/* False if the convention has no room for the arguments or the results. */
bool signature_fits(const Signature *s);

/* amdgpu_gfx passes a byval argument as a pointer, and the default convention as its bytes. */
static inline bool signature_copies_to_stack(const IrFunction *function, const IrParameter *parameter)
{
    return parameter->attributes & IR_BYVAL && function->convention != CONVENTION_GFX &&
           !convention_is_shader(function->convention);
}
