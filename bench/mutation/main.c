/* How many single-instruction faults does minigcn-run --compare catch?
 * Usage: checker-mutation FAULTS_A_FILE SEED CPU FILE.ll...
 *
 * Each file is compiled and compared. Then one instruction at a time, drawn evenly from those that ran, is
 * dropped or gets another operand or opcode, and the comparison is repeated. Each fault that is neither
 * caught nor shown to be harmless is printed. */
#include "bench/mutation/mutation.h"

#include "runtime/compare/compare.h"
#include "runtime/compare/load.h"
#include "runtime/simulator/wave.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_TRIALS = 8, MAX_SOURCE_BYTES = 1 << 24, MAX_ARGUMENTS = 16, CAUGHT_FAULTS_A_CONTROL = 8 };

typedef enum { FATE_CAUGHT, FATE_REFUSED, FATE_HARMLESS, FATE_SURVIVED, FATE_COUNT, FATE_UNSIMULATED } Fate;

typedef struct {
    unsigned fates[FAULT_KIND_COUNT][FATE_COUNT];
    unsigned files, skipped_files, unsimulated;
    unsigned controls, contradictions;
    uint64_t words, words_run;
    struct {
        const char *name;
        unsigned count;
    } arguments[MAX_ARGUMENTS];
} Totals;

typedef struct {
    Totals *totals;
    Arena *arena; /* lasts as long as the file */
    LoadRequest request;
    Subject *original;
    uint64_t seed;
} Bench;

/* ---- Comparing ---- */

/* Whether a run of `root` may come to the function. */
static bool reaches(const Subject *subject, const IrFunction *root, String function)
{
    const Reach *reach = subject_reach(subject, root);
    ARRAY_EACH (i, reach->functions)
        if (string_equal(reach->functions.items[i]->symbol.name, function))
            return true;
    return false;
}

/* The worst verdict on the functions that reach that one; on all of them, if it has no name. */
static Verdict compare_callers(Subject *subject, String function)
{
    CompareOptions options = compare_thorough_options(0, DEFAULT_TRIALS);
    Verdict worst = VERDICT_AGREE;
    for (uint32_t i = 0; i < subject->module->functions.count && !verdict_is_finding(worst); i++) {
        const IrFunction *root = subject->module->functions.items[i];
        if (compare_obstacle(subject, root) || (function.length && !reaches(subject, root, function)))
            continue;
        Verdict verdict = compare_function(subject, &subject->context->function, root, &options).verdict;
        if (verdict != VERDICT_AGREE)
            worst = verdict;
    }
    return worst;
}

/* As minigcn-run does it for minigcn's own code: FATE_CAUGHT is exit status 1, and FATE_REFUSED 77. */
static Fate compare_mutant(const Bench *bench, const ReachedInstruction *site, const Mutant *mutant)
{
    LoadRequest request = bench->request;
    char *object = memcpy(arena_allocate_uncleared(bench->arena, request.object.length), request.object.bytes,
                          request.object.length);
    memcpy(object + site->file_offset, mutant->words, site->size);
    request.object.bytes = object;
    Loaded loaded;
    load_subject(&loaded, &request);
    if (!loaded.subject || setjmp(loaded.context->diagnostic.unwind) != 0) {
        fprintf(stderr, "%s: a mutant cannot be run\n", request.name);
        exit(EXIT_FAILURE);
    }
    loaded.subject->simulation.is_pedantic = true;
    loaded.subject->doubts_hangs = false;
    Verdict verdict = compare_callers(loaded.subject, site->function);
    load_free(&loaded);
    if (verdict == VERDICT_AGREE)
        return FATE_SURVIVED;
    if (verdict == VERDICT_SIMULATOR_LACKS)
        return FATE_UNSIMULATED;
    return verdict_is_finding(verdict) ? FATE_CAUGHT : FATE_REFUSED;
}

/* ---- One fault ---- */

static void print_instruction(Text *out, const Target *target, const Decoded *decoded)
{
    const Instruction *second = decoded->halves[1].opcode == M_none ? NULL : &decoded->halves[1];
    target_print(out, target, decoded->halves, second, NULL);
}

static void print_mutant(const Bench *bench, const char *label, const ReachedInstruction *site,
                         const Mutant *mutant)
{
    Text line = {.arena = bench->arena};
    text_format(&line, "%s: %s: %.*s+%#x: ", label, bench->request.name, STRING_ARGUMENTS(site->function),
                (unsigned)site->offset);
    print_instruction(&line, &bench->original->target, &mutant->before);
    text_put(&line, "  =>  ");
    print_instruction(&line, &bench->original->target, &mutant->after);
    puts(text_terminated(&line));
}

