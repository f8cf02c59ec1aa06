/* Reads a file of assembly, statement by statement. assembler.h has the plan. */
#include "assembler/assemble.h"

#include "assembler/assembler.h"
#include "object/elf.h"
#include "object/metadata.h"
#include "target/target_id.h"

/* ---- The target ---- */

/* amdgcn-amd-amdhsa--gfx942:xnack-. The processor follows the fourth dash. */
static void read_target_id(Context *c, String id, StatedTarget *stated)
{
    String rest = id;
    for (unsigned field = 0; field < 4; field++)
        string_take_field(&rest, '-');
    if (!rest.length)
        diag_fail(c, DIAG_INVALID, stated->location, "expected a target such as amdgcn-amd-amdhsa--gfx1100");
    stated->triple = (String){id.bytes, id.length - rest.length - 1};
    TargetId own = target_id_read(c, rest, stated->location);
    stated->cpu = own.processor;
    stated->attributes = own.attributes;
}

static bool names_target(String directive)
{
    return asm_word_is(directive, ".amdgcn_target") || asm_word_is(directive, ".amd_amdgpu_isa");
}

StatedTarget assembler_find_target(Context *c, String source)
{
    StatedTarget stated = {0};
    String guess = STRING("amdgcn-amd-amdhsa");
    AsmScanner s = {c, &c->module};
    asm_start_text(&s, (LocatedText){source, .start = 1});
    for (; s.at < s.end; asm_skip_line(&s)) {
        if (asm_peek(&s) != '.')
            continue;
        String word = asm_word(&s);
        if (names_target(word) && !stated.cpu.length) {
            stated.location = asm_place(&s, asm_next(&s));
            read_target_id(c, asm_string(&s), &stated);
        } else if (asm_word_is(word, ".amdhsa_wavefront_size32") && !stated.wave_size) {
            stated.wave_size = asm_accept_word(&s, "0") ? 64 : 32;
        } else if (asm_word_is(word, ".amdgpu_hsa_kernel")) {
            guess = STRING("amdgcn--mesa3d");
        } else if (asm_word_is(word, ".section") && asm_accept_word(&s, SHADER_REGISTER_SECTION) &&
                   !string_equal(guess, STRING("amdgcn--mesa3d"))) {
            guess = STRING("amdgcn--");
        }
    }
    if (!stated.triple.length)
        stated.triple = guess;
    return stated;
}

static void directive_target(Assembler *a, unsigned unused)
{
    (void)unused;
    StatedTarget stated = {.location = asm_place(a->s, asm_next(a->s))};
    read_target_id(a->c, asm_string(a->s), &stated);
    if (!asm_word_is(stated.cpu, a->target.processor->name))
        diag_fail(a->c, DIAG_INVALID, stated.location, "this code is for %.*s, but is being assembled for %s",
                  STRING_ARGUMENTS(stated.cpu), a->target.processor->name);
    Target own = target_choose(a->c, stated.cpu, stated.attributes);
    const char *setting = target_opposed_setting(&own, &a->target);
    if (setting)
        diag_fail(a->c, DIAG_INVALID, stated.location,
                  "this code is for one setting of %s, but is being assembled for the other", setting);
}

static void directive_version(Assembler *a, unsigned unused)
{
    (void)unused;
    const char *at = asm_next(a->s);
    int64_t version = asm_integer(a->s, 4, 6);
    if (a->fixes_version && version != a->target.code_object_version)
        ASM_FAIL(a->s, at, "an option has asked for version %u", a->target.code_object_version);
    a->target.code_object_version = (uint8_t)version;
    target_check_version(a->c, &a->target, asm_place(a->s, at));
}

/* ---- Statements ---- */

/* For what only debuggers and linkers' optimisations read. */
static void directive_ignored(Assembler *a, unsigned unused)
{
    (void)unused;
    while (asm_peek(a->s) != '\n') {
        if (asm_peek(a->s) == '"')
            asm_string(a->s);
        else
            a->s->at++;
    }
}

