/* A shader's stack, where code must set flat_scratch itself. That register is the sum of two things.
 *
 * The *base* of the pipeline's scratch memory is in the first two words of a buffer descriptor, which each
 * system hands over in its own way:
 *
 *     PAL       in its global information table (GIT), whose address has its low half in the first user SGPR
 *     Mesa      behind the implicit buffer pointer; a compute shader gets the two words in its place
 *     none      as the values of two symbols
 *
 * The wave's *offset* comes from the hardware, in the SGPR after the arguments. Hull and geometry shaders are
 * merged with the stage before them, and start with eight SGPRs of the hardware's, of which it is s5. */
#include "emit/shader_stack.h"

#include "emit/flat_scratch.h"
#include "object/stages.h"

enum {
    MERGED_WAVE_OFFSET = 5,
    MERGED_FIRST_USER_SGPR = 8,
    MESA_DRIVER_SGPRS = 2,
    COMPUTE_ENTRY_IN_GIT = 16, /* bytes; that of the graphics stages comes first */
    BASE_HIGH_BITS = 0xffff,   /* the rest of the second word describes the buffer */
};

static bool is_merged(CallingConvention convention)
{
    return convention == CONVENTION_HULL_SHADER || convention == CONVENTION_GEOMETRY_SHADER;
}

/* Every inreg argument is among the live-ins, whether or not the code reads it. */
static Register sgpr_after_arguments(const MirFunction *function)
{
    unsigned end = function->target->system == SYSTEM_MESA ? MESA_DRIVER_SGPRS : 0;
    ARRAY_EACH (i, function->live_ins) {
        const Operand *live_in = &function->live_ins.items[i];
        if (live_in->index < REG_VCC_LO)
            end = MAX(end, live_in->index + live_in->width);
    }
    return (Register)end;
}

static Operand read_on_entry(MirFunction *function, Register first, unsigned width)
{
    for (unsigned reg = first; reg < first + width; reg++) {
        bool is_listed = false;
        ARRAY_EACH (i, function->live_ins)
            is_listed |= function->live_ins.items[i].index == reg;
        if (!is_listed)
            ARRAY_PUSH(function->arena, function->live_ins, operand_physical(reg, 1));
    }
    return operand_physical(first, width);
}

static void load_base(Cursor *at, Operand base, Operand address, int32_t offset)
{
    MirInstruction *load = CURSOR_ADD(at, M_s_load_b64, base, address, operand_physical(REG_NULL, 1));
    load->machine.offset = offset;
    load->memory.flags = MIR_INVARIANT;
}

static void load_base_from_git(Cursor *at, Operand base, Operand address)
{
    const Symbol *shader = mir_symbol(at->function);
    Register low = is_merged(shader->convention) ? MERGED_FIRST_USER_SGPR : REG_SGPR0;
    if (shader->has_git_address_high)
        CURSOR_ADD(at, M_s_mov_b32, operand_part(address, 1, 1), operand_immediate(shader->git_address_high));
    else
        CURSOR_ADD(at, M_s_getpc_b64, address);
    CURSOR_ADD(at, M_s_mov_b32, operand_part(address, 0, 1), read_on_entry(at->function, low, 1));
    load_base(at, base, address, shader->convention == CONVENTION_COMPUTE_SHADER ? COMPUTE_ENTRY_IN_GIT : 0);
}

/* The plan adds these symbols after those of the IR, so the search from the end is short. */
static void move_symbol(Context *c, Cursor *at, Operand to, const char *name)
{
    const SymbolArray *symbols = &at->function->module->symbols;
    for (uint32_t i = symbols->count; i--;) {
        if (string_equal(symbols->items[i].name, string_from(name))) {
            CURSOR_ADD(at, M_s_mov_b32, to,
                       (Operand){.kind = OPERAND_SYMBOL, .part = RELOCATION_ABS32_LO, .index = i});
            return;
        }
    }
    diag_fail(c, DIAG_INVALID, mir_first_location(at->function), "a shader's stack needs the symbol %s",
              name);
}

void shader_stack_set_up(Context *c, Cursor *at)
{
    MirFunction *function = at->function;
    CallingConvention convention = mir_symbol(function)->convention;
    Register after_arguments = sgpr_after_arguments(function);
    Operand offset = read_on_entry(function, is_merged(convention) ? MERGED_WAVE_OFFSET : after_arguments, 1);
    unsigned first_unused = MAX(after_arguments, is_merged(convention) ? MERGED_FIRST_USER_SGPR : 0) + 1;
    Operand base = operand_physical((unsigned)bits_align(first_unused, 2), 2);
    Operand low = operand_part(base, 0, 1);
    Operand high = operand_part(base, 1, 1);

    at->reason = "The driver says where the pipeline's stack memory lies.";
    if (function->target->system == SYSTEM_PAL) {
        load_base_from_git(at, base, operand_physical(base.index + 2, 2));
    } else if (function->target->system != SYSTEM_MESA) {
        move_symbol(c, at, low, SCRATCH_BASE_LOW_SYMBOL);
        move_symbol(c, at, high, SCRATCH_BASE_HIGH_SYMBOL);
    } else if (convention == CONVENTION_COMPUTE_SHADER) {
        CURSOR_ADD(at, M_s_mov_b64, base, read_on_entry(function, REG_SGPR0, 2));
    } else {
        load_base(at, base, read_on_entry(function, REG_SGPR0, 2), 0);
    }
    at->reason = "flat_scratch must point at this wave's part of the pipeline's stack memory.";
    CURSOR_ADD(at, M_s_and_b32, high, high, operand_immediate(BASE_HIGH_BITS));
    flat_scratch_set(at, base, offset);
}