static void count_argument(Totals *totals, const char *name)
{
    unsigned i = 0;
    while (totals->arguments[i].name && totals->arguments[i].name != name)
        i++;
    totals->arguments[i].name = name;
    totals->arguments[i].count++;
}

static void describe_kernel(const Bench *bench, String kernel, Code *code)
{
    enum { RSRC1 = 48, RSRC2 = 52 };
    const ObjectFile *object = bench->original->object_file;
    Text name = {.arena = bench->arena};
    text_format(&name, "%.*s.kd", STRING_ARGUMENTS(kernel));
    const uint8_t *descriptor = object_symbol_bytes(object, object_find_symbol(object, text_view(&name)));
    uint32_t rsrc1;
    uint32_t rsrc2;
    memcpy(&rsrc1, descriptor + RSRC1, sizeof rsrc1);
    memcpy(&rsrc2, descriptor + RSRC2, sizeof rsrc2);
    code->mode = mode_of_rsrc1(rsrc1);
    code->id_count = bit_field(rsrc2, 11, 2) + 1;
    code->max_group_size = program_kernel_metadata(bench->original->program, kernel)->max_group_size;
}

static Code code_of(const Bench *bench, const Decoder *decoder, String function)
{
    const ObjectFile *object = bench->original->object_file;
    const ObjectSymbol *symbol = object_find_symbol(object, function);
    uint32_t *words = arena_allocate_uncleared(bench->arena, symbol->size);
    memcpy(words, object_symbol_bytes(object, symbol), symbol->size);
    Code code = {&bench->original->target, decoder, words, (uint32_t)(symbol->size / sizeof *words)};
    const IrFunction *source = subject_find_function(bench->original, function);
    code.has_c_convention = source && source->convention == CONVENTION_C;
    code.returns_value = source && source->result.type->kind != IR_TYPE_VOID;
    if (program_kernel_metadata(bench->original->program, function))
        describe_kernel(bench, function, &code);
    return code;
}

/* The linker writes over part of such an instruction, so a fault there may never reach the simulator. */
static bool is_relocated(const Bench *bench, const ReachedInstruction *site)
{
    const ObjectFile *object = bench->original->object_file;
    uint64_t address = object_find_symbol(object, site->function)->address + site->offset;
    ARRAY_EACH (i, object->relocations)
        if (object->relocations.items[i].address - address < site->size)
            return true;
    return false;
}

/* False if that instruction can have no fault of that kind. A fault that is said to be harmless is run too,
 * which tests the argument: if the checker catches it, one of the two is wrong. */
static bool try_mutant(const Bench *bench, const Decoder *decoder, const ReachedInstruction *site,
                       FaultKind kind, uint64_t seed)
{
    Code code = code_of(bench, decoder, site->function);
    Mutant mutant = {kind, (uint32_t)(site->offset / sizeof(uint32_t))};
    if (!site->had_lanes || is_relocated(bench, site) || !mutant_make(&code, seed, &mutant))
        return false;
    Fate fate = compare_mutant(bench, site, &mutant);
    /* The checker names such an instruction and gives 77. It would be too easy a catch, so it is left out. */
    if (fate == FATE_UNSIMULATED) {
        bench->totals->unsimulated++;
        return false;
    }
    const char *argument = mutant_why_harmless(&code, bench->arena, &mutant);
    /* Proofs are slow, so only some of the faults that were caught serve to test them. */
    bool is_control = fate == FATE_CAUGHT && memory_hash(seed, 0) % CAUGHT_FAULTS_A_CONTROL == 0;
    bench->totals->controls += is_control;
    if (!argument && (fate == FATE_SURVIVED || is_control) &&
        mutant_is_equivalent(&code, bench->arena, &mutant))
        argument = "a solver proves that the code has the same effects";
    if (argument && fate == FATE_SURVIVED) {
        fate = FATE_HARMLESS;
        count_argument(bench->totals, argument);
    } else if (argument) {
        print_mutant(bench, "harmless, yet not passed", site, &mutant);
        bench->totals->contradictions++;
    } else if (fate != FATE_CAUGHT) {
        print_mutant(bench, fate == FATE_SURVIVED ? "survived" : "not comparable", site, &mutant);
    }
    bench->totals->fates[kind][fate]++;
    return true;
}

/* ---- One file ---- */

