/* Seeded random functions in machine SSA: nested uniform and divergent branches and loops, PHIs, tuples, tied
 * and early-clobber operands, and calls. They are for checking passes, not for running. */
#pragma once

#include "mir/mir.h"

typedef struct {
    MirFunction *function;
    uint64_t seed;
    uint32_t block;
    unsigned budget, reach; /* instructions left; how far back an operand may come from */
    bool calls;
    ARRAY(Operand) values; /* those whose defs dominate the current block */
} Generator;

static inline unsigned pick(Generator *g, unsigned count)
{
    g->seed = g->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)(g->seed >> 33) % count;
}

#define PUT(g, opcode, ...)                                                                                  \
    mir_insert(&(g)->function->blocks.items[(g)->block], NULL, MIR_NEW((g)->function, opcode, __VA_ARGS__))

static inline Operand fresh(Generator *g, Bank bank, unsigned width)
{
    return mir_new_register(g->function, bank, width);
}

static inline Operand keep(Generator *g, Operand value)
{
    ARRAY_PUSH(g->function->arena, g->values, value);
    return value;
}

/* Some part of an earlier value, or a tuple of several. */
static inline Operand any(Generator *g, Bank bank, unsigned width)
{
    for (unsigned tries = 0; tries < 12 && g->values.count; tries++) {
        Operand value = g->values.items[g->values.count - 1 - pick(g, MIN(g->reach, g->values.count))];
        if (mir_bank(g->function, &value) == bank && value.width >= width)
            return operand_part(value, pick(g, value.width - width + 1), width);
    }
    Operand operands[9] = {fresh(g, bank, width)};
    if (width == 1) {
        PUT(g, bank == BANK_VGPR ? M_v_mov_b32 : M_s_mov_b32, operands[0], operand_immediate(pick(g, 4)));
        return keep(g, operands[0]);
    }
    for (unsigned i = 1; i <= width; i++)
        operands[i] = any(g, pick(g, 6) ? bank : BANK_SGPR, 1);
    mir_insert(&g->function->blocks.items[g->block], NULL,
               mir_new_instruction(g->function, M_REG_SEQUENCE, operands, width + 1));
    return keep(g, operands[0]);
}

static inline void random_call(Generator *g)
{
    Operand x = any(g, BANK_VGPR, 1), y = any(g, BANK_VGPR, 2), callee = any(g, BANK_SGPR, 2);
    Operand v0 = operand_physical(REG_VGPR0, 1), v1 = operand_physical(REG_VGPR0 + 2, 2);
    PUT(g, M_COPY, v0, x);
    PUT(g, M_COPY, v1, y);
    PUT(g, M_s_swappc_b64, operand_physical(REG_RETURN_ADDRESS, 2), callee, v0, v1,
        operand_with(v0, OPERAND_DEF))
        ->machine.control = pick(g, 4) ? CONVENTION_C : CONVENTION_GFX;
    PUT(g, M_COPY, keep(g, fresh(g, BANK_VGPR, 1)), v0);
    g->function->has_calls = true;
}

