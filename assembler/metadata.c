/* .amdgpu_metadata and .amdgpu_pal_metadata: from the YAML of assembly to the MessagePack of an object. */
#include "assembler/assembler.h"

#include "object/document.h"
#include "support/yaml.h"

/* Decimal or hexadecimal, and not negative. */
static bool read_unsigned(String text, uint64_t *number)
{
    bool is_hexadecimal = text.length > 2 && string_starts_with(text, STRING("0x"));
    unsigned base = is_hexadecimal ? 16 : 10;
    *number = 0;
    for (size_t i = is_hexadecimal ? 2 : 0; i < text.length; i++) {
        unsigned digit = digit_value(text.bytes[i]);
        if (digit >= base || *number > (UINT64_MAX - digit) / base)
            return false;
        *number = *number * base + digit;
    }
    return text.length > 0;
}

/* As in LLVM, only the tag !str keeps a text from being what it looks like. Quotes do not. */
static PackItem scalar_item(String text)
{
    uint64_t number = 0;
    if (read_unsigned(text, &number))
        return (PackItem){PACK_NUMBER, number};
    if (string_starts_with(text, STRING("-")) &&
        read_unsigned((String){text.bytes + 1, text.length - 1}, &number) && number - 1 <= INT64_MAX)
        return (PackItem){PACK_NEGATIVE, 0 - number};
    if (asm_word_is(text, "true") || asm_word_is(text, "false"))
        return (PackItem){PACK_BOOLEAN, asm_word_is(text, "true")};
    return (PackItem){PACK_STRING, .string = text};
}

/* PAL's registers are written '0x2c0a (SPI_SHADER_PGM_RSRC1_PS)'. */
static PackItem key_item(String key)
{
    String rest = key;
    PackItem first = scalar_item(string_take_field(&rest, ' '));
    return first.kind == PACK_NUMBER && string_starts_with(rest, STRING("(")) ? first : scalar_item(key);
}

/* The reader of YAML bounds the depth. */
static void pack_yaml(Context *c, Text *out, const Yaml *node)
{
    if (node->kind == YAML_BLOCK)
        diag_fail(c, DIAG_UNSUPPORTED, node->location, "a text of several lines in metadata");
    if (node->kind == YAML_SCALAR) {
        pack_item(out,
                  node->is_string ? (PackItem){PACK_STRING, .string = node->text} : scalar_item(node->text));
        return;
    }
    uint32_t count = 0;
    YAML_EACH (part, node)
        count++;
    pack_open(out, node->kind == YAML_MAP ? PACK_MAP : PACK_ARRAY, count);
    YAML_EACH (part, node) {
        if (node->kind == YAML_MAP)
            pack_item(out, key_item(part->key));
        pack_yaml(c, out, part);
    }
}

static const Yaml *require(Context *c, const Yaml *map, const char *key, YamlKind kind)
{
    const Yaml *value = yaml_find(map, key);
    if (!value || value->kind != kind)
        diag_fail(c, DIAG_INVALID, value ? value->location : map->location,
                  "the metadata needs %s here, with %s", key, kind == YAML_LIST ? "a list" : "one value");
    return value;
}

/* What a runtime cannot do without. */
static void check_kernels(Context *c, const Yaml *root)
{
    static const char numbers[][28] = {".kernarg_segment_size",
                                       ".kernarg_segment_align",
                                       ".group_segment_fixed_size",
                                       ".private_segment_fixed_size",
                                       ".wavefront_size",
                                       ".sgpr_count",
                                       ".vgpr_count",
                                       ".max_flat_workgroup_size"};
    require(c, root, "amdhsa.version", YAML_LIST);
    const Yaml *kernels = require(c, root, "amdhsa.kernels", YAML_LIST);
    YAML_EACH (kernel, kernels) {
        require(c, kernel, ".name", YAML_SCALAR);
        require(c, kernel, ".symbol", YAML_SCALAR);
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            const Yaml *value = require(c, kernel, numbers[i], YAML_SCALAR);
            if (scalar_item(value->text).kind != PACK_NUMBER)
                diag_fail(c, DIAG_INVALID, value->location, "expected a number");
        }
    }
}

void directive_metadata(Assembler *a, unsigned system)
{
    const char *at = a->s->at;
    bool is_hsa = system == SYSTEM_HSA;
    if (a->target.system != system)
        ASM_FAIL(a->s, at, "this metadata is for %s, which is not the target's OS",
                 is_hsa ? "amdhsa" : "amdpal");
    if (a->metadata.length)
        ASM_FAIL(a->s, at, "a file can have metadata once");
    LocatedText lines = statements_take_lines(&a->reader, (String){at, 0},
                                              is_hsa ? ".end_amdgpu_metadata" : ".end_amdgpu_pal_metadata");
    if (lines.locations)
        ASM_REFUSE(a->s, at, "metadata in a macro");
    const Yaml *root = yaml_parse_part(a->c, lines.text, lines.start)->first;
    if (!root || root->next || root->kind != YAML_MAP)
        ASM_FAIL(a->s, at, "expected one document of YAML");
    if (is_hsa)
        check_kernels(a->c, root);

    /* Writing it again puts the keys in order, as LLVM has them. */
    Text packed = {.arena = a->arena};
    pack_yaml(a->c, &packed, root);
    Document *document = document_read(a->arena, text_view(&packed));
    if (!document)
        ASM_REFUSE(a->s, at, "metadata that is nested so deeply");
    Text sorted = {.arena = a->arena};
    document_write(&sorted, document);
    a->metadata = text_view(&sorted);
}