static void mutate_subject(Bench *bench, unsigned count)
{
    Totals *totals = bench->totals;
    const ObjectFile *object = bench->original->object_file;
    ReachedInstructionArray sites = program_reached_instructions(bench->arena, bench->original->program);
    ARRAY_EACH (i, object->symbols)
        totals->words += object->symbols.items[i].is_function ? object->symbols.items[i].size / 4 : 0;
    ARRAY_EACH (i, sites)
        totals->words_run += sites.items[i].had_lanes ? sites.items[i].size / 4 : 0;
    const Decoder *decoder = target_new_decoder(bench->arena, &bench->original->target);
    for (unsigned made = 0, draw = 0; sites.count && made < count && draw < 100 * count; draw++) {
        uint64_t random = memory_hash(bench->seed, draw);
        made +=
            try_mutant(bench, decoder, &sites.items[random % sites.count], made % FAULT_KIND_COUNT, random);
    }
}

static String read_source(const char *path, char *room)
{
    FILE *file = fopen(path, "rb");
    size_t length = file ? fread(room, 1, MAX_SOURCE_BYTES, file) : 0;
    if (!file || !feof(file)) {
        fprintf(stderr, "cannot read all of %s\n", path);
        exit(EXIT_FAILURE);
    }
    fclose(file);
    return (String){room, length};
}

static void mutate_file(Bench *bench, unsigned count)
{
    Loaded loaded;
    load_subject(&loaded, &bench->request);
    if (loaded.subject && setjmp(loaded.context->diagnostic.unwind) != 0) {
        fprintf(stderr, "%s: %s\n", bench->request.name, loaded.context->diagnostic.message);
        exit(EXIT_FAILURE);
    }
    if (loaded.subject && compare_callers(loaded.subject, STRING("")) == VERDICT_AGREE) {
        bench->original = loaded.subject;
        bench->arena = &loaded.context->module;
        bench->request.object.bytes = minigcn_output(loaded.compiled, &bench->request.object.length);
        mutate_subject(bench, count);
        bench->totals->files++;
    } else {
        printf("skipped: %s: it does not agree even without a fault\n", bench->request.name);
        bench->totals->skipped_files++;
    }
    load_free(&loaded);
}

static void print_totals(const Totals *totals)
{
    static const char *const kinds[FAULT_KIND_COUNT] = {"dropped", "operand", "opcode"};
    unsigned sums[FATE_COUNT] = {0}, all = 0;
    printf("\n%-8s %8s %15s %9s %9s\n", "", "caught", "not comparable", "harmless", "survived");
    for (FaultKind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
        const unsigned *row = totals->fates[kind];
        printf("%-8s %8u %15u %9u %9u\n", kinds[kind], row[FATE_CAUGHT], row[FATE_REFUSED],
               row[FATE_HARMLESS], row[FATE_SURVIVED]);
        for (Fate fate = 0; fate < FATE_COUNT; fate++) {
            sums[fate] += row[fate];
            all += row[fate];
        }
    }
    for (unsigned i = 0; totals->arguments[i].name; i++)
        printf("%6u harmless: %s\n", totals->arguments[i].count, totals->arguments[i].name);
    printf("%u files, and %u skipped; %.1f %% of their code ran\n", totals->files, totals->skipped_files,
           100.0 * (double)totals->words_run / (double)MAX(totals->words, 1));
    printf("%u more faults were left out, as the simulator lacks their instructions\n", totals->unsimulated);
    printf("%u faults that did not pass were called harmless; the solver was shown %u\n",
           totals->contradictions, totals->controls);
    printf("%u faults: %.1f %% caught or harmless\n", all,
           100.0 * (sums[FATE_CAUGHT] + sums[FATE_HARMLESS]) / MAX(all, 1));
}

int main(int count, char **words)
{
    enum { FAULTS = 1, SEED, CPU, FIRST_FILE };
    char *room = count > FIRST_FILE ? malloc(MAX_SOURCE_BYTES) : NULL;
    if (!room) {
        fputs("Usage: checker-mutation FAULTS_A_FILE SEED CPU FILE.ll...\n", stderr);
        return 2;
    }
    Totals totals = {0};
    const char *const options[] = {"-mcpu", words[CPU], NULL};
    for (int i = FIRST_FILE; i < count; i++) {
        String source = read_source(words[i], room);
        /* A file gets the same faults whichever others are named with it. */
        Bench bench = {&totals, .request = {source, words[i], options, .object_name = "the mutant"},
                       .seed = memory_hash(strtoull(words[SEED], NULL, 10), source.length)};
        mutate_file(&bench, (unsigned)strtoul(words[FAULTS], NULL, 10));
        fflush(stdout);
    }
    print_totals(&totals);
    free(room);
    return EXIT_SUCCESS;
}
