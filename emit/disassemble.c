/* Disassembly is lifting, and then the printing of any other module, with comments. */
#include "emit/disassemble.h"

#include "emit/assembly.h"
#include "mir/lift/lifter.h"
#include "object/directives.h"
#include "object/metadata.h"
#include "support/bits.h"

enum { COMMENT_COLUMN = 64 };

typedef struct {
    const Symbol *symbol;
    const uint8_t *sizes;
    uint64_t address;
    uint32_t word;     /* the next to be printed */
    size_t line_start; /* in the text */
} Listing;

static uint32_t take_word(Listing *listing)
{
    uint32_t word = 0;
    memcpy(&word, listing->symbol->bytes + sizeof word * listing->word++, sizeof word);
    return word;
}

static void print_digits(Text *out, const char *before, uint64_t value, unsigned count)
{
    text_put(out, before);
    for (unsigned digit = MAX(count, (bits_length(value) + 3) / 4); digit--;)
        text_char(out, "0123456789abcdef"[value >> 4 * digit & 15]);
}

static void start_comment(Text *out, const Listing *listing, uint32_t word)
{
    while (out->length - listing->line_start < COMMENT_COLUMN)
        text_char(out, ' ');
    print_digits(out, " ; ", listing->address + sizeof word * word, 6);
    text_char(out, ':');
}

/* Each starts with a newline, and the last is left open. */
static void print_unknown_words(Text *out, Listing *listing)
{
    while (listing->word < listing->symbol->size / 4 && !listing->sizes[listing->word]) {
        listing->line_start = out->length + 1;
        print_digits(out, "\n\t.long 0x", take_word(listing), 8);
        start_comment(out, listing, listing->word - 1);
        text_put(out, " no instruction that minigcn knows");
    }
}

static void start_line(Text *out, const MirInstruction *instruction, void *state)
{
    (void)instruction;
    ((Listing *)state)->line_start = out->length;
}

static void end_line(Text *out, const MirInstruction *instruction, void *state)
{
    Listing *listing = state;
    if (instruction->machine.encoding == ENCODING_DUAL_Y)
        return;
    start_comment(out, listing, listing->word);
    for (unsigned count = listing->sizes[listing->word]; count; count--)
        print_digits(out, " ", take_word(listing), 8);
    print_unknown_words(out, listing);
}

static void disassemble_function(Lifter *lifter, const Piece *piece)
{
    Symbol *symbol = &lifter->module->symbols.items[piece->symbol];
    Listing listing = {symbol, .address = piece_code_address(piece)};
    const MirFunction *function = lift_function(lifter, &lifter->c->function, piece, &listing.sizes);
    Text text = {.arena = &lifter->c->module};
    print_unknown_words(&text, &listing);
    size_t skipped = text.length ? 1 : 0; /* the first newline */
    if (skipped)
        text_char(&text, '\n');
    assembly_print_function(&text, function, &(Annotator){start_line, end_line, &listing});
    for (uint64_t at = symbol->size / 4 * 4; at < symbol->size; at++)
        text_format(&text, "\t.byte %u\n", symbol->bytes[at]);
    symbol->assembly = text.length ? (String){text.bytes + skipped, text.length - skipped} : (String){0};
    arena_reset(&lifter->c->function);
}

String disassemble_object(Context *c, String file, String attributes)
{
    Lifter lifter = lift_symbols(c, file, attributes, true);
    const MirModule *module = lifter.module;
    ARRAY_EACH (i, lifter.pieces)
        if (module->symbols.items[lifter.pieces.items[i].symbol].kind == SYMBOL_FUNCTION)
            disassemble_function(&lifter, &lifter.pieces.items[i]);
    ModuleNotes notes = {lifter.object->metadata};
    ARRAY_EACH (i, lifter.object->sections) {
        const ObjectSection *section = &lifter.object->sections.items[i];
        if (section->bytes && string_equal(section->name, STRING(SHADER_REGISTER_SECTION)))
            notes.registers = (String){(const char *)section->bytes, section->size};
    }
    AssemblyFile listing = directives_begin(c, &module->target, module->triple, 0);
    return directives_finish(&listing, &module->symbols, notes);
}