/* clang-format off */
static const struct {
    char name[32];
    Directive *read;
    unsigned argument;
} directives[] = {
    {".byte", directive_integers, 1},     {".short", directive_integers, 2},    {".2byte", directive_integers, 2},
    {".long", directive_integers, 4},     {".int", directive_integers, 4},      {".4byte", directive_integers, 4},
    {".quad", directive_integers, 8},     {".8byte", directive_integers, 8},
    {".float", directive_floats, 4},      {".single", directive_floats, 4},     {".double", directive_floats, 8},
    {".ascii", directive_strings, 0},     {".asciz", directive_strings, 1},     {".string", directive_strings, 1},
    {".uleb128", directive_leb128, 0},    {".sleb128", directive_leb128, 1},
    {".zero", directive_space},           {".space", directive_space},          {".skip", directive_space},
    {".fill", directive_fill},

    {".section", directive_section},      {".previous", directive_previous},
    {".pushsection", directive_push_section}, {".popsection", directive_pop_section},
    {".text", directive_usual_section, SECTION_CODE}, {".rodata", directive_usual_section, SECTION_CONSTANTS},
    {".data", directive_usual_section, SECTION_DATA}, {".bss", directive_usual_section, SECTION_ZEROS},
    {".p2align", directive_align, ALIGN_BY_POWER + 1}, {".p2alignl", directive_align, ALIGN_BY_POWER + 4},
    {".balign", directive_align, ALIGN_BY_BYTES + 1},  {".balignl", directive_align, ALIGN_BY_BYTES + 4},
    {".align", directive_align, ALIGN_BY_BYTES + 1},

    {".globl", directive_linkage, LINKAGE_EXTERNAL},      {".global", directive_linkage, LINKAGE_EXTERNAL},
    {".weak", directive_linkage, LINKAGE_WEAK},           {".local", directive_linkage, LINKAGE_INTERNAL},
    {".hidden", directive_visibility, VISIBILITY_HIDDEN}, {".protected", directive_visibility, VISIBILITY_PROTECTED},
    {".type", directive_type},            {".size", directive_size},
    {".comm", directive_common, LINKAGE_WEAK},            {".lcomm", directive_common, LINKAGE_INTERNAL},
    {".amdgpu_lds", directive_lds},       {".amdgpu_hsa_kernel", directive_kernel_with_header},

    {".amdgcn_target", directive_target}, {".amd_amdgpu_isa", directive_target},
    {".amdhsa_code_object_version", directive_version},   {".amdhsa_kernel", directive_kernel},
    {".amdgpu_metadata", directive_metadata, SYSTEM_HSA}, {".amdgpu_pal_metadata", directive_metadata, SYSTEM_PAL},

    {".loc", directive_ignored},          {".file", directive_ignored},         {".ident", directive_ignored},
    {".addrsig", directive_ignored},      {".addrsig_sym", directive_ignored},  {".no_dead_strip", directive_ignored},
};
/* clang-format on */

static void read_directive(Assembler *a, String name)
{
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (asm_word_is(name, directives[i].name)) {
            directives[i].read(a, directives[i].argument);
            asm_expect_end(a->s);
            return;
        }
    }
    if (!string_starts_with(name, STRING(".cfi_")))
        ASM_REFUSE(a->s, name.bytes, "the directive '%.*s'", STRING_ARGUMENTS(name));
    directive_ignored(a, 0);
}

static void read_instruction(Assembler *a)
{
    AsmInstruction parsed;
    asm_parse_instruction(a->s, &parsed);
    if (a->s->here.offset % sizeof(uint32_t))
        diag_fail(a->c, DIAG_INVALID, parsed.location, "an instruction must start at a multiple of 4 bytes");
    const Instruction *first = &parsed.decoded.halves[0];
    const Instruction *second = asm_second_half(&parsed);
    uint32_t words[MAX_INSTRUCTION_WORDS];
    unsigned size = target_encode(&a->target, first, second, words) * (unsigned)sizeof *words;
    if (parsed.late && instruction_has(first, BRANCHES))
        assembler_add_fixup(a, FIXUP_BRANCH, 0, sizeof(uint16_t), parsed.late);
    else if (parsed.late)
        assembler_add_fixup(a, FIXUP_LITERAL, size - (unsigned)sizeof *words, sizeof *words, parsed.late);
    assembler_append(a, words, size);
    assembler_count_registers(a, first);
    if (second)
        assembler_count_registers(a, second);
}

String assemble(Context *c, const Target *target, String source, bool fixes_version, bool linked)
{
    Assembler a = {c, &c->function, *target, fixes_version};
    a.reader = statements_start(c, a.arena, &a.target, (LocatedText){source, .start = 1});
    a.s = &a.reader.scanner;
    if (string_starts_with(source, STRING("\xef\xbb\xbf"))) /* a byte-order mark */
        a.s->at += 3;
    assembler_enter_section(&a, STRING(".text"));
    assembler_define_builtin_symbols(&a);
    for (Statement next = statements_next(&a.reader); next.kind != STATEMENT_END;
         next = statements_next(&a.reader)) {
        if (next.kind == STATEMENT_DIRECTIVE)
            read_directive(&a, next.directive);
        else if (next.kind == STATEMENT_INSTRUCTION)
            read_instruction(&a);
    }
    assembler_finish_descriptors(&a);
    return assembler_write_object(&a, linked);
}