static inline void random_instruction(Generator *g)
{
    const Operand off = {.kind = OPERAND_NONE};
    unsigned mask_width = g->function->target->mask_width, width = 1 + pick(g, 4);
    Operand v = any(g, BANK_VGPR, 1), w = any(g, BANK_VGPR, 1), s = any(g, BANK_SGPR, 1), result, other;
    Bank bank = (Bank)pick(g, 2);
    switch (pick(g, 20)) {
    case 0: PUT(g, M_s_add_u32, result = fresh(g, BANK_SGPR, 1), s, operand_immediate(1)); break;
    case 1: PUT(g, M_v_readfirstlane_b32, result = fresh(g, BANK_SGPR, 1), v); break;
    case 2: PUT(g, M_v_fma_f32, result = fresh(g, BANK_VGPR, 1), s, v, w); break;
    case 3: PUT(g, M_v_fmac_f32, result = fresh(g, BANK_VGPR, 1), s, v, operand_with(w, OPERAND_TIED)); break;
    case 4: PUT(g, M_IMPLICIT_DEF, result = fresh(g, bank, width)); break;
    case 5:
        other = any(g, bank, width);
        PUT(g, M_COPY, result = fresh(g, pick(g, 4) ? bank : BANK_VGPR, width), other);
        break;
    case 6:
        other = any(g, BANK_SGPR, 2);
        PUT(g, M_s_load_b128, result = fresh(g, BANK_SGPR, 4), other, s);
        break;
    case 7:
        other = any(g, BANK_VGPR, 2);
        PUT(g, M_global_load_b128, result = fresh(g, BANK_VGPR, 4), other, off);
        break;
    case 8:
        other = any(g, BANK_VGPR, 2);
        PUT(g, M_v_mad_u64_u32, result = fresh(g, BANK_VGPR, 2), operand_physical(REG_NULL, mask_width), v, s,
            other);
        break;
    case 9:
        PUT(g, M_v_cmp_lt_u32, other = keep(g, fresh(g, BANK_SGPR, mask_width)), s, v);
        PUT(g, M_v_cndmask_b32, result = fresh(g, BANK_VGPR, 1), v, w, other);
        break;
    case 10:
        other = any(g, BANK_SGPR, mask_width);
        PUT(g, M_COPY, operand_physical(REG_VCC_LO, mask_width), other);
        PUT(g, M_v_div_fmas_f32, result = fresh(g, BANK_VGPR, 1), v, w, v);
        break;
    case 11:
        result = any(g, BANK_VGPR, 3);
        other = any(g, BANK_SGPR, 2);
        PUT(g, M_global_store_b96, v, result, other);
        return;
    case 12:
        if (g->calls)
            random_call(g);
        return;
    case 13:
        if (pick(g, 4))
            return;
        v = any(g, BANK_VGPR, 8);
        other = any(g, BANK_VGPR, 8 / mask_width);
        PUT(g, M_v_wmma_f32_16x16x16_f16, result = fresh(g, BANK_VGPR, 8 / mask_width), v, v, other);
        break;
    case 14:
        if (pick(g, 16))
            return;
        PUT(g, M_v_writelane_b32, result = fresh(g, BANK_VGPR, 1), s, operand_immediate(3),
            operand_with(v, OPERAND_TIED));
        break;
    case 15:
        PUT(g, M_s_cmp_lt_u32, s, operand_immediate(7));
        PUT(g, M_s_cselect_b32, result = fresh(g, BANK_SGPR, 1), s, operand_immediate(1));
        break;
    case 16: PUT(g, M_ds_store_b32, v, w)->memory.object = (uint8_t)pick(g, 3); return;
    case 17:
        PUT(g, M_ds_load_b32, result = fresh(g, BANK_VGPR, 1), v)->memory.object = (uint8_t)pick(g, 3);
        break;
    default: PUT(g, M_v_add_f32, result = fresh(g, BANK_VGPR, 1), v, w); break;
    }
    keep(g, result);
}

/* Starts a block that the current one falls into. */
static inline uint32_t fall_into_new_block(Generator *g, bool is_routing)
{
    uint32_t from = g->block;
    g->block = mir_new_block(g->function);
    g->function->blocks.items[g->block].is_routing = is_routing;
    mir_add_edge(g->function, from, g->block);
    return g->block;
}

enum { MAX_RANDOM_PHIS = 6 };

static inline void random_region(Generator *g, unsigned depth);

static inline void random_branch(Generator *g, unsigned depth)
{
    MirFunction *function = g->function;
    bool diverges = pick(g, 2);
    unsigned count = pick(g, MAX_RANDOM_PHIS), known = g->values.count;
    Operand results[MAX_RANDOM_PHIS], inputs[2][MAX_RANDOM_PHIS];
    for (unsigned i = 0; i < count; i++)
        results[i] = fresh(g, diverges ? BANK_VGPR : (Bank)pick(g, 2), 1 + pick(g, 2));
    uint32_t head = g->block, ends[2], gates[2];
    for (unsigned side = 0; side < 2; side++) {
        if (side && !diverges)
            g->block = head;
        gates[side] = diverges ? fall_into_new_block(g, true) : head;
        mir_add_logical_edge(function, head, fall_into_new_block(g, false));
        if (pick(g, 4))
            random_region(g, depth + 1);
        for (unsigned i = 0; i < count; i++)
            inputs[side][i] =
                any(g, pick(g, 6) ? mir_bank(function, &results[i]) : BANK_SGPR, results[i].width);
        ends[side] = g->block;
        g->values.count = known;
    }
    if (diverges) { /* a side that no lane takes is skipped */
        mir_add_edge(function, gates[0], gates[1]);
        mir_add_edge(function, gates[1], fall_into_new_block(g, true));
    }
    fall_into_new_block(g, false);
    if (!diverges)
        mir_add_edge(function, ends[0], g->block);
    for (unsigned side = 0; side < 2; side++)
        mir_add_logical_edge(function, ends[side], g->block);
    for (unsigned i = 0; i < count; i++)
        PUT(g, M_PHI, keep(g, results[i]), inputs[0][i], mir_block_operand(ends[0]), inputs[1][i],
            mir_block_operand(ends[1]));
}

