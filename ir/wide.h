/* Wide integers: those of more than 128 bits. No host integer holds one, so it counts as one scalar for each
 * of its 32-bit words, from the lowest. An i136 is five scalars, of which the last has 8 bits.
 *
 * So what only moves values, such as a phi, a call or an extractvalue, needs nothing new for them. */
#pragma once

#include "ir/ir.h"

static inline bool ir_is_literal(const IrValue *value)
{
    return value->op == IR_CONSTANT || value->op == IR_WIDE_CONSTANT;
}

/* Word `index` of a literal integer, from the lowest. */
static inline uint32_t ir_literal_word(const IrValue *literal, uint64_t index)
{
    if (literal->op == IR_WIDE_CONSTANT)
        return literal->words[index];
    return index < 4 ? (uint32_t)(literal->bits >> 32 * index) : 0;
}

/* Whether its result or one of its operands is a wide integer, or a vector of them. */
static inline bool ir_involves_wide(const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i]->type->is_wide)
            return true;
    return value->type->is_wide;
}

/* The same, or a call of an intrinsic such as llvm.frexp that gives one in a struct. */
static inline bool ir_computes_wide(const IrValue *value)
{
    if (value->op == IR_INTRINSIC && value->type->kind == IR_TYPE_STRUCT)
        for (uint32_t i = 0; i < value->type->count; i++)
            if (value->type->fields[i]->is_wide)
                return true;
    return ir_involves_wide(value);
}

/* Whether the intrinsic treats each word of its value alike, so that it needs nothing new for a wide one. */
static inline bool ir_only_moves_words(IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IR_amdgcn_readfirstlane:
    case IR_amdgcn_readlane:
    case IR_amdgcn_writelane:
    case IR_amdgcn_update_dpp:
    case IR_amdgcn_mov_dpp:
    case IR_amdgcn_mov_dpp8:
    case IR_amdgcn_permlane16:
    case IR_amdgcn_permlanex16:
    case IR_amdgcn_permlane64:
    case IR_amdgcn_wqm:
    case IR_amdgcn_softwqm:
    case IR_amdgcn_strict_wqm:
    case IR_amdgcn_wwm:
    case IR_amdgcn_strict_wwm:
    case IR_amdgcn_set_inactive: return true;
    default: return false;
    }
}

/* A literal integer of any width. It cuts the words to that width, and keeps them. */
IrValue *ir_constant_from_words(Arena *arena, const IrType *type, uint32_t *words);
