/* Making and editing machine IR. */
#include "mir/mir.h"

#include "target/legality.h"

Operand mir_frame_base(const MirFunction *function)
{
    if (!mir_is_callable(function))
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
    function->vector_limit = target_vector_registers_for_group(&module->target, 1);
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

static Encoding longest_encoding(const Target *target, Opcode opcode, const Operand *operands, unsigned count)
{
    const InstructionInfo *info = &instruction_table[opcode];
    if (!format_has_short_form(info->format) || info->effects & NO_E64)
        return ENCODING_NATIVE;
    /* On some processors only the short move can hold a literal. */
    bool moves_constant = opcode == M_v_mov_b32 && count == 2 && operands[1].kind == OPERAND_IMMEDIATE;
    if (moves_constant && !target_has_long_literals(target))
        return ENCODING_NATIVE;
    return ENCODING_E64;
}

MirInstruction *mir_new_instruction(MirFunction *function, Opcode opcode, const Operand *operands,
                                    unsigned count)
{
    const InstructionInfo *info = &instruction_table[opcode];
    MirInstruction *instruction =
        arena_allocate_uncleared(function->arena, sizeof *instruction + count * sizeof *operands);
    Operand *copies = (Operand *)(instruction + 1);
    Encoding encoding = longest_encoding(function->target, opcode, operands, count);
    *instruction = (MirInstruction){.machine = {.opcode = (uint16_t)opcode,
                                                .encoding = (uint8_t)encoding,
                                                .operand_count = count,
                                                .operands = copies}};
    /* An operand may have been another instruction's result. Only an implicit one stays as it was given. */
    size_t result_count = info->result_count;
    size_t explicit_count = info->operand_count;
    for (size_t i = 0; i < count; i++) {
        copies[i] = operands[i];
        if (i < result_count)
            copies[i].flags |= OPERAND_DEF;
        else if (i < explicit_count)
            copies[i].flags &= (uint16_t)~OPERAND_DEF;
    }
    return instruction;
}

MirInstruction *mir_new_frame_access(MirFunction *function, bool stores, Operand data, Operand address,
                                     Operand base, int32_t offset)
{
    static const Opcode load_of_width[] = {M_none, M_scratch_load_b32, M_scratch_load_b64, M_scratch_load_b96,
                                           M_scratch_load_b128};
    static const Opcode store_of_width[] = {M_none, M_scratch_store_b32, M_scratch_store_b64,
                                            M_scratch_store_b96, M_scratch_store_b128};
    MirInstruction *access;
    if (stores)
        access = MIR_NEW(function, store_of_width[data.width], address, data, base);
    else
        access = MIR_NEW(function, load_of_width[data.width], data, address, base);
    access->machine.offset = offset;
    return access;
}

MirInstruction *mir_insert(MirBlock *block, MirInstruction *before, MirInstruction *instruction)
{
    MirInstruction *after = before ? before->previous : block->last;
    instruction->previous = after;
    instruction->next = before;
    if (after)
        after->next = instruction;
    else
        block->first = instruction;
    if (before)
        before->previous = instruction;
    else
        block->last = instruction;
    return instruction;
}

void mir_remove(MirBlock *block, MirInstruction *instruction)
{
    if (instruction->previous)
        instruction->previous->next = instruction->next;
    else
        block->first = instruction->next;
    if (instruction->next)
        instruction->next->previous = instruction->previous;
    else
        block->last = instruction->previous;
}

MirInstruction *mir_first_terminator(const MirBlock *block)
{
    MirInstruction *first = NULL;
    for (MirInstruction *last = block->last; last && instruction_has(&last->machine, BRANCHES | ENDS_FLOW);
         last = last->previous)
        first = last;
    return first;
}
