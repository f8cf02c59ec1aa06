/* Assembly, objects, and the way back from them. llvm-mc and ld.lld are the witnesses. */
#define _GNU_SOURCE
#include "emit/disassemble.h"
#include "emit/output.h"
#include "mir/lift.h"
#include "object/message_pack.h"
#include "object/reader.h"
#include "runtime/simulator/simulator.h"

#include <elf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

/* `sum` adds what it finds through the offset table, a pointer in data and a direct address, after a long
 * branch backwards. The names of the first constant, the kernel and its argument come from the test. */
static const char module_text[] =
    "---\nminigcn: 1\nsymbols:\n"
    "  - { name: %1$s, kind: constant, linkage: internal, size: 9, align: 4, bytes: '010000002000000007' }\n"
    "  - { name: far, kind: variable, size: 4, align: 4, bytes: '00030000' }\n"
    "  - { name: near, kind: variable, visibility: hidden, size: 64, align: 32, bytes: '' }\n"
    "  - { name: pointers, kind: constant, visibility: protected, size: 20, align: 8, bytes: '', "
    "relocations: [\n"
    "      { offset: 0, kind: amdgpu-abs64, addend: 4, symbol: %1$s },\n"
    "      { offset: 8, kind: amdgpu-abs64, addend: -8, symbol: far } ] }\n"
    "...\n---\nname: sum\nlinkage: weak\nform: hardware\nbody: |\n"
    "  bb.0:\n"
    "    S_WAITCNT 0\n"
    "    S_BRANCH %%bb.2\n"
    "  bb.1:\n"
    "    $sgpr0_sgpr1 = S_GETPC_B64\n"
    "    $sgpr0 = S_ADD_U32 $sgpr0, target-flags(amdgpu-gotprel32-lo) @far + 4\n"
    "    $sgpr1 = S_ADDC_U32 $sgpr1, target-flags(amdgpu-gotprel32-hi) @far + 12\n"
    "    $sgpr2_sgpr3 = S_GETPC_B64\n"
    "    $sgpr2 = S_ADD_U32 $sgpr2, target-flags(amdgpu-rel32-lo) @pointers + 4\n"
    "    $sgpr3 = S_ADDC_U32 $sgpr3, target-flags(amdgpu-rel32-hi) @pointers + 12\n"
    "    $sgpr4_sgpr5 = S_GETPC_B64\n"
    "    $sgpr4 = S_ADD_U32 $sgpr4, target-flags(amdgpu-rel32-lo) @%2$s + 4\n"
    "    $sgpr5 = S_ADDC_U32 $sgpr5, target-flags(amdgpu-rel32-hi) @%2$s + 12\n"
    "    $sgpr6_sgpr7 = S_LOAD_DWORDX2_IMM $sgpr0_sgpr1, 0\n"
    "    $sgpr8_sgpr9 = S_LOAD_DWORDX2_IMM $sgpr2_sgpr3, 0\n"
    "    S_WAITCNT 0\n"
    "    $sgpr0 = S_LOAD_DWORD_IMM $sgpr6_sgpr7, 0\n"
    "    $sgpr1 = S_LOAD_DWORD_IMM $sgpr8_sgpr9, 0\n"
    "    $sgpr2 = S_LOAD_DWORD_IMM $sgpr4_sgpr5, 0\n"
    "    S_WAITCNT 0\n"
    "    $sgpr0 = S_ADD_U32 $sgpr0, $sgpr1\n"
    "    $sgpr0 = S_ADD_U32 $sgpr0, $sgpr2\n"
    "    $vgpr0 = V_MOV_B32_e32 $sgpr0\n"
    "    S_SETPC_B64 $sgpr30_sgpr31\n"
    "  bb.2:\n"
    "    $sgpr0_sgpr1 = S_GETPC_B64\n"
    "    $sgpr0 = S_ADD_U32 $sgpr0, target-flags(amdgpu-rel32-lo) %%bb.1\n"
    "    $sgpr1 = S_ADDC_U32 $sgpr1, target-flags(amdgpu-rel32-hi) %%bb.1\n"
    "    S_SETPC_B64 $sgpr0_sgpr1, implicit %%bb.1\n"
    "...\n---\nname: %3$s\nconvention: amdgpu_kernel\nldsSize: 512\nform: hardware\n"
    "kernel:\n  inputs: [kernargSegmentPtr, workGroupIDX, workGroupIDZ, workItemIDX, workItemIDY]\n"
    "  argumentsSize: 12\n  argumentsAlign: 8\n  hasHiddenArguments: true\n  requiredGroupSizeX: 64\n"
    "  requiredGroupSizeY: 2\n  requiredGroupSizeZ: 1\n  arguments:\n"
    "    - { name: %1$s, size: 8, kind: global_buffer, addrspace: 1 }\n"
    "    - { name: n, offset: 8, size: 4, kind: dynamic_shared_pointer, addrspace: 3, pointeeAlign: 16 }\n"
    "body: |\n  bb.0:\n    S_ENDPGM 0\n...\n";

