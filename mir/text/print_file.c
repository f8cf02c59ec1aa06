/* Prints the documents of a MIR file: a header, and one for each function. */
#include "mir/text/keys.h"

/* Each entry is written between `before` and `after`, so that one function serves both styles of map. */
typedef struct {
    Text *out;
    const char *before, *after;
} Printer;

static void print_name(Text *out, const char *before, String name, const char *after)
{
    text_put(out, before);
    syntax_print_name(out, name, "\\x");
    text_put(out, after);
}

static void print_text_key(Printer p, const Key *key, const void *record)
{
    String text;
    memcpy(&text, (const char *)record + key->offset, sizeof text);
    if (!text.length)
        return;
    text_format(p.out, "%s%s", p.before, key->name);
    print_name(p.out, ": ", text, p.after);
}

static void print_number_key(Printer p, const Key *key, const void *record, const void *defaults)
{
    uint64_t value = 0, usual = 0; /* like the object writer, this expects a little-endian host */
    memcpy(&value, (const char *)record + key->offset, key->size);
    if (defaults)
        memcpy(&usual, (const char *)defaults + key->offset, key->size);
    if (value != usual && key->words)
        text_format(p.out, "%s%s: %s%s", p.before, key->name, key->words[value], p.after);
    else if (value != usual)
        text_format(p.out, "%s%s: %llu%s", p.before, key->name, (unsigned long long)value, p.after);
}

static void print_keys(Printer p, const Key *key, const void *record, const void *defaults)
{
    for (; key->name; key++) {
        if (key->size == KEY_IS_TEXT)
            print_text_key(p, key, record);
        else if (!key->if_true)
            print_number_key(p, key, record, defaults);
    }
}

static void print_set(Text *out, const char *key, unsigned set, const char *const *words)
{
    text_format(out, "  %s: [", key);
    for (; set; set &= set - 1)
        text_format(out, "%s%s", words[bits_trailing_zeros(set)], set & (set - 1) ? ", " : "");
    text_put(out, "]\n");
}

static void print_hex(Text *out, const char *before, const uint8_t *bytes, uint64_t size)
{
    text_put(out, before);
    text_char(out, '\'');
    for (uint64_t i = 0; bytes && i < size; i++) {
        text_char(out, "0123456789abcdef"[bytes[i] >> 4]);
        text_char(out, "0123456789abcdef"[bytes[i] & 15]);
    }
    text_char(out, '\'');
}

static void print_kernel(Text *out, const Kernel *kernel)
{
    text_put(out, "kernel:\n");
    print_set(out, "inputs", kernel->inputs, mir_inputs);
    if (kernel->declined_services)
        print_set(out, "declinedServices", kernel->declined_services, mir_services);
    print_keys((Printer){out, "  ", "\n"}, mir_kernel_keys, kernel, NULL);
    ARRAY_EACH (i, kernel->arguments) {
        print_name(
            out, i ? "    - { name: " : "  arguments:\n    - { name: ", kernel->arguments.items[i].name, "");
        print_keys((Printer){out, ", ", ""}, mir_argument_keys, &kernel->arguments.items[i], NULL);
        text_put(out, " }\n");
    }
}

static void print_symbol(Printer p, const MirModule *module, const Symbol *symbol)
{
    const Symbol *symbols = module->symbols.items;
    if (symbol->convention)
        text_format(p.out, "%sconvention: %s%s", p.before, conventions[symbol->convention].name, p.after);
    print_keys(p, mir_symbol_keys, symbol, NULL);
    if (symbol->is_alias) {
        text_put(p.out, p.before);
        print_name(p.out, "aliasee: ", symbols[symbol->aliasee].name, p.after);
        text_format(p.out, "%saliaseeOffset: %lld%s", p.before, (long long)symbol->aliasee_offset, p.after);
    }
    if (symbol->callees.count) {
        text_format(p.out, "%scallees: [", p.before);
        ARRAY_EACH (i, symbol->callees)
            print_name(p.out, i ? ", " : "", symbols[symbol->callees.items[i]].name, "");
        text_format(p.out, "]%s", p.after);
    }
    if (symbol->kind == SYMBOL_FUNCTION || !symbol->defined)
        return;
    print_hex(p.out, ", bytes: ", symbol->bytes, symbol->size);
    ARRAY_EACH (i, symbol->relocations) {
        const Relocation *relocation = &symbol->relocations.items[i];
        text_format(p.out, "%s\n      { offset: %llu, kind: %s, addend: %lld, ", i ? "," : ", relocations: [",
                    (unsigned long long)relocation->offset, syntax_relocations[relocation->kind],
                    (long long)relocation->addend);
        print_name(p.out, "symbol: ", symbols[relocation->symbol].name,
                   i + 1 < symbol->relocations.count ? " }" : " } ]");
    }
}

static void print_front_end_notes(Text *out, const FrontEndNotes *notes)
{
    ARRAY_EACH (i, notes->printf_formats)
        print_name(out, i ? "  - " : "printf:\n  - ", notes->printf_formats.items[i], "\n");
    if (notes->pal_metadata.length) {
        print_hex(out, "palMetadata: ", (const uint8_t *)notes->pal_metadata.bytes,
                  notes->pal_metadata.length);
        text_char(out, '\n');
    }
}

void mir_print_header(Text *out, const MirFile *file)
{
    const MirModule *module = file->module;
    const Target *target = &module->target;
    text_format(out, "---\nminigcn: %u\n", FORMAT_VERSION);
    if (module->triple.length)
        print_name(out, "triple: ", module->triple, "\n");
    text_format(out, "cpu: %s\nfeatures: ", target->processor->name);
    target_print_attributes(out, target);
    text_format(out, "\ncodeObjectVersion: %u\n", target->code_object_version);
    if (file->last_pass.length)
        print_name(out, "after: ", file->last_pass, "\n");
    print_front_end_notes(out, &module->front_end);
    text_put(out, file->unoptimized ? "optimized: false\nsymbols:\n" : "symbols:\n");
    ARRAY_EACH (i, module->symbols) {
        const Symbol *symbol = &module->symbols.items[i];
        print_name(out, "  - { name: ", symbol->name, "");
        if (symbol->kind != SYMBOL_FUNCTION || !symbol->defined) /* the rest are described with their code */
            print_symbol((Printer){out, ", ", ""}, module, symbol);
        text_put(out, " }\n");
    }
    text_put(out, "...\n");
}

void mir_print_function(Text *out, const MirFunction *function)
{
    const Symbol *symbol = mir_symbol(function);
    const Processor *processor = function->target->processor;
    Printer p = {out, "", "\n"};
    print_name(out, "---\nname: ", symbol->name, "\n");
    print_symbol(p, function->module, symbol);
    if (symbol->kernel)
        print_kernel(out, symbol->kernel);
    text_format(out, "form: %s\n%s", mir_forms[function->form],
                function->untracked ? "" : "tracksRegLiveness: true\n");
    print_keys(p, mir_function_keys, function,
               &(MirFunction){.vgpr_limit = processor->vgpr_count,
                              .sgpr_limit = processor->sgpr_count,
                              .vector_limit = target_vector_registers_for_group(function->target, 1)});
    bool any = false;
    for (unsigned i = 0; i < REG_AGPR0 - REG_VGPR0; i++) {
        if (bitset_has(function->whole_wave_vgprs, i)) {
            text_format(out, "%s%u", any ? ", " : "wholeWaveVGPRs: [", i);
            any = true;
        }
    }
    text_put(out, any ? "]\nbody: |\n" : "body: |\n");
    mir_print_body(out, function);
    text_put(out, "...\n");
}
