/* Prints the blocks and instructions of a function. */
#include "mir/assembly.h"
#include "mir/edges.h"
#include "mir/text/body.h"

typedef struct {
    Text *out;
    const MirFunction *function;
    const Instruction *machine;
    Shape shape;
    const char *separator; /* what goes before the next operand */
} Printer;

void mir_print_name(Text *out, String name)
{
    syntax_print_name(out, name, "\\");
}

static void print_parts(Text *out, unsigned first, unsigned width)
{
    for (unsigned i = 0; i < width; i++) {
        text_put(out, i ? "_sub" : ".sub");
        text_unsigned(out, first + i);
    }
}

void mir_print_register(Text *out, const MirFunction *function, const Operand *operand)
{
    if (operand->kind == OPERAND_VIRTUAL) {
        text_char(out, '%');
        text_unsigned(out, operand->index);
        if (operand->index < function->registers.count &&
            (operand->part || operand->width != mir_class(function, operand->index)->width))
            print_parts(out, operand->part, operand->width);
    } else if (operand->index < REG_COUNT &&
               register_tuple_exists((Register)operand->index, operand->width)) {
        text_char(out, '$');
        register_print_mir(out, (Register)operand->index, operand->width);
    } else { /* for the verifier's complaint */
        text_format(out, "$<%u registers from %u>", operand->width, operand->index);
    }
}

static void separate(Printer *p)
{
    text_put(p->out, p->separator);
    p->separator = ", ";
}

static void print_target_flags(Text *out, const Operand *operand, unsigned flags)
{
    const char *separator = "target-flags(";
    if (operand->kind == OPERAND_SYMBOL || (operand->kind == OPERAND_BLOCK && operand->part)) {
        text_format(out, "%s%s", separator, syntax_relocations[operand->part]);
        separator = ", ";
    }
    for (; flags; flags &= flags - 1, separator = ", ")
        text_format(out, "%s%s", separator, syntax_operand_flags[bits_trailing_zeros(flags)]);
    text_put(out, *separator == ',' ? ") " : "");
}

/* `hidden` are the flags that are written elsewhere. */
static void print_operand(Printer *p, const Operand *operand, unsigned hidden)
{
    Text *out = p->out;
    print_target_flags(out, operand, operand->flags & TARGET_FLAGS & ~hidden);
    for (unsigned states = operand->flags & REGISTER_STATES; states; states &= states - 1)
        text_format(out, "%s ", syntax_operand_flags[bits_trailing_zeros(states)]);
    switch (operand->kind) {
    case OPERAND_NONE: text_put(out, "$noreg"); break;
    case OPERAND_IMMEDIATE: text_signed(out, operand->immediate); break;
    case OPERAND_BLOCK: text_format(out, "%%bb.%u", operand->index); break;
    case OPERAND_SYMBOL:
        text_char(out, '@');
        mir_print_name(out, p->function->module->symbols.items[operand->index].name);
        if (p->machine->offset)
            text_format(out, " %c %lld", p->machine->offset < 0 ? '-' : '+',
                        MAX(0LL + p->machine->offset, 0LL - p->machine->offset));
        break;
    default: mir_print_register(out, p->function, operand);
    }
    if (operand->kind == OPERAND_VIRTUAL && operand->flags & (OPERAND_DEF | OPERAND_UNDEF) &&
        operand->index < p->function->registers.count) {
        text_char(out, ':');
        text_put(out, mir_class(p->function, operand->index)->name);
    }
}

static void print_implicit(Printer *p, const Operand *operand)
{
    separate(p);
    text_put(p->out, operand->flags & OPERAND_DEF ? "implicit-def " : "implicit ");
    print_operand(p, operand, 0);
    if (operand->flags & OPERAND_TIED)
        text_format(p->out, "(tied-def %d)",
                    (int)(mir_tied_result(p->machine, operand) - p->machine->operands));
}

static const Operand *tied_input(const Printer *p)
{
    bool has_place = false;
    for (unsigned i = 0; i < p->shape.count; i++)
        has_place |= p->shape.items[i].kind == ITEM_TIED;
    for (unsigned i = instruction_info(p->machine)->operand_count; has_place && i < p->machine->operand_count;
         i++)
        if (p->machine->operands[i].flags & OPERAND_TIED)
            return &p->machine->operands[i];
    return NULL;
}

static void print_row_operand(Printer *p, unsigned index)
{
    Operand operand = p->machine->operands[index];
    if (operand.kind == OPERAND_IMMEDIATE &&
        !data_is_64_bits(instruction_info(p->machine)->operands[index].data))
        operand.immediate = (int32_t)operand.immediate; /* the bits above do not count */
    print_operand(p, &operand, syntax_flags_in_numbers(p->machine, &p->shape, index));
}

static void print_item(Printer *p, Item item)
{
    const Operand *operands = p->machine->operands;
    if (item.kind == ITEM_VCC)
        return;
    separate(p);
    if (item.kind == ITEM_OPERAND)
        print_row_operand(p, item.index);
    else if (item.kind != ITEM_TIED)
        text_signed(p->out, syntax_get_number(p->machine, item));
    else if (tied_input(p))
        print_operand(p, tied_input(p), 0);
    else
        mir_print_register(p->out, p->function, &operands[0]);
}