enum { SUM = 0x321 };

static Context *c;

static int set_up(void **state)
{
    (void)state;
    c = context_new();
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    context_free(c);
    return 0;
}

#define FAIL_ON_DIAGNOSTIC()                                                                                 \
    if (setjmp(c->diagnostic.unwind))                                                                        \
    fail_msg("%s", c->diagnostic.message)

typedef struct {
    const char *cpu, *attributes;
    OperatingSystem system;
    const char *name;
} Choice;

static const Choice usual = {"gfx1100", "", SYSTEM_HSA, "table"};

static const char *quoted(const char *name, const char *suffix, const char *escape)
{
    Text text = {.arena = &c->module};
    text_char(&text, '"');
    for (; *name; name++)
        text_format(&text, "%s%02X", escape, (unsigned char)*name);
    text_format(&text, "%s\"", suffix);
    return text_terminated(&text);
}

static String finish(const MirFile *file, OutputKind kind)
{
    Output *output = output_begin(file->module, kind, 0);
    ARRAY_EACH (i, file->functions)
        output_function(output, file->functions.items[i]);
    return output_finish(output);
}

static String write_module(Choice choice, OutputKind kind)
{
    Text text = {.arena = &c->module};
    text_format(&text, module_text, quoted(choice.name, "", "\\x"), quoted(choice.name, "", "\\"),
                quoted(choice.name, "k", "\\x"));
    MirFile *file = mir_parse(c, text_view(&text), string_from(choice.cpu), string_from(choice.attributes));
    file->module->target.system = choice.system;
    ARRAY_EACH (i, file->functions)
        mir_symbol(file->functions.items[i])->resources = (Resources){43, 37, 48, true};
    return finish(file, kind);
}

/* Runs the command with the input's file as its last argument. */
static String run_tool(const char *command, String input)
{
    char path[] = "/tmp/minigcn-test-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, input.bytes, input.length), input.length);
    close(file);
    Text line = {.arena = &c->module}, output = {.arena = &c->module};
    text_format(&line, "%s %s", command, path);
    FILE *pipe = popen(text_terminated(&line), "r");
    for (size_t got; (got = fread(text_reserve(&output, BUFSIZ), 1, BUFSIZ, pipe));)
        output.length += got;
    int status = pclose(pipe);
    unlink(path);
    assert_int_equal(status, 0);
    return text_view(&output);
}

static String assemble(Choice choice, String assembly)
{
    Text command = {.arena = &c->module};
    text_format(&command, "'%s' -triple=%s -mcpu=%s -mattr=%s --fatal-warnings -filetype=obj", LLVM_MC,
                target_usual_triple(&(Target){.system = choice.system}), choice.cpu, choice.attributes);
    return run_tool(text_terminated(&command), assembly);
}

