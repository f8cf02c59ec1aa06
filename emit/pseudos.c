/* Expands symbol addresses, returns and traps.
 * Needs:  a finished frame, because the epilogue goes in front of SI_RETURN.
 * Leaves: at most one SI_RETURN_TO_EPILOG, at the very end. */
#include "emit/passes.h"
#include "mir/cursor.h"
#include "mir/edges.h"

/* A relocation counts from its own literal, which lies 4 or 12 bytes past what s_getpc_b64 returns; or
 * a word more, where that address must first be given its sign. */
static void expand_address(Cursor *at, const Instruction *address)
{
    Operand pair = address->operands[0];
    Operand symbol = address->operands[1];
    Operand low = operand_part(pair, 0, 1);
    Operand high = operand_part(pair, 1, 1);
    at->reason = "Code can be loaded anywhere, so a symbol is found by its distance from here.";
    CURSOR_ADD(at, M_s_getpc_b64, pair);
    int32_t offset = address->offset;
    if (target_has(at->function->target, FEATURE_UNSIGNED_PC)) {
        CURSOR_ADD(at, M_s_sext_i32_i16, high, high);
        offset += 4;
    }
    CURSOR_ADD(at, M_s_add_u32, low, low, symbol)->machine.offset = offset + 4;
    symbol.part = symbol.part == RELOCATION_REL32_LO ? RELOCATION_REL32_HI : RELOCATION_GOTPCREL32_HI;
    CURSOR_ADD(at, M_s_addc_u32, high, high, symbol)->machine.offset = offset + 12;
}

static void expand_return(MirFunction *function, Instruction *machine)
{
    Operand *operands = ARENA_UNCLEARED(function->arena, Operand, machine->operand_count + 1);
    operands[0] = operand_physical(REG_RETURN_ADDRESS, 2);
    memcpy(operands + 1, machine->operands, machine->operand_count * sizeof *operands);
    machine->opcode = M_s_setpc_b64;
    machine->operands = operands;
    machine->operand_count++;
}

enum { MESSAGE_INTERRUPT = 1, MESSAGE_GET_DOORBELL = 128, DOORBELL_MASK = 0x3ff, QUEUE_ABORT = 1 << 10 };
enum { TRAP_ABORT = 2, HALT_FATALLY = 5 };

/* The wave never leaves these blocks, so they may use any register. */
static void add_trap_blocks(MirFunction *function)
{
    uint32_t report = mir_new_block(function);
    uint32_t halt = mir_new_block(function);
    Operand doorbell = operand_physical(REG_SGPR0, 1);
    Cursor at = {function, &function->blocks.items[report], NULL,
                 "s_trap can act as a no-op, so the wave tells its queue to abort and then halts."};
    CURSOR_ADD(&at, M_s_sendmsg_rtn_b32, doorbell, operand_immediate(MESSAGE_GET_DOORBELL));
    CURSOR_ADD(&at, M_s_and_b32, doorbell, doorbell, operand_immediate(DOORBELL_MASK));
    CURSOR_ADD(&at, M_s_or_b32, operand_physical(REG_M0, 1), doorbell, operand_immediate(QUEUE_ABORT));
    CURSOR_ADD(&at, M_s_sendmsg, operand_immediate(MESSAGE_INTERRUPT));
    at.block = &function->blocks.items[halt];
    CURSOR_ADD(&at, M_s_sethalt, operand_immediate(HALT_FATALLY));
    CURSOR_ADD(&at, M_s_branch, mir_block_operand(halt));
}

static bool is_abort(const Instruction *machine)
{
    return machine->opcode == M_s_trap && machine->operands[0].immediate == TRAP_ABORT;
}

static void drop_what_follows(MirBlock *block, MirInstruction *instruction)
{
    instruction->next = NULL;
    block->last = instruction;
}

static void end_wave(MirBlock *block, MirInstruction *trap)
{
    drop_what_follows(block, trap);
    if (trap->machine.opcode == M_s_trap)
        trap->reason = "Only HSA installs a trap handler, so elsewhere a trap just ends the wave.";
    trap->machine.opcode = M_s_endpgm;
    trap->machine.operand_count = 0;
}

/* A shader returns by running off the end of its code. */
static bool move_shader_returns_last(MirFunction *function)
{
    MirInstruction *found = NULL;
    uint32_t count = function->blocks.count;
    for (uint32_t b = 0; b < count; b++) {
        MirBlock *block = &function->blocks.items[b];
        if (!block->last || block->last->machine.opcode != M_SI_RETURN_TO_EPILOG ||
            (b + 1 == count && !found))
            continue;
        found = block->last;
        Cursor at = {function, block, found, "A shader returns by running off the end of its code."};
        CURSOR_ADD(&at, M_s_branch, mir_block_operand(count));
        mir_remove(block, found);
    }
    if (found) {
        mir_new_block(function);
        mir_insert(&ARRAY_LAST(function->blocks), NULL, found);
    }
    return found;
}

void emit_expand_pseudos(Context *c, MirFunction *function)
{
    (void)c;
    const Target *target = function->target;
    bool traps = false;
    bool ends_early = false;
    ARRAY_EACH (b, function->blocks) {
        MirBlock *block = &function->blocks.items[b];
        MIR_EACH_INSTRUCTION (instruction, block) {
            Instruction *machine = &instruction->machine;
            if (machine->opcode == M_SI_PC_ADD_REL_OFFSET) {
                expand_address(&(Cursor){function, block, instruction}, machine);
                mir_remove(block, instruction);
            } else if (machine->opcode == M_SI_RETURN) {
                expand_return(function, machine);
            } else if (machine->opcode == M_ENDPGM_TRAP ||
                       (is_abort(machine) && target->system != SYSTEM_HSA)) {
                end_wave(block, instruction);
                ends_early = true;
            } else if (is_abort(machine) && target_has(target, FEATURE_IGNORED_TRAPS)) {
                drop_what_follows(block, instruction);
                Cursor at = {function, block, NULL, "Nothing may run after a trap."};
                CURSOR_ADD(&at, M_s_branch, mir_block_operand(function->blocks.count));
                traps = true;
            }
        }
    }
    if (traps)
        add_trap_blocks(function);
    if (move_shader_returns_last(function) || traps || ends_early)
        mir_relink(function);
}
