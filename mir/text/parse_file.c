/* Reads the documents of a MIR file: a header, or LLVM's IR in its place, and one for each function. */
#include "mir/text/keys.h"
#include "object/document.h"
#include "support/yaml.h"
#include "target/target_id.h"

/* What LLVM writes of a function and no pass here needs. */
static const char *const llvm_keys[] = {"alignment",
                                        "exposesReturnsTwice",
                                        "legalized",
                                        "regBankSelected",
                                        "selected",
                                        "failedISel",
                                        "hasWinCFI",
                                        "noPhis",
                                        "noVRegs",
                                        "hasFakeUses",
                                        "callsEHReturn",
                                        "callsUnwindInit",
                                        "hasEHCatchret",
                                        "hasEHContTarget",
                                        "hasEHScopes",
                                        "hasEHFunclets",
                                        "isOutlined",
                                        "debugInstrRef",
                                        "failsVerification",
                                        "tracksDebugUserValues",
                                        "liveins",
                                        "frameInfo",
                                        "fixedStack",
                                        "stack",
                                        "entry_values",
                                        "callSites",
                                        "debugValueSubstitutions",
                                        "constants",
                                        "machineFunctionInfo",
                                        NULL};

/* ---- Values ---- */

#define FAIL(reader, node, ...) diag_fail((reader)->context, DIAG_INVALID, (node)->location, __VA_ARGS__)

static const Yaml *expect(const MirReader *reader, const Yaml *node, YamlKind kind)
{
    static const char *const kinds[] = {"a single value", "'|' and indented lines", "a list",
                                        "keys and values"};
    if (node->kind != kind && !(kind >= YAML_LIST && node->kind == YAML_SCALAR && !node->text.length))
        FAIL(reader, node, "expected %s", kinds[kind]);
    return node;
}

static const Yaml *require(const MirReader *reader, const Yaml *map, const char *key, YamlKind kind)
{
    const Yaml *value = yaml_find(expect(reader, map, YAML_MAP), key);
    if (!value)
        FAIL(reader, map, "'%s:' is missing", key);
    return expect(reader, value, kind);
}

static int64_t read_number(const MirReader *reader, const Yaml *node, int64_t least, int64_t most)
{
    int64_t number;
    if (!syntax_read_number(node->text, &number) || number < least || number > most)
        FAIL(reader, node, "expected a number from %lld to %lld", (long long)least, (long long)most);
    return number;
}

static unsigned read_word(const MirReader *reader, const Yaml *node, const char *const *words)
{
    int found = syntax_find(words, node->text);
    if (found >= 0)
        return (unsigned)found;
    Text choices = {.arena = &reader->context->scratch};
    for (unsigned i = 0; words[i]; i++) {
        if (i > 0)
            text_put(&choices, words[i + 1] ? ", " : " or ");
        text_put(&choices, words[i]);
    }
    FAIL(reader, node, "expected %s", text_terminated(&choices));
}

static unsigned read_set(const MirReader *reader, const Yaml *list, const char *const *words)
{
    unsigned set = 0;
    YAML_EACH (word, expect(reader, list, YAML_LIST))
        set |= 1U << read_word(reader, word, words);
    return set;
}

static String read_hex(const MirReader *reader, const Yaml *node)
{
    String digits = expect(reader, node, YAML_SCALAR)->text;
    uint8_t *bytes = ARENA_ARRAY(&reader->context->module, uint8_t, digits.length / 2 + 1);
    for (size_t i = 0; i < digits.length; i++) {
        if (digits.length % 2 || syntax_hex_digit(digits.bytes[i]) < 0)
            FAIL(reader, node, "expected two hexadecimal digits for each byte");
        bytes[i / 2] = (uint8_t)(bytes[i / 2] << 4 | syntax_hex_digit(digits.bytes[i]));
    }
    return (String){(const char *)bytes, digits.length / 2};
}

static bool key_is(const Yaml *entry, const char *key)
{
    return string_equal(entry->key, string_from(key));
}