static String section(const ObjectFile *object, const char *name)
{
    ARRAY_EACH (i, object->sections)
        if (string_equal(object->sections.items[i].name, string_from(name)))
            return (String){(const char *)object->sections.items[i].bytes, object->sections.items[i].size};
    return (String){0};
}

static void assert_same(String a, String b, const char *what)
{
    if (!string_equal(a, b))
        fail_msg("%s differs", what);
}

static void assert_same_symbols(const ObjectFile *ours, const ObjectFile *theirs)
{
    unsigned count = 0;
    ARRAY_EACH (i, theirs->symbols) {
        const ObjectSymbol *wanted = &theirs->symbols.items[i],
                           *found = object_find_symbol(ours, wanted->name);
        if (!wanted->is_function && !wanted->is_variable)
            continue;
        count++;
        assert_non_null(found);
        if (found->size != wanted->size || found->linkage != wanted->linkage ||
            found->visibility != wanted->visibility || found->is_function != wanted->is_function)
            fail_msg("the symbol %.*s differs", STRING_ARGUMENTS(wanted->name));
        assert_same(ours->sections.items[found->section].name, theirs->sections.items[wanted->section].name,
                    "a section");
    }
    assert_true(count >= 5);
}

static void assert_same_object(String ours, String theirs)
{
    static const char *const names[] = {".text", ".rodata", ".data", ".data.rel.ro", ".AMDGPU.config"};
    const ObjectFile *a = object_read(c, ours), *b = object_read(c, theirs);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_same(section(a, names[i]), section(b, names[i]), names[i]);
    assert_same(a->metadata, b->metadata, "the metadata");
    assert_same_symbols(a, b);
    assert_int_equal(a->relocations.count, b->relocations.count);
    assert_memory_equal(ours.bytes, theirs.bytes, offsetof(Elf64_Ehdr, e_entry));
    assert_memory_equal(ours.bytes + offsetof(Elf64_Ehdr, e_flags),
                        theirs.bytes + offsetof(Elf64_Ehdr, e_flags), 4);
}

static void assert_encodes(Choice choice)
{
    assert_same_object(write_module(choice, OUTPUT_RELOCATABLE),
                       assemble(choice, write_module(choice, OUTPUT_ASSEMBLY)));
}

static uint32_t run_sum(String object)
{
    Target target = target_choose(c, STRING(""), STRING(""));
    Memory memory = {.arena = &c->module};
    Simulation simulation = {program_load(c, &c->module, &target, object), &memory, .step_limit = 1000};
    WaveEntry entry = {STRING("sum"), CONVENTION_C, .exec = 1};
    program_map(simulation.program, &memory);
    Wave *wave = simulator_new_wave(&simulation, &entry);
    if (simulator_run_wave(wave) != SIMULATION_DONE)
        fail_msg("%s", simulation.message);
    return wave_vgpr(wave, 0, 0);
}

