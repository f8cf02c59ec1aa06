/* Encodes or prints each function into its symbol, and has object/ put the file together. */
#include "emit/output.h"

#include "emit/preload.h"
#include "object/descriptor.h"
#include "object/directives.h"
#include "object/sections.h"
#include "object/writer.h"
#include "target/coding.h"

#include <stdlib.h>

struct Output {
    MirModule *module;
    OutputKind kind;
    const Annotator *annotator;
    AssemblyFile file;
    size_t fetched; /* how much of its room has pages */
};

/* A text that outgrows its room is copied. Untouched room costs no memory, but counts against `ulimit -v`. */
enum { LEAST_ROOM = 16 << 10, ROOM_AN_INPUT_BYTE = 2 };

Output *output_begin(MirModule *module, OutputKind kind, size_t input_size)
{
    Output *output = ARENA_NEW(&module->context->module, Output);
    *output = (Output){module, kind};
    size_t room = LEAST_ROOM + ROOM_AN_INPUT_BYTE * input_size;
    if (kind == OUTPUT_ASSEMBLY)
        output->file = directives_begin(module->context, &module->target, module->triple, room);
    return output;
}

void output_annotate(Output *output, const Annotator *annotator)
{
    output->annotator = annotator;
}

/* ---- One function ---- */

/* A word that waits for a block's address. */
typedef struct {
    const MirInstruction *instruction;
    const Operand *block;
    uint32_t word;
    uint32_t anchor; /* the word from which the distance is counted */
} Fixup;

typedef struct {
    const MirFunction *function;
    Text code;
    ARRAY(Fixup) fixups;
    uint32_t anchor; /* the word after the latest s_getpc_b64 */
} Encoder;

static uint32_t word_count(const Encoder *encoder)
{
    return (uint32_t)(encoder->code.length / sizeof(uint32_t));
}

/* The operand is in the last word so far. */
static void note_address(Encoder *encoder, const MirInstruction *instruction, const Operand *operand)
{
    const MirFunction *function = encoder->function;
    uint32_t end = word_count(encoder);
    uint32_t last = end - 1;
    if (operand->kind == OPERAND_SYMBOL) {
        Relocation relocation = {last * sizeof last, operand->index, operand->part,
                                 instruction->machine.offset};
        ARRAY_PUSH(&function->module->context->module, mir_symbol(function)->relocations, relocation);
        return;
    }
    uint32_t anchor = instruction_has(&instruction->machine, BRANCHES) ? end : encoder->anchor;
    ARRAY_PUSH(function->arena, encoder->fixups, (Fixup){instruction, operand, last, anchor});
}

static void encode(Encoder *encoder, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    if (instruction_info(machine)->format == FORMAT_PSEUDO)
        return;
    if (machine->encoding != ENCODING_DUAL_Y) {
        uint32_t *words = (uint32_t *)text_reserve(&encoder->code, MAX_INSTRUCTION_WORDS * sizeof *words);
        const Instruction *second = machine->encoding == ENCODING_DUAL_X ? &instruction->next->machine : NULL;
        encoder->code.length +=
            target_encode(encoder->function->target, machine, second, words) * sizeof *words;
    }
    for (unsigned i = 0; i < instruction_info(machine)->operand_count; i++)
        if (machine->operands[i].kind == OPERAND_BLOCK || machine->operands[i].kind == OPERAND_SYMBOL)
            note_address(encoder, instruction, &machine->operands[i]);
    if (machine->opcode == M_s_getpc_b64)
        encoder->anchor = word_count(encoder);
}

static void apply_fixup(Encoder *encoder, const Fixup *fixup, const uint32_t *starts)
{
    uint32_t *word = (uint32_t *)encoder->code.bytes + fixup->word;
    int64_t distance = (int64_t)starts[fixup->block->index] - fixup->anchor;
    if (!instruction_has(&fixup->instruction->machine, BRANCHES)) {
        uint64_t bytes = (uint64_t)distance * sizeof *word;
        *word = (uint32_t)(fixup->block->part == RELOCATION_REL32_HI ? bytes >> 32 : bytes);
        return;
    }
    if (distance != (int16_t)distance)
        diag_fail(encoder->function->module->context, DIAG_INVALID, fixup->instruction->origin,
                  "a branch reaches 32767 words, and bb.%u is %lld away", fixup->block->index,
                  llabs(distance));
    *word = (*word & 0xffff0000) | (uint16_t)distance;
}

static void encode_preload_prologue(Encoder *encoder)
{
    MirBlock prologue = preload_prologue(encoder->function);
    if (!prologue.first)
        return;
    MIR_EACH_INSTRUCTION (instruction, &prologue)
        encode(encoder, instruction);
    while (encoder->code.length < PRELOAD_PROLOGUE_SIZE)
        text_bytes(&encoder->code, &(uint32_t){WORD_NOP}, sizeof(uint32_t));
}