/* False if the table lacks the entry's key. */
static bool read_key(const MirReader *reader, const Yaml *entry, const Key *key, void *record)
{
    while (key->name && !key_is(entry, key->name))
        key++;
    if (!key->name)
        return false;
    if (key->size == KEY_IS_TEXT) {
        memcpy((char *)record + key->offset, &expect(reader, entry, YAML_SCALAR)->text, sizeof(String));
        return true;
    }
    uint64_t value = key->words ? read_word(reader, entry, key->words)
                                : (uint64_t)read_number(reader, entry, 0, key->most);
    if (key->if_true && value)
        value = key->if_true;
    if (strstr(key->name, "lign") && value && !bits_is_power_of_two(value))
        FAIL(reader, entry, "an alignment is a power of two");
    memcpy((char *)record + key->offset, &value, key->size);
    return true;
}

static _Noreturn void unknown_key(const MirReader *reader, const Yaml *entry)
{
    diag_fail(reader->context, DIAG_INVALID, entry->key_location, "unknown key '%.*s'",
              STRING_ARGUMENTS(entry->key));
}

/* ---- Symbols ---- */

uint32_t mir_symbol_named(MirReader *reader, String name)
{
    Arena *arena = &reader->context->module;
    uint32_t *index = names_find(reader->symbols, name);
    if (!index) {
        names_add(arena, &reader->symbols, name, index = ARENA_NEW(arena, uint32_t));
        *index = reader->module->symbols.count;
        ARRAY_PUSH(arena, reader->module->symbols, (Symbol){.name = name});
    }
    return *index;
}

static uint32_t read_symbol_name(MirReader *reader, const Yaml *node)
{
    if (!node->text.length || memchr(node->text.bytes, 0, node->text.length))
        FAIL(reader, node, "expected a name, with no zero byte in it");
    return mir_symbol_named(reader, expect(reader, node, YAML_SCALAR)->text);
}

static void read_kernel(MirReader *reader, const Yaml *map, Kernel *kernel)
{
    YAML_EACH (entry, expect(reader, map, YAML_MAP)) {
        if (key_is(entry, "inputs")) {
            kernel->inputs |= read_set(reader, entry, mir_inputs);
        } else if (key_is(entry, "declinedServices")) {
            kernel->declined_services = (uint8_t)read_set(reader, entry, mir_services);
        } else if (key_is(entry, "arguments")) {
            YAML_EACH (listed, expect(reader, entry, YAML_LIST)) {
                KernelArgument argument = {require(reader, listed, "name", YAML_SCALAR)->text};
                YAML_EACH (field, listed)
                    if (!key_is(field, "name") && !read_key(reader, field, mir_argument_keys, &argument))
                        unknown_key(reader, field);
                ARRAY_PUSH(&reader->context->module, kernel->arguments, argument);
            }
        } else if (!read_key(reader, entry, mir_kernel_keys, kernel)) {
            unknown_key(reader, entry);
        }
    }
    if (kernel->preloaded_words && !kernel_is_lifted(kernel) &&
        (!target_has(&reader->module->target, FEATURE_ACCUMULATORS) ||
         !(kernel->inputs >> INPUT_ARGUMENT_POINTER & 1) ||
         kernel_user_sgpr_count(&reader->module->target, kernel_inputs(kernel)) > MAX_USER_SGPRS))
        FAIL(reader, map,
             "preloadedWords needs a processor that preloads, kernargSegmentPtr, and room in %u SGPRs",
             MAX_USER_SGPRS);
}

static void read_contents(MirReader *reader, const Yaml *map, Symbol *symbol)
{
    const Yaml *hex = yaml_find(map, "bytes"), *relocations = yaml_find(map, "relocations");
    if (symbol->kind == SYMBOL_LDS && (hex || relocations))
        FAIL(reader, map, "a variable in LDS has no contents");
    symbol->defined = hex;
    symbol->align = MAX(symbol->align, 1);
    if (hex && hex->text.length) {
        if (hex->text.length != 2 * symbol->size)
            FAIL(reader, hex, "expected two hexadecimal digits for each byte of 'size', or none");
        symbol->bytes = (const uint8_t *)read_hex(reader, hex).bytes;
    }
    if (!relocations)
        return;

    YAML_EACH (listed, expect(reader, relocations, YAML_LIST)) {
        static const RelocationKind kinds[] = {RELOCATION_ABS64, RELOCATION_REL64, RELOCATION_REL32};
        const char *const names[] = {syntax_relocations[kinds[0]], syntax_relocations[kinds[1]],
                                     syntax_relocations[kinds[2]], NULL};
        RelocationKind kind = kinds[read_word(reader, require(reader, listed, "kind", YAML_SCALAR), names)];
        int64_t last = (int64_t)symbol->size - (kind == RELOCATION_REL32 ? 4 : 8);
        int64_t offset = read_number(reader, require(reader, listed, "offset", YAML_SCALAR), 0, last);
        Relocation relocation = {
            (uint64_t)offset, read_symbol_name(reader, require(reader, listed, "symbol", YAML_SCALAR)), kind,
            read_number(reader, require(reader, listed, "addend", YAML_SCALAR), INT64_MIN, INT64_MAX)};
        ARRAY_PUSH(&reader->context->module, symbol->relocations, relocation);
    }
}

