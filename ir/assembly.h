/* Inline assembly. A call of it is an IR_INTRINSIC whose `assembly` is one of these.
 *
 *     %r = call i32 asm "v_add_f32 $0, $1, $2", "=v,v,s,~{vcc}"(i32 %a, i32 %b)
 *
 * Each *constraint* says where one operand of the text must be. The outputs come first, and are the call's
 * result, or its members if there are several. The inputs are the arguments. A *clobber* is a register that
 * the text changes on the side. */
#pragma once

#include "ir/ir.h"
#include "support/located_text.h"

typedef enum { IR_OUTPUT, IR_INPUT, IR_CLOBBER } IrConstraintRole;
typedef enum { IR_IN_NO_REGISTER, IR_IN_SGPRS, IR_IN_VGPRS, IR_IN_ACCUMULATORS } IrRegisterKind;

/* The kinds of constant that an input may be, by their letters. */
typedef enum {
    IR_ANY_CONSTANT = 1 << 0,     /* i: an integer or an address */
    IR_ANY_INTEGER = 1 << 1,      /* n */
    IR_INLINE_INTEGER = 1 << 2,   /* I: -16 to 64 */
    IR_SIGNED_16 = 1 << 3,        /* J */
    IR_INLINE_CONSTANT = 1 << 4,  /* A: an integer or a float that needs no literal */
    IR_SIGNED_32 = 1 << 5,        /* B */
    IR_UNSIGNED_32 = 1 << 6,      /* C, which also takes what I does */
    IR_TWO_INLINE_WORDS = 1 << 7, /* DA */
    IR_TWO_WORDS = 1 << 8,        /* DB */
} IrConstantKind;

enum { IR_NOT_TIED = -1, IR_MOST_CONSTRAINTS = 1024 };

typedef struct {
    IrConstraintRole role;
    IrRegisterKind registers;
    String name;        /* of the register that it must be, as in {v3}; empty if any of the kind will do */
    unsigned constants; /* IrConstantKinds */
    int tie;       /* an input that starts in an output's register and that output name each other here */
    bool is_early; /* an output that may be written before all inputs are read */
    Location location;
} IrConstraint;

struct IrAssembly {
    LocatedText text;
    LocatedText constraint_text;
    ARRAY(IrConstraint) constraints;
    uint32_t output_count;
    uint32_t input_count;
    bool has_side_effects;
    bool clobbers_memory;
    bool may_change_mode; /* the float mode, for which there is no clobber */
};

/* Fails if the constraints are malformed, or ask for what minigcn lacks. */
IrAssembly *ir_new_assembly(Context *c, Arena *arena, LocatedText text, LocatedText constraints,
                            bool has_side_effects);
/* Makes an IR_INTRINSIC a call of it. */
void ir_set_assembly(IrValue *call, const IrAssembly *assembly);
/* Fails unless the call's types fit its constraints. */
void ir_verify_assembly(Context *c, const IrValue *call);
/* As in: asm sideeffect "s_nop 0", "" */
void ir_print_assembly(Text *out, const IrAssembly *assembly);

static inline bool ir_is_assembly(const IrValue *value)
{
    return value->op == IR_INTRINSIC &&
           (value->intrinsic == IR_asm || value->intrinsic == IR_asm_with_memory);
}

/* Whether the lanes may get different results. An SGPR has one value, whatever it was computed from. */
static inline bool ir_assembly_diverges(const IrAssembly *assembly)
{
    for (uint32_t i = 0; i < assembly->output_count; i++)
        if (assembly->constraints.items[i].registers != IR_IN_SGPRS)
            return true;
    return false;
}

/* Whether a statement's outputs are computed in inactive lanes too, if whole-wave mode wants them there. Mesa
 * has empty statements in the middle of its scans. One that clobbers memory runs as a store does. */
static inline bool ir_assembly_only_computes(const IrValue *value)
{
    return ir_is_assembly(value) && !value->assembly->clobbers_memory;
}

/* The type of an output or an input, by the number of its constraint. */
static inline const IrType *ir_assembly_type(const IrValue *call, uint32_t index)
{
    uint32_t output_count = call->assembly->output_count;
    if (index >= output_count)
        return call->operands[index - output_count]->type;
    return output_count == 1 ? call->type : call->type->fields[index];
}
