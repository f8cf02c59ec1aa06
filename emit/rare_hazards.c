/* Two hazards of gfx11 that only a shader's own intrinsics can meet. */
#include "emit/rare_hazards.h"

#include "mir/cursor.h"
#include "mir/registers.h"
#include "target/layout.h"

/* ---- Direct loads from LDS ----
 *
 * A memory instruction reads its VGPRs some time after it has issued. A VALU instruction or an export waits
 * for that, but a direct load does not, and could overwrite one first. */

enum {
    LOOK_BACK = 32,
    /* Of s_waitcnt_depctr. */
    VM_VSRC_FIELD = 0x001c,
    WAIT_FOR_MEMORY_SOURCES = 0xff83,
};

static bool waits_for_memory_sources(const Instruction *machine)
{
    Format format = instruction_format(machine);
    if (machine->opcode == M_s_waitcnt_depctr)
        return !(machine->operands[0].immediate & VM_VSRC_FIELD);
    return format_is_valu(format) || format == FORMAT_EXP;
}

static bool is_accessed_by(const Operand *vgpr, const MirInstruction *instruction)
{
    if (!format_is_vector_io(instruction_format(&instruction->machine)))
        return false;
    MIR_EACH_OPERAND (operand, instruction)
        if (mir_overlap(operand, vgpr))
            return true;
    return false;
}

static bool is_safe(const MirFunction *function, const MirBlock *block, const MirInstruction *load)
{
    const MirInstruction *earlier = load->previous;
    for (unsigned distance = 0; earlier && distance < LOOK_BACK; distance++) {
        if (waits_for_memory_sources(&earlier->machine))
            return true;
        if (is_accessed_by(&load->machine.operands[0], earlier) || instruction_has(&earlier->machine, CALLS))
            return false;
        earlier = earlier->previous;
    }
    bool is_at_start = !earlier && block == function->blocks.items && !block->predecessors.count;
    return is_at_start && !mir_is_callable(function);
}

static void guard_direct_load(MirFunction *function, MirBlock *block, MirInstruction *load)
{
    Cursor at = {function, block, load, "A memory instruction may still be reading this load's register."};
    /* Where the load has a field for this wait, 0 asks for it. */
    Field own_wait = layout_get(function->target, LAYOUT_LDS_DIRECT)->control[1];
    bool waits_itself = own_wait.width && !field_put(own_wait, load->machine.control);
    if (!waits_itself && !is_safe(function, block, load))
        CURSOR_ADD(&at, M_s_waitcnt_depctr, operand_immediate(WAIT_FOR_MEMORY_SOURCES));
}

/* ---- The message that frees the wave's VGPRs ---- */

static bool frees_vgprs(const Target *target, const Instruction *message)
{
    for (const NamedRange *row = target_family(target)->messages; row->name[0]; row++)
        if (row->first == message->operands[0].immediate)
            return strcmp(row->name, "MSG_DEALLOC_VGPRS") == 0;
    return false;
}

static void guard_message(MirFunction *function, MirBlock *block, MirInstruction *message)
{
    Cursor at = {function, block, message, "The message that frees the VGPRs must follow an s_nop."};
    bool follows_nop = message->previous && message->previous->machine.opcode == M_s_nop;
    if (!follows_nop && frees_vgprs(function->target, &message->machine))
        CURSOR_ADD(&at, M_s_nop, operand_immediate(0));
}

void rare_hazard_guard(MirFunction *function, MirBlock *block, MirInstruction *instruction)
{
    if (instruction->machine.opcode == M_s_sendmsg)
        guard_message(function, block, instruction);
    else
        guard_direct_load(function, block, instruction);
}
