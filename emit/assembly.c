/* Prints a finished function. A block gets a label only if an instruction names it. */
#include "emit/assembly.h"

#include "emit/preload.h"
#include "object/directives.h"
#include "target/coding.h"

typedef struct {
    const MirFunction *function;
    uint32_t anchor_count; /* of the labels after s_getpc_b64 that long branches count from */
} Labels;

static void print_label(Text *out, const char *prefix, const MirFunction *function, uint32_t number)
{
    text_put(out, prefix);
    text_unsigned(out, function->symbol);
    text_char(out, '_');
    text_unsigned(out, number);
}

static void print_name(Text *out, const Instruction *instruction, const Operand *operand, const void *state)
{
    const Labels *labels = state;
    const MirFunction *function = labels->function;
    if (operand->kind == OPERAND_SYMBOL) {
        directive_reference(out, &function->module->symbols, operand->index, operand->part,
                            instruction->offset);
    } else if (instruction_has(instruction, BRANCHES)) {
        print_label(out, ".LBB", function, operand->index);
    } else {
        print_label(out, "(.LBB", function, operand->index);
        print_label(out, "-.Lpc", function, labels->anchor_count);
        text_put(out, operand->part == RELOCATION_REL32_HI ? ")>>32" : ")&4294967295");
    }
}

static uint32_t named_block(const MirInstruction *instruction)
{
    MIR_EACH_OPERAND (operand, instruction)
        if (operand->kind == OPERAND_BLOCK)
            return operand->index;
    return UINT32_MAX;
}

static bool anchors_long_branch(const MirInstruction *getpc)
{
    for (const MirInstruction *next = getpc->next; next && next->machine.opcode != M_s_getpc_b64;
         next = next->next)
        if (!instruction_has(&next->machine, BRANCHES) && named_block(next) != UINT32_MAX)
            return true;
    return false;
}

/* The instructions that name blocks are scalar ones at a block's end. */
static const uint64_t *find_named_blocks(const MirFunction *function)
{
    uint64_t *named = bitset_new(function->arena, function->blocks.count);
    ARRAY_EACH (i, function->blocks) {
        for (const MirInstruction *last = function->blocks.items[i].last;
             last && instruction_info(&last->machine)->format < FORMAT_SMEM; last = last->previous) {
            uint32_t block = named_block(last);
            if (block != UINT32_MAX)
                bitset_add(named, block);
        }
    }
    return named;
}

static void annotate(Text *out, void (*note)(Text *, const MirInstruction *, void *),
                     const MirInstruction *first, const MirInstruction *second, void *state)
{
    if (note)
        note(out, first, state);
    if (note && second)
        note(out, second, state);
}

static void print_preload_prologue(Text *out, const MirFunction *function)
{
    MirBlock prologue = preload_prologue(function);
    if (!prologue.first)
        return;
    text_put(out, "\t; for firmware that does not preload arguments\n");
    MIR_EACH_INSTRUCTION (instruction, &prologue) {
        text_char(out, '\t');
        target_print(out, function->target, &instruction->machine, NULL, NULL);
        text_char(out, '\n');
    }
    text_format(out, "\t.p2align\t%u\n", bits_trailing_zeros(PRELOAD_PROLOGUE_SIZE));
}

void assembly_print_function(Text *out, const MirFunction *function, const Annotator *annotator)
{
    Labels labels = {function};
    const NamePrinter names = {print_name, &labels};
    const uint64_t *named = find_named_blocks(function);
    print_preload_prologue(out, function);
    ARRAY_EACH (i, function->blocks) {
        if (bitset_has(named, i)) {
            print_label(out, ".LBB", function, i);
            text_put(out, ":\n");
        }
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[i]) {
            const Instruction *machine = &instruction->machine;
            if (machine->opcode == M_SI_RETURN_TO_EPILOG)
                text_put(out, "\t; return to shader part epilog\n");
            if (instruction_info(machine)->format == FORMAT_PSEUDO || machine->encoding == ENCODING_DUAL_Y)
                continue;
            const MirInstruction *second = machine->encoding == ENCODING_DUAL_X ? instruction->next : NULL;
            if (annotator)
                annotate(out, annotator->before, instruction, second, annotator->state);
            text_char(out, '\t');
            target_print(out, function->target, machine, second ? &second->machine : NULL, &names);
            if (annotator)
                annotate(out, annotator->after, instruction, second, annotator->state);
            text_char(out, '\n');
            if (machine->opcode == M_s_getpc_b64 && anchors_long_branch(instruction)) {
                print_label(out, ".Lpc", function, ++labels.anchor_count);
                text_put(out, ":\n");
            }
        }
    }
}