/* False if the key is not a symbol's. */
static bool read_symbol_key(MirReader *reader, const Yaml *entry, Symbol *symbol)
{
    if (key_is(entry, "convention")) {
        const char *names[CONVENTION_COUNT + 1] = {0};
        for (unsigned i = 0; i < CONVENTION_COUNT; i++)
            names[i] = conventions[i].name;
        symbol->convention = read_word(reader, entry, names);
    } else if (key_is(entry, "aliasee")) {
        symbol->is_alias = true;
        symbol->aliasee = read_symbol_name(reader, entry);
    } else if (key_is(entry, "aliaseeOffset")) {
        symbol->aliasee_offset = read_number(reader, entry, INT64_MIN, INT64_MAX);
    } else if (key_is(entry, "callees")) {
        YAML_EACH (callee, expect(reader, entry, YAML_LIST)) {
            uint32_t index = read_symbol_name(reader, callee);
            ARRAY_PUSH(&reader->context->module, symbol->callees, index);
        }
    } else {
        return key_is(entry, "name") || read_key(reader, entry, mir_symbol_keys, symbol);
    }
    return true;
}

static void read_symbols(MirReader *reader, const Yaml *list)
{
    YAML_EACH (listed, expect(reader, list, YAML_LIST)) /* their order is that of the output */
        read_symbol_name(reader, require(reader, listed, "name", YAML_SCALAR));
    YAML_EACH (listed, list) {
        uint32_t index = read_symbol_name(reader, yaml_find(listed, "name"));
        /* A copy, since a new name may move the array. */
        Symbol symbol = {reader->module->symbols.items[index].name, .location = listed->location};
        YAML_EACH (entry, listed)
            if (!key_is(entry, "bytes") && !key_is(entry, "relocations") &&
                !read_symbol_key(reader, entry, &symbol))
                unknown_key(reader, entry);
        if (symbol.kind != SYMBOL_FUNCTION)
            read_contents(reader, listed, &symbol);
        reader->module->symbols.items[index] = symbol;
    }
}

/* Of the IR that LLVM puts first in its files, only each function's calling convention matters. */
static void read_llvm_definitions(MirReader *reader, MirFile *file, String ir)
{
    bool in_definition = false;
    CallingConvention convention = CONVENTION_C;
    for (size_t start = 0, end = 0; start < ir.length; start = ++end) {
        while (end < ir.length && (unsigned char)ir.bytes[end] > ' ' && ir.bytes[end] != '(')
            end++;
        String word = {ir.bytes + start, end - start};
        if (string_equal(word, STRING("define"))) {
            in_definition = true;
            convention = CONVENTION_C;
        }
        for (unsigned i = 0; i < CONVENTION_COUNT; i++)
            if (string_equal(word, string_from(conventions[i].name)))
                convention = i;
        if (in_definition && word.length > 1 && word.bytes[0] == '@') {
            size_t quotes = word.length > 3 && word.bytes[1] == '"';
            uint32_t index =
                mir_symbol_named(reader, (String){word.bytes + 1 + quotes, word.length - 1 - 2 * quotes});
            reader->module->symbols.items[index].convention = convention;
            if (convention == CONVENTION_KERNEL)
                file->llvm_kernel = (Location)(word.bytes - reader->source.bytes + 1);
            in_definition = false;
        }
    }
}

