/* Export priority: on RDNA 3.5 a shader must run at a raised priority, and drop it while its exports drain.
 * Needs:  hardware instructions, with their waits.
 * Leaves: the sequences that LLVM's hazard recognizer makes. Code that has them already is not changed.
 *
 *                           s_setprio 2
 *     exp mrt0 ...          exp mrt0 ...
 *                      =>   s_setprio 0
 *                           s_waitcnt_expcnt null, 0x0
 *                           s_nop 0
 *                           s_nop 0
 *                           s_setprio 2
 *     v_add_f32 ...         v_add_f32 ...
 *
 * Before s_endpgm the wait and the second raise are left out. */
#include "emit/export_priority.h"

#include "mir/cursor.h"

enum { DRAINING_PRIORITY = 0, RUNNING_PRIORITY = 2, HIGHEST_PRIORITY = 3, IDLE_STATES = 2 };

static bool has_opcode(const MirInstruction *instruction, Opcode opcode)
{
    return instruction && instruction->machine.opcode == opcode;
}

static bool is_export(const MirInstruction *instruction)
{
    return instruction && instruction_format(&instruction->machine) == FORMAT_EXP;
}

static int64_t priority_of(const MirInstruction *setter)
{
    return setter->machine.operands[0].immediate;
}

static bool raises_priority(const MirInstruction *instruction)
{
    return has_opcode(instruction, M_s_setprio) && priority_of(instruction) >= RUNNING_PRIORITY;
}

/* The last instruction of the workaround that follows the export, or NULL if none does. */
static MirInstruction *find_drain(const MirInstruction *export)
{
    MirInstruction *at = export->next;
    if (!has_opcode(at, M_s_setprio) || priority_of(at) != DRAINING_PRIORITY)
        return NULL;
    bool waits = has_opcode(at->next, M_s_waitcnt_expcnt) && at->next->machine.operands[1].immediate == 0;
    if (waits)
        at = at->next;
    for (unsigned i = 0; i < IDLE_STATES; i++) {
        at = at->next;
        if (!has_opcode(at, M_s_nop))
            return NULL;
    }
    bool is_whole = has_opcode(at->next, M_s_endpgm) || (waits && raises_priority(at->next));
    return is_whole ? at : NULL;
}

/* Gives the last instruction that it added. */
static MirInstruction *add_drain(MirFunction *function, MirBlock *block, const MirInstruction *export)
{
    Cursor at = {function, block, export->next, "A wave must drop its priority while its exports drain."};
    bool goes_on = !has_opcode(export->next, M_s_endpgm);
    MirInstruction *last = CURSOR_ADD(&at, M_s_setprio, operand_immediate(DRAINING_PRIORITY));
    if (goes_on)
        CURSOR_ADD(&at, M_s_waitcnt_expcnt, operand_physical(REG_NULL, 1), operand_immediate(0));
    for (unsigned i = 0; i < IDLE_STATES; i++)
        last = CURSOR_ADD(&at, M_s_nop, operand_immediate(0));
    if (goes_on)
        last = CURSOR_ADD(&at, M_s_setprio, operand_immediate(RUNNING_PRIORITY));
    return last;
}

/* Gives whether the block exports. */
static bool guard_block(MirFunction *function, MirBlock *block)
{
    bool exports = false;
    for (MirInstruction *at = block->first; at; at = at->next) {
        if (has_opcode(at, M_s_setprio) && !raises_priority(at)) {
            /* The program's own priorities keep their order, as far as there is room. */
            at->machine.operands[0].immediate = MIN(priority_of(at) + RUNNING_PRIORITY, HIGHEST_PRIORITY);
        } else if (is_export(at) && !is_export(at->next)) {
            MirInstruction *drain = find_drain(at);
            at = drain ? drain : add_drain(function, block, at);
            exports = true;
        }
    }
    return exports;
}

void emit_export_priority(MirFunction *function)
{
    CallingConvention convention = mir_symbol(function)->convention;
    if (convention == CONVENTION_KERNEL || convention == CONVENTION_COMPUTE_SHADER)
        return;
    bool exports = false;
    ARRAY_EACH (b, function->blocks)
        exports |= guard_block(function, &function->blocks.items[b]);

    /* An amdgpu_gfx function counts on the shader that calls it to have raised the priority. */
    bool must_raise = (exports && convention != CONVENTION_GFX) ||
                      (function->has_calls && convention_is_shader(convention));
    if (!must_raise || raises_priority(function->blocks.items[0].first))
        return;
    MirBlock *entry = &function->blocks.items[0];
    Cursor at = {function, entry, entry->first, "A wave that may export must run at a raised priority."};
    CURSOR_ADD(&at, M_s_setprio, operand_immediate(RUNNING_PRIORITY));
}