/* The operands that follow the row's. */
static void print_rest(Printer *p)
{
    const Instruction *machine = p->machine;
    Operand implied[MAX_IMPLIED_OPERANDS];
    if (mir_has_text(machine)) {
        separate(p);
        text_put(p->out, "&\"");
        located_print_escaped(p->out, &p->function->assemblies.items[machine->control]);
        text_char(p->out, '"');
    }
    if (instruction_has(machine, CALLS)) {
        separate(p);
        text_put(p->out, machine->control == CONVENTION_GFX ? "csr_amdgpu_si_gfx" : "csr_amdgpu");
    }
    for (unsigned i = 0; i < p->shape.count; i++)
        if (p->shape.items[i].kind == ITEM_VCC)
            print_implicit(p, &machine->operands[p->shape.items[i].index]);
    for (unsigned i = 0, count = syntax_implied_operands(p->function->target, machine, implied); i < count;
         i++)
        print_implicit(p, &implied[i]);
    const Operand *tied = tied_input(p);
    for (unsigned i = instruction_info(machine)->operand_count, part = 0; i < machine->operand_count; i++) {
        const Operand *operand = &machine->operands[i];
        if (machine->opcode == M_PHI || machine->opcode == M_REG_SEQUENCE) {
            separate(p);
            print_operand(p, operand, 0);
        } else if (operand != tied) {
            print_implicit(p, operand);
        }
        if (machine->opcode == M_REG_SEQUENCE) {
            unsigned width = operand_is_register(operand) ? operand->width : 1;
            text_put(p->out, ", %subreg");
            print_parts(p->out, part, width);
            part += width;
        }
    }
}

static void print_memory(Text *out, const MirInstruction *instruction)
{
    MirMemory memory = instruction->memory;
    if (!memory.flags && !memory.ordering && !memory.object)
        return;
    text_put(out, " :: (");
    for (unsigned flags = memory.flags; flags; flags &= flags - 1)
        text_format(out, "%s ", syntax_memory_flags[bits_trailing_zeros(flags)]);
    bool loads = instruction_has(&instruction->machine, LOADS);
    bool stores = instruction_has(&instruction->machine, STORES);
    if (loads)
        text_put(out, stores ? "load store" : "load");
    else
        text_put(out, stores ? "store" : "fence");
    if (memory.ordering && memory.scope != SCOPE_SYSTEM)
        text_format(out, " syncscope(\"%s\")", syntax_scopes[memory.scope]);
    if (memory.ordering)
        text_format(out, " %s", syntax_orderings[memory.ordering]);
    if (memory.object)
        text_format(out, ", object %u", memory.object);
    text_char(out, ')');
}

void mir_print_instruction(Text *out, const MirFunction *function, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    if (machine->operand_count < instruction_info(machine)->operand_count) { /* the verifier is complaining */
        syntax_print_opcode(out, machine->opcode, 0);
        return;
    }
    unsigned suffixes = syntax_suffixes(machine);
    Printer p = {out, function, machine, syntax_shape(machine, suffixes), ""};
    for (unsigned i = 0; i < p.shape.result_count; i++)
        print_item(&p, p.shape.items[i]);
    text_put(out, p.shape.result_count ? " = " : "");
    syntax_print_opcode(out, machine->opcode, suffixes);
    p.separator = " ";
    for (unsigned i = p.shape.result_count; i < p.shape.count; i++)
        print_item(&p, p.shape.items[i]);
    print_rest(&p);
    print_memory(out, instruction);
}

void mir_print_label(Text *out, const MirFunction *function, uint32_t block)
{
    const MirBlock *labelled = &function->blocks.items[block];
    text_format(out, "bb.%u", block);
    if (labelled->name.length) {
        text_char(out, '.');
        mir_print_name(out, labelled->name);
    }
    if (labelled->is_whole_wave)
        text_put(out, " (whole-wave)");
    text_put(out, labelled->is_routing ? " (routing):" : ":");
}

static void print_edges(Text *out, const char *key, IndexArray blocks)
{
    text_format(out, "    %s:", key);
    ARRAY_EACH (i, blocks)
        text_format(out, "%s %%bb.%u", i ? "," : "", blocks.items[i]);
    text_char(out, '\n');
}

static bool same_edges(IndexArray a, IndexArray b)
{
    return a.count == b.count && (!a.count || memcmp(a.items, b.items, a.count * sizeof *a.items) == 0);
}

void mir_print_body(Text *out, const MirFunction *function)
{
    ARRAY_EACH (b, function->blocks) {
        const MirBlock *block = &function->blocks.items[b];
        text_put(out, b ? "\n  " : "  ");
        mir_print_label(out, function, b);
        text_char(out, '\n');
        if (block->successors.count || (mir_falls_through(block) && b + 1 < function->blocks.count))
            print_edges(out, "successors", block->successors);
        if (!block->is_routing && !same_edges(block->successors, block->logical_successors))
            print_edges(out, "logical-successors", block->logical_successors);
        for (uint32_t i = 0; b == 0 && i < function->live_ins.count; i++) {
            text_put(out, i ? ", " : "    liveins: ");
            mir_print_register(out, function, &function->live_ins.items[i]);
            text_put(out, i + 1 == function->live_ins.count ? "\n" : "");
        }
        MIR_EACH_INSTRUCTION (instruction, block) {
            text_put(out, "    ");
            mir_print_instruction(out, function, instruction);
            if (instruction->reason)
                text_format(out, " ; %s", instruction->reason);
            text_char(out, '\n');
        }
    }
}