static void an_object_is_what_the_assembler_makes_of_our_assembly(void **state)
{
    (void)state;
    FAIL_ON_DIAGNOSTIC();
    static const Choice choices[] = {
        {"gfx1100", "", SYSTEM_HSA, "table"},
        {"gfx1101", "+wavefrontsize64,+cumode", SYSTEM_HSA, "table"},
        {"gfx900", "", SYSTEM_HSA, "table"},
        {"gfx942", "-xnack,+sramecc", SYSTEM_HSA, "table"},
        {"gfx1100", "", SYSTEM_PAL, "table"},
        {"gfx900", "", SYSTEM_MESA, "table"},
        {"gfx942", "-xnack", SYSTEM_PAL, "table"},
        {"gfx1103", "", SYSTEM_NONE, "table"},
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        assert_encodes(choices[i]);
}

static void any_name_stays_a_name(void **state)
{
    (void)state;
    FAIL_ON_DIAGNOSTIC();
    static const char *const names[] = {
        "v0",
        "vcc",
        "a",
        "scc",
        "abs",
        "max",
        "off",
        "src_shared_base",
        "true",
        "nan",
        "12",
        "1e5",
        ".str",
        "a b: #c; //d /*e",
        "\"\\\n\t.end_amdgpu_metadata\n\ts_trap 2\r",
        "\xc3\xa9\xe2\x80\xa8",
        "\xff\x80",
        "x@rel32@lo",
        "- ",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_encodes((Choice){"gfx1100", "", SYSTEM_HSA, names[i]});
}

static void a_name_that_the_assembler_keeps_is_refused_only_in_assembly(void **state)
{
    (void)state;
    Choice choice = {"gfx1100", "", SYSTEM_HSA, ".text"};
    FAIL_ON_DIAGNOSTIC();
    assert_non_null(
        object_find_symbol(object_read(c, write_module(choice, OUTPUT_RELOCATABLE)), STRING(".text")));
    if (!setjmp(c->diagnostic.unwind))
        write_module(choice, OUTPUT_ASSEMBLY);
    assert_non_null(strstr(c->diagnostic.message, "reserves the name"));
}

static void a_linked_object_agrees_with_the_linkers(void **state)
{
    (void)state;
    FAIL_ON_DIAGNOSTIC();
    String files[] = {write_module(usual, OUTPUT_LINKED),
                      run_tool("'" LD_LLD "' -shared -o -", write_module(usual, OUTPUT_RELOCATABLE))};
    const ObjectFile *objects[] = {object_read(c, files[0]), object_read(c, files[1])};
    const uint8_t *descriptors[2];
    for (unsigned i = 0; i < 2; i++) {
        int64_t distance = 0;
        descriptors[i] = object_find_descriptor(objects[i], STRING("tablek"));
        memcpy(&distance, descriptors[i] + DESCRIPTOR_ENTRY_OFFSET, sizeof distance);
        assert_int_equal(object_find_symbol(objects[i], STRING("tablek.kd"))->address + (uint64_t)distance,
                         object_find_symbol(objects[i], STRING("tablek"))->address);
        assert_int_equal(run_sum(files[i]), SUM);
    }
    assert_memory_equal(descriptors[0], descriptors[1], DESCRIPTOR_ENTRY_OFFSET);
    assert_memory_equal(descriptors[0] + 24, descriptors[1] + 24, DESCRIPTOR_SIZE - 24);
    assert_same(objects[0]->metadata, objects[1]->metadata, "the metadata");
    assert_same_symbols(objects[0], objects[1]);
    assert_int_equal(section(objects[0], ".dynsym").length, section(objects[1], ".dynsym").length);
    assert_int_equal(objects[0]->relocations.count, objects[1]->relocations.count);
}

/* Relocatable or linked, ours or the assembler's, which names a local symbol by its section. */
static void lifted_and_disassembled_code_still_finds_its_data(void **state)
{
    (void)state;
    FAIL_ON_DIAGNOSTIC();
    String original = assemble(usual, write_module(usual, OUTPUT_ASSEMBLY));
    String objects[] = {original, write_module(usual, OUTPUT_RELOCATABLE),
                        write_module(usual, OUTPUT_LINKED)};
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        String lifted = finish(lift_object(c, objects[i], STRING("")), OUTPUT_RELOCATABLE);
        String assembled = assemble(usual, disassemble_object(c, objects[i], STRING("")));
        assert_same(section(object_read(c, lifted), ".text"), section(object_read(c, original), ".text"),
                    "lifted code");
        assert_same(section(object_read(c, assembled), ".text"), section(object_read(c, original), ".text"),
                    "the code");
        assert_same(section(object_read(c, assembled), ".rodata"),
                    section(object_read(c, original), ".rodata"), ".rodata");
        assert_int_equal(run_sum(lifted), SUM);
        assert_int_equal(run_sum(assembled), SUM);
    }
}

static void unknown_words_are_listed_but_not_lifted(void **state)
{
    (void)state;
    FAIL_ON_DIAGNOSTIC();
    String object =
        assemble(usual, STRING("s_nop 1\nstart:\n.long -1\ns_branch 1\ns_mov_b32 s0, 99\n"
                               "ds_bvh_stack_rtn_b32 v1, v0, v1, v[2:5]\ns_branch 500\n.byte 7\n"));
    Text listing = {.arena = &c->module};
    text_string(&listing, disassemble_object(c, object, STRING("")));
    assert_non_null(strstr(text_terminated(&listing), "start:\n\t.long 0xffffffff"));
    String code = section(object_read(c, object), ".text");
    assert_true(
        string_starts_with(section(object_read(c, assemble(usual, text_view(&listing))), ".text"), code));
    if (!setjmp(c->diagnostic.unwind))
        lift_object(c, object, STRING(""));
    assert_non_null(strstr(c->diagnostic.message, "at 0x0 in 'start'"));
}

static DiagnosticKind try_reading(String file)
{
    Context *outer = c;
    c = context_new();
    c->module.limit = c->function.limit = c->scratch.limit = 1 << 24;
    if (!setjmp(c->diagnostic.unwind)) {
        disassemble_object(c, file, STRING(""));
        finish(lift_object(c, file, STRING("")), OUTPUT_LINKED);
    }
    DiagnosticKind kind = c->diagnostic.kind;
    context_free(c);
    c = outer;
    return kind;
}

static void a_damaged_object_is_read_or_refused(void **state)
{
    (void)state;
    FAIL_ON_DIAGNOSTIC();
    const char *asked = getenv("MINIGCN_DAMAGE_ROUNDS");
    String objects[] = {write_module(usual, OUTPUT_RELOCATABLE), write_module(usual, OUTPUT_LINKED),
                        write_module((Choice){"gfx900", "", SYSTEM_PAL, "table"}, OUTPUT_RELOCATABLE),
                        write_module((Choice){"gfx942", "", SYSTEM_MESA, "table"}, OUTPUT_LINKED)};
    unsigned counts[DIAG_OUT_OF_MEMORY + 1] = {0};
    uint64_t seed = 1;
    for (long round = 0; round < (asked ? strtol(asked, NULL, 10) : 3000); round++) {
        String object = objects[round % 4];
        size_t length = round % 50 ? object.length : (size_t)round * 7 % object.length + 1;
        char *copy = memcpy(malloc(length), object.bytes, length); /* so that a sanitizer sees its end */
        for (long change = 0; change <= round % 5; change++) {
            seed = seed * 6364136223846793005U + 1442695040888963407U;
            copy[(seed >> 33) % length] = (char)(seed >> 20 & 3 ? seed >> 24 >> (seed >> 16 & 7) : 0xff);
        }
        counts[try_reading((String){copy, length})]++;
        free(copy);
    }
    assert_int_equal(counts[DIAG_INTERNAL], 0);
    assert_true(counts[DIAG_NONE] > 100 && counts[DIAG_INVALID] > 100);
}

static void metadata_of_any_depth_is_safe_to_print(void **state)
{
    (void)state;
    Text packed = {.arena = &c->module}, printed = {.arena = &c->module};
    for (unsigned i = 0; i < 100000; i++) {
        pack_open(&packed, PACK_MAP, 1);
        pack_number(&packed, i);
    }
    pack_number(&packed, 0);
    assert_false(pack_print_yaml(&printed, text_view(&packed)));
    assert_int_equal(printed.length, 0);
}

int main(void)
{
#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(an_object_is_what_the_assembler_makes_of_our_assembly),
        TEST(any_name_stays_a_name),
        TEST(a_name_that_the_assembler_keeps_is_refused_only_in_assembly),
        TEST(a_linked_object_agrees_with_the_linkers),
        TEST(lifted_and_disassembled_code_still_finds_its_data),
        TEST(unknown_words_are_listed_but_not_lifted),
        TEST(a_damaged_object_is_read_or_refused),
        TEST(metadata_of_any_depth_is_safe_to_print),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