/* ---- Functions ---- */

static void declare_registers(MirReader *reader, const Yaml *list)
{
    YAML_EACH (listed, expect(reader, list, YAML_LIST)) {
        DeclaredRegister declared = {
            (uint32_t)read_number(reader, require(reader, listed, "id", YAML_SCALAR), 0, INT32_MAX)};
        /* LLVM also lists registers that are gone, so a class that we lack is an error only where it is used.
         */
        if (register_class_named(require(reader, listed, "class", YAML_SCALAR)->text, &declared.class))
            ARRAY_PUSH(&reader->context->scratch, reader->declared, declared);
    }
}

/* The earliest form that the code can be in, but for having no virtual registers. */
static MirForm infer_form(Arena *arena, const MirFunction *function)
{
    if (!function->registers.count)
        return FORM_PHYSICAL;
    uint64_t *defined = bitset_new(arena, function->registers.count);
    bool redefines = false;
    ARRAY_EACH (b, function->blocks) {
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
            if (instruction->machine.opcode == M_PHI || instruction->machine.opcode == M_REG_SEQUENCE)
                return FORM_SSA;
            MIR_EACH_OPERAND (operand, instruction) {
                if (operand->kind == OPERAND_VIRTUAL && operand->flags & OPERAND_DEF) {
                    redefines |= bitset_has(defined, operand->index) ||
                                 operand->width != mir_class(function, operand->index)->width;
                    bitset_add(defined, operand->index);
                }
            }
        }
    }
    return redefines ? FORM_VIRTUAL : FORM_SSA;
}

/* For a file that does not list them: all that the function names. */
static void infer_callees(Arena *arena, const MirFunction *function)
{
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            MIR_EACH_OPERAND (operand, instruction)
                if (operand->kind == OPERAND_SYMBOL &&
                    function->module->symbols.items[operand->index].kind == SYMBOL_FUNCTION)
                    ARRAY_PUSH(arena, mir_symbol(function)->callees, operand->index);
}

static MirFunction *read_function(MirReader *reader, const Yaml *map)
{
    Context *c = reader->context;
    const Yaml *name = require(reader, map, "name", YAML_SCALAR), *form = NULL, *body = NULL;
    MirFunction *function = mir_new_function(&c->module, reader->module, read_symbol_name(reader, name));
    Symbol symbol = *mir_symbol(function);
    Kernel *kernel = ARENA_NEW(&c->module, Kernel);
    if (symbol.defined || symbol.kind != SYMBOL_FUNCTION)
        FAIL(reader, name, "'%.*s' is already defined", STRING_ARGUMENTS(name->text));
    *kernel = (Kernel){.max_group_size = 1024};
    function->untracked = true;
    reader->declared.count = reader->declared.capacity = 0;
    YAML_EACH (entry, map) {
        if (key_is(entry, "form")) {
            form = entry;
        } else if (key_is(entry, "body")) {
            if (body)
                FAIL(reader, entry, "a second body; a line of '---' must come between two functions");
            body = entry;
        } else if (key_is(entry, "kernel")) {
            read_kernel(reader, entry, kernel);
        } else if (key_is(entry, "registers")) {
            declare_registers(reader, entry);
        } else if (key_is(entry, "tracksRegLiveness")) {
            function->untracked = !read_word(reader, entry, mir_booleans);
        } else if (key_is(entry, "wholeWaveVGPRs")) {
            YAML_EACH (vgpr, expect(reader, entry, YAML_LIST))
                bitset_add(function->whole_wave_vgprs,
                           (size_t)read_number(reader, vgpr, 0, REG_AGPR0 - REG_VGPR0 - 1));
        } else if (!read_symbol_key(reader, entry, &symbol) &&
                   !read_key(reader, entry, mir_function_keys, function) && !key_is(entry, "isSSA") &&
                   syntax_find(llvm_keys, entry->key) < 0) {
            unknown_key(reader, entry);
        }
    }
    if (symbol.kind != SYMBOL_FUNCTION)
        FAIL(reader, name, "only a function has a body");
    symbol.defined = true;
    symbol.location = name->location;
    symbol.kernel = symbol.convention == CONVENTION_KERNEL ? kernel : NULL;
    *mir_symbol(function) = symbol;
    mir_parse_body(reader, function, require(reader, map, "body", YAML_BLOCK)->text);
    function->form = form ? read_word(reader, form, mir_forms) : infer_form(&c->scratch, function);
    if (function->has_calls && !symbol.callees.count)
        infer_callees(&c->module, function);
    arena_reset(&c->scratch);
    return function;
}

