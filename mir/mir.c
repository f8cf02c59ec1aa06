/* Making and editing machine IR. */
#include "mir/mir.h"

#include "target/legality.h"

Operand mir_frame_base(const MirFunction *function)
{
    if (convention_is_entry(mir_symbol(function)->convention))
        return (Operand){.kind = OPERAND_NONE};
    return operand_physical(function->has_calls ? REG_FRAME_POINTER : REG_STACK_POINTER, 1);
}

Location mir_first_location(const MirFunction *function)
{
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            if (instruction->origin != NO_LOCATION)
                return instruction->origin;
    return NO_LOCATION;
}

MirFunction *mir_new_function(Arena *arena, MirModule *module, uint32_t symbol)
{
    MirFunction *function = ARENA_NEW(arena, MirFunction);
    function->module = module;
    function->target = &module->target;
    function->arena = arena;
    function->symbol = symbol;
    function->vgpr_limit = module->target.processor->vgpr_count;
    function->sgpr_limit = module->target.processor->sgpr_count;
    return function;
}

uint32_t mir_new_block(MirFunction *function)
{
    ARRAY_PUSH(function->arena, function->blocks, (MirBlock){0});
    return function->blocks.count - 1;
}

static void link_once(Arena *arena, IndexArray *successors, IndexArray *predecessors, uint32_t from,
                      uint32_t to)
{
    ARRAY_EACH (i, *successors)
        if (successors->items[i] == to)
            return;
    ARRAY_PUSH(arena, *successors, to);
    ARRAY_PUSH(arena, *predecessors, from);
}

void mir_add_edge(MirFunction *function, uint32_t from, uint32_t to)
{
    MirBlock *blocks = function->blocks.items;
    link_once(function->arena, &blocks[from].successors, &blocks[to].predecessors, from, to);
}

void mir_add_logical_edge(MirFunction *function, uint32_t from, uint32_t to)
{
    MirBlock *blocks = function->blocks.items;
    link_once(function->arena, &blocks[from].logical_successors, &blocks[to].logical_predecessors, from, to);
}

Operand mir_new_register(MirFunction *function, Bank bank, unsigned width)
{
    ARRAY_PUSH(function->arena, function->registers, register_class_for(bank, width));
    return (Operand){
        .kind = OPERAND_VIRTUAL, .width = (uint8_t)width, .index = function->registers.count - 1};
}

MirInstruction *mir_new_instruction(MirFunction *function, Opcode opcode, const Operand *operands,
                                    unsigned count)
{
    const InstructionInfo *info = &instruction_table[opcode];
    MirInstruction *instruction =
        arena_allocate_uncleared(function->arena, sizeof *instruction + count * sizeof *operands);
    Operand *copies = (Operand *)(instruction + 1);
    bool widens = info->format >= FORMAT_VOP1 && info->format <= FORMAT_VOPC && !(info->effects & NO_E64);
    /* On some processors only the short move can hold a literal. */
    if (opcode == M_v_mov_b32 && count == 2 && operands[1].kind == OPERAND_IMMEDIATE)
        widens = target_has_long_literals(function->target);
    *instruction = (MirInstruction){.machine = {.opcode = (uint16_t)opcode,
                                                .encoding = widens ? ENCODING_E64 : ENCODING_NATIVE,
                                                .operand_count = count,
                                                .operands = copies}};
    for (size_t i = 0, results = info->result_count, named = info->operand_count; i < count; i++) {
        unsigned flags = operands[i].flags;
        if (flags & OPERAND_DEF && i < named)
            flags ^= OPERAND_DEF;
        copies[i] = operands[i];
        copies[i].flags = (uint16_t)(flags | (i < results) * OPERAND_DEF);
    }
    return instruction;
}

MirInstruction *mir_new_frame_access(MirFunction *function, bool stores, Operand data, Operand address,
                                     Operand base, int32_t offset)
{
    static const Opcode opcodes[][4] = {
        {M_scratch_load_b32, M_scratch_load_b64, M_scratch_load_b96, M_scratch_load_b128},
        {M_scratch_store_b32, M_scratch_store_b64, M_scratch_store_b96, M_scratch_store_b128},
    };
    MirInstruction *access = MIR_NEW(function, opcodes[stores][data.width - 1], stores ? address : data,
                                     stores ? data : address, base);
    access->machine.offset = offset;
    return access;
}

MirInstruction *mir_insert(MirBlock *block, MirInstruction *before, MirInstruction *instruction)
{
    MirInstruction *after = before ? before->previous : block->last;
    instruction->previous = after;
    instruction->next = before;
    *(after ? &after->next : &block->first) = instruction;
    *(before ? &before->previous : &block->last) = instruction;
    return instruction;
}

void mir_remove(MirBlock *block, MirInstruction *instruction)
{
    *(instruction->previous ? &instruction->previous->next : &block->first) = instruction->next;
    *(instruction->next ? &instruction->next->previous : &block->last) = instruction->previous;
}

MirInstruction *mir_first_terminator(const MirBlock *block)
{
    MirInstruction *first = NULL;
    for (MirInstruction *last = block->last; last && instruction_has(&last->machine, BRANCHES | ENDS_FLOW);
         last = last->previous)
        first = last;
    return first;
}