static String encode_function(const MirFunction *function)
{
    Encoder encoder = {function, {.arena = function->arena}};
    uint32_t *starts = ARENA_UNCLEARED(function->arena, uint32_t, function->blocks.count);
    encode_preload_prologue(&encoder);
    ARRAY_EACH (i, function->blocks) {
        starts[i] = word_count(&encoder);
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[i])
            encode(&encoder, instruction);
    }
    ARRAY_EACH (i, encoder.fixups)
        apply_fixup(&encoder, &encoder.fixups.items[i], starts);
    return text_view(&encoder.code);
}

static String keep(Arena *arena, String string)
{
    char *copy = arena_allocate_uncleared(arena, string.length);
    if (string.length)
        memcpy(copy, string.bytes, string.length);
    return (String){copy, string.length};
}

static void fetch_room(Output *output)
{
    const Text *text = &output->file.text;
    if (text->length > ARENA_STRIDE && text->length + ARENA_STRIDE / 2 > output->fetched) {
        output->fetched = MIN(text->length + 2 * (size_t)ARENA_STRIDE, text->capacity);
        arena_fetch_pages(text->bytes + text->length, output->fetched - text->length);
    }
}

/* The verifier says the same, but it does not always run. Without its family's row, an instruction would be
 * encoded as whichever has the number 0. */
static void check_opcodes(const MirFunction *function)
{
    const Target *target = function->target;
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            if (!target_has_opcode(target, instruction->machine.opcode))
                diag_fail(function->module->context, DIAG_INTERNAL, instruction->origin,
                          "%s has no instruction '%s'", target->processor->name,
                          instruction_info(&instruction->machine)->mnemonic);
}

void output_function(Output *output, const MirFunction *function)
{
    check_opcodes(function);
    Symbol *symbol = mir_symbol(function);
    Arena *arena = &function->module->context->module;
    const SymbolArray *symbols = &output->module->symbols;
    bool is_on_thread = function->module != output->module;
    bool is_text = output->kind == OUTPUT_ASSEMBLY;
    if (is_text && !is_on_thread && directives_open_function(&output->file, symbols, function->symbol)) {
        fetch_room(output);
        assembly_print_function(&output->file.text, function, output->annotator);
        directives_close_function(&output->file, symbols);
    } else if (is_text) {
        Text text = {.arena = function->arena};
        assembly_print_function(&text, function, output->annotator);
        symbol->assembly = keep(arena, text_view(&text));
    } else {
        String code = keep(arena, encode_function(function));
        symbol->bytes = (const uint8_t *)code.bytes;
        symbol->size = code.length;
    }
}

/* ---- The module ---- */

static int compare_offsets(const void *first, const void *second)
{
    const Relocation *a = first;
    const Relocation *b = second;
    if (a->offset == b->offset)
        return 0;
    return a->offset < b->offset ? -1 : 1;
}

static void check_descriptor_name(const MirModule *module, String name)
{
    ARRAY_EACH (i, module->symbols)
        if (symbol_has_descriptor(&module->target, &module->symbols.items[i]) &&
            string_equal(module->symbols.items[i].name, descriptor_kernel_name(name)))
            diag_fail(module->context, DIAG_UNSUPPORTED, NO_LOCATION,
                      "'%.*s' is also the name of a kernel's descriptor; rename it", STRING_ARGUMENTS(name));
}

String output_finish(Output *output)
{
    MirModule *module = output->module;
    Context *c = module->context;
    ARRAY_EACH (i, module->symbols) {
        Symbol *symbol = &module->symbols.items[i];
        if (symbol->kind != SYMBOL_FUNCTION && symbol->relocations.count)
            qsort(symbol->relocations.items, symbol->relocations.count, sizeof(Relocation), compare_offsets);
        if (symbol->defined && descriptor_kernel_name(symbol->name).length)
            check_descriptor_name(module, symbol->name);
        if (output->kind == OUTPUT_ASSEMBLY && !directive_can_name(symbol))
            diag_fail(c, DIAG_UNSUPPORTED, symbol->location,
                      "the assembler reserves the name '%.*s'; rename it, or use -filetype=obj",
                      STRING_ARGUMENTS(symbol->name));
    }
    ModuleNotes notes =
        metadata_build(&c->scratch, &module->target, module->triple, &module->symbols, &module->front_end);
    if (output->kind == OUTPUT_ASSEMBLY)
        return directives_finish(&output->file, &module->symbols, notes);
    return object_write(c, &module->target, &module->symbols, notes, output->kind == OUTPUT_LINKED);
}