/* The caller's processor replaces the header's, and the caller's attributes come after the header's. */
static void read_target(MirReader *reader, const Yaml *map, String *cpu, String *attributes)
{
    Context *c = reader->context;
    const Yaml *named = yaml_find(map, "cpu"), *features = yaml_find(map, "features");
    TargetId id = {STRING(""), STRING("")};
    if (named)
        id = target_id_read(c, named->text, named->location);
    if (features && id.attributes.length && target_find_processor(id.processor)) {
        Target own = target_choose(c, named->text, STRING(""));
        Target changed = target_choose(c, named->text, features->text);
        const char *setting = target_opposed_setting(&own, &changed);
        if (setting)
            FAIL(reader, features, "this reverses the %s setting of the target ID", setting);
    }
    if (!cpu->length)
        *cpu = id.processor;
    Text all = {.arena = &c->module};
    text_string(&all, id.attributes);
    if (features)
        text_format(&all, "%.*s,", STRING_ARGUMENTS(features->text));
    text_string(&all, *attributes);
    *attributes = text_view(&all);
}

static void read_header(MirReader *reader, MirFile *file, const Yaml *map)
{
    YAML_EACH (entry, map) {
        if (key_is(entry, "minigcn")) {
            if (read_number(reader, entry, 1, INT32_MAX) > FORMAT_VERSION)
                diag_fail(reader->context, DIAG_UNSUPPORTED, entry->location,
                          "a later release of minigcn wrote this file");
        } else if (key_is(entry, "triple")) {
            reader->module->triple = entry->text;
        } else if (key_is(entry, "cpu") || key_is(entry, "features")) {
            continue; /* read_target */
        } else if (key_is(entry, "codeObjectVersion")) {
            reader->module->target.code_object_version = (uint8_t)read_number(reader, entry, 4, 6);
        } else if (key_is(entry, "after")) {
            file->last_pass = entry->text;
            file->last_pass_location = entry->location;
        } else if (key_is(entry, "optimized")) {
            file->unoptimized = !read_word(reader, entry, mir_booleans);
        } else if (key_is(entry, "printf")) {
            YAML_EACH (format, expect(reader, entry, YAML_LIST))
                ARRAY_PUSH(&reader->context->module, reader->module->front_end.printf_formats,
                           expect(reader, format, YAML_SCALAR)->text);
        } else if (key_is(entry, "palMetadata")) {
            reader->module->front_end.pal_metadata = read_hex(reader, entry);
            if (!document_read(&reader->context->scratch, reader->module->front_end.pal_metadata))
                FAIL(reader, entry, "expected the bytes of a MessagePack map");
        } else if (key_is(entry, "symbols")) {
            read_symbols(reader, entry);
        } else {
            unknown_key(reader, entry);
        }
    }
}

MirFile *mir_parse(Context *c, String source, String cpu, String attributes)
{
    MirFile *file = ARENA_NEW(&c->module, MirFile);
    MirModule *module = file->module = ARENA_NEW(&c->module, MirModule);
    MirReader reader = {c, source, module, syntax_opcode_names(&c->module)};
    const Yaml *document = yaml_parse(c, source)->first;
    module->context = c;
    if (document && document->kind == YAML_BLOCK) {
        read_llvm_definitions(&reader, file, document->text);
        document = document->next;
    } else if (document && yaml_find(document, "minigcn")) {
        read_header(&reader, file, document);
        read_target(&reader, document, &cpu, &attributes);
        document = document->next;
    }
    uint8_t version = module->target.code_object_version;
    module->target = target_choose(c, cpu, attributes);
    if (version)
        module->target.code_object_version = version;
    for (; document; document = document->next) {
        MirFunction *function = read_function(&reader, document);
        ARRAY_PUSH(&c->module, file->functions, function);
    }
    return file;
}