static inline void random_loop(Generator *g, unsigned depth)
{
    MirFunction *function = g->function;
    unsigned count = pick(g, MAX_RANDOM_PHIS);
    Operand firsts[MAX_RANDOM_PHIS], *phis[MAX_RANDOM_PHIS];
    for (unsigned i = 0; i < count; i++)
        firsts[i] = any(g, (Bank)pick(g, 2), 1 + pick(g, 2));
    uint32_t before = g->block, header = fall_into_new_block(g, false);
    mir_add_logical_edge(function, before, header);
    for (unsigned i = 0; i < count; i++)
        phis[i] = PUT(g, M_PHI, keep(g, fresh(g, mir_bank(function, &firsts[i]), firsts[i].width)), firsts[i],
                      mir_block_operand(before), firsts[i], mir_block_operand(before))
                      ->machine.operands;
    random_region(g, depth + 1);
    uint32_t latch = g->block;
    for (unsigned i = 0; i < count; i++) {
        phis[i][3] = any(g, mir_bank(function, phis[i]), phis[i]->width);
        phis[i][4] = mir_block_operand(latch);
    }
    if (pick(g, 2))
        fall_into_new_block(g, true);
    PUT(g, M_s_cbranch_execnz, mir_block_operand(header));
    mir_add_edge(function, g->block, header);
    mir_add_logical_edge(function, latch, header);
    mir_add_logical_edge(function, latch, fall_into_new_block(g, false));
}

static inline void random_region(Generator *g, unsigned depth)
{
    for (unsigned steps = depth ? 1 + pick(g, 12) : UINT32_MAX; steps && g->budget; steps--) {
        g->budget--;
        switch (depth < 4 ? pick(g, 12) : 2) {
        case 0: random_branch(g, depth); break;
        case 1: random_loop(g, depth); break;
        default: random_instruction(g); break;
        }
    }
}

static inline MirFunction *random_function(Context *c, Target target, uint64_t seed)
{
    static const CallingConvention choices[] = {CONVENTION_KERNEL, CONVENTION_C, CONVENTION_GFX};
    MirModule *module = ARENA_NEW(&c->function, MirModule);
    *module = (MirModule){c, target};
    Generator g = {mir_new_function(&c->function, module, 0), seed * UINT64_C(0x9e3779b97f4a7c15)};
    ARRAY_PUSH(&c->function, module->symbols, (Symbol){STRING("f"), .convention = choices[pick(&g, 3)]});
    g.budget = 4U << pick(&g, 7);
    g.reach = 4U << pick(&g, 7);
    g.calls = pick(&g, 3) == 0;
    mir_new_block(g.function);
    for (unsigned i = 0; i < 6; i++) {
        Operand argument = operand_physical(i < 3 ? REG_VGPR0 + i : 2 * i + 11, i < 3 ? 1 : 2);
        ARRAY_PUSH(&c->function, g.function->live_ins, argument);
        PUT(&g, M_COPY, keep(&g, fresh(&g, i < 3 ? BANK_VGPR : BANK_SGPR, argument.width)), argument);
    }
    random_region(&g, 0);
    Operand result = any(&g, BANK_VGPR, 2), returned = operand_physical(REG_VGPR0, 2);
    PUT(&g, M_COPY, returned, result);
    PUT(&g, M_SI_RETURN, returned);
    return g.function;
}
