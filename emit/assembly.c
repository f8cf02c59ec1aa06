/* Prints a finished function as assembly: its labels, and a line for each instruction.
 * Needs: what output.h says. object/directives.c prints what surrounds the function, and target/print.c knows
 *        how to spell one instruction.
 *
 * A block gets a label only if an instruction names it. Labels hold the number of the function's symbol, so
 * that they differ throughout the file: .LBB2_5 is block 5 of symbol 2.
 *
 * A long branch has no field for its target. It adds the distance to what s_getpc_b64 gives, which is the
 * address of the next instruction. That place gets a label too, an *anchor*, and the assembler works the
 * distance out:
 *
 *         s_getpc_b64 s[62:63]
 *     .Lpc2_1:
 *         s_add_u32 s62, s62, (.LBB2_5-.Lpc2_1)&4294967295
 *         s_addc_u32 s63, s63, (.LBB2_5-.Lpc2_1)>>32
 *         s_setpc_b64 s[62:63] */
#include "emit/assembly.h"

#include "emit/inline_assembly.h"
#include "emit/preload.h"
#include "object/directives.h"
#include "target/coding.h"

typedef struct {
    Text *out;
    const MirFunction *function;
    const Annotator *annotator; /* or NULL */
    uint32_t anchor_count;      /* so far; also the number of the latest */
} Listing;

/* ---- Labels ---- */

static const char block_prefix[] = ".LBB";
static const char anchor_prefix[] = ".Lpc";

static void print_label(Text *out, const char *prefix, const MirFunction *function, uint32_t number)
{
    text_put(out, prefix);
    text_unsigned(out, function->symbol);
    text_char(out, '_');
    text_unsigned(out, number);
}

static void define_label(const Listing *listing, const char *prefix, uint32_t number)
{
    print_label(listing->out, prefix, listing->function, number);
    text_put(listing->out, ":\n");
}

static void print_half_of_distance(Text *out, const Listing *listing, const Operand *block)
{
    text_char(out, '(');
    print_label(out, block_prefix, listing->function, block->index);
    text_char(out, '-');
    print_label(out, anchor_prefix, listing->function, listing->anchor_count);
    text_put(out, block->part == RELOCATION_REL32_HI ? ")>>32" : ")&4294967295");
}

/* target_print calls this for each operand that is a symbol or a block. */
static void print_name(Text *out, const Instruction *instruction, const Operand *operand, const void *state)
{
    const Listing *listing = state;
    const MirFunction *function = listing->function;
    if (operand->kind == OPERAND_SYMBOL)
        directive_reference(out, &function->module->symbols, operand->index, operand->part,
                            instruction->offset);
    else if (instruction_has(instruction, BRANCHES))
        print_label(out, block_prefix, function, operand->index);
    else
        print_half_of_distance(out, listing, operand);
}

/* NULL if it has none. */
static const Operand *block_operand(const MirInstruction *instruction)
{
    MIR_EACH_OPERAND (operand, instruction)
        if (operand->kind == OPERAND_BLOCK)
            return operand;
    return NULL;
}

/* s_getpc_b64 also finds symbols, which need no anchor. */
static bool starts_long_branch(const MirInstruction *instruction)
{
    if (instruction->machine.opcode != M_s_getpc_b64)
        return false;
    for (const MirInstruction *next = instruction->next; next; next = next->next) {
        if (next->machine.opcode == M_s_getpc_b64)
            return false;
        if (!instruction_has(&next->machine, BRANCHES) && block_operand(next))
            return true;
    }
    return false;
}

/* Returns a bit set. Only the scalar instructions at a block's end can name blocks, so the rest is not
 * searched. */
static const uint64_t *find_named_blocks(const MirFunction *function)
{
    uint64_t *named = bitset_new(function->arena, function->blocks.count);
    ARRAY_EACH (b, function->blocks) {
        for (const MirInstruction *at = function->blocks.items[b].last; at; at = at->previous) {
            Format format = instruction_format(&at->machine);
            if (!format_is_salu(format) && format != FORMAT_PSEUDO)
                break;
            const Operand *block = block_operand(at);
            if (block)
                bitset_add(named, block->index);
        }
    }
    return named;
}

/* ---- Instructions ---- */

/* Calls one of the annotator's functions for an instruction, or for both halves of a dual issue. */
static void annotate(const Listing *listing, Annotation *annotation, const MirInstruction *instruction)
{
    if (!annotation)
        return;
    annotation(listing->out, instruction, listing->annotator->state);
    if (instruction->machine.encoding == ENCODING_DUAL_X)
        annotation(listing->out, instruction->next, listing->annotator->state);
}

static void print_line(const Listing *listing, const MirInstruction *instruction)
{
    const NamePrinter names = {print_name, listing};
    const Instruction *second_half = NULL;
    if (instruction->machine.encoding == ENCODING_DUAL_X)
        second_half = &instruction->next->machine;

    if (listing->annotator)
        annotate(listing, listing->annotator->before, instruction);
    text_char(listing->out, '\t');
    target_print(listing->out, listing->function->target, &instruction->machine, second_half, &names);
    if (listing->annotator)
        annotate(listing, listing->annotator->after, instruction);
    text_char(listing->out, '\n');
}

static void print_block(Listing *listing, const MirBlock *block)
{
    MIR_EACH_INSTRUCTION (instruction, block) {
        const Instruction *machine = &instruction->machine;
        if (machine->opcode == M_SI_RETURN_TO_EPILOG)
            text_put(listing->out, "\t; return to shader part epilog\n");
        if (machine->opcode == M_ASM_MARKER)
            emit_assembly_comments(listing->out, listing->function, machine);
        /* The pseudo-instructions that are left take no room, and a second half is on the line of its first.
         */
        if (instruction_format(machine) == FORMAT_PSEUDO || machine->encoding == ENCODING_DUAL_Y)
            continue;
        print_line(listing, instruction);
        if (starts_long_branch(instruction)) {
            listing->anchor_count++;
            define_label(listing, anchor_prefix, listing->anchor_count);
        }
    }
}

static void print_preload_prologue(Listing *listing)
{
    MirBlock prologue = preload_prologue(listing->function);
    if (!prologue.first)
        return;
    text_put(listing->out, "\t; for firmware that does not preload arguments\n");
    print_block(listing, &prologue);
    text_format(listing->out, "\t.p2align\t%u\n", bits_trailing_zeros(PRELOAD_PROLOGUE_SIZE));
}

void assembly_print_function(Text *out, const MirFunction *function, const Annotator *annotator)
{
    Listing listing = {out, function, annotator};
    const uint64_t *named = find_named_blocks(function);
    print_preload_prologue(&listing);
    ARRAY_EACH (b, function->blocks) {
        if (bitset_has(named, b))
            define_label(&listing, block_prefix, b);
        print_block(&listing, &function->blocks.items[b]);
    }
}
