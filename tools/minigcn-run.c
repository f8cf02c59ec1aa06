/* The minigcn-run program: reads its options, loads the file, and hands over to one of the modes in run/. */
#include "tools/run/run.h"

#include "ir/limits.h"
#include "runtime/host/native.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>

static const char help[] =
    "Usage: minigcn-run [OPTION]... FILE.ll [ARGUMENT]...\n"
    "       minigcn-run [OPTION]... --cases FILE.ll\n"
    "       minigcn-run [OPTION]... --compare FILE.ll\n"
    "Compiles LLVM IR for an AMD GPU, runs the code on a simulator and the IR on an\n"
    "interpreter, and checks that they agree. No GPU is used.\n"
    "\n"
    "Arguments, one for each parameter:\n"
    "  7  -1  0xff  1.5  nan    one value for all lanes\n"
    "  '[1,2,_,4]'              one for each lane; _ switches the lane off\n"
    "  '<1,2>'  '{1,2.5}'       a vector; a struct or array\n"
    "  'f32[1.5,2,0*62]'        a buffer, of i8, u8 or wider, f16, bf16, f32 or f64\n"
    "  'i32[iota*64]'           0 to 63\n"
    "  'f32[random(-1,1)*64]'   seeded values in a range\n"
    "  f32@FILE                 a buffer with a file's bytes\n"
    "  'lds(256)'               dynamic LDS, in bytes\n"
    "\n"
    "Modes:\n"
    "  --cases              check the file's '; CASE:' lines\n"
    "  --compare            run every function on invented inputs\n"
    "  --only=interpreter   compile and simulate nothing\n"
    "  --only=simulator     do not check the results (with arguments only)\n"
    "\n"
    "The run:\n"
    "  --function NAME      default: @f, or the only function or kernel\n"
    "  --grid X[xY[xZ]]     work-items in all; default: one group, or one for each\n"
    "                       element of the first buffer\n"
    "  --group X[xY[xZ]]    work-items in a work-group\n"
    "  --exec MASK          the active lanes of a function or shader\n"
    "  --lds BYTES          the size of the external LDS arrays\n"
    "  --seed N             for random(), invented inputs and junk registers; default: 0\n"
    "  --trials N           inputs that must agree for each function; default: 8\n"
    "  --max-steps N        give up after N instructions; default: 10^8, or 10^9 with\n"
    "                       --only=simulator\n"
    "  --native LIB.so      also call the function in this host library, and look\n"
    "                       there for external functions\n"
    "\n"
    "Output:\n"
    "  --save NAME=FILE     write that parameter's buffer to a file afterwards\n"
    "  --trace              show each instruction, exec and the registers that changed\n"
    "  --stats              count the instructions that ran\n"
    "  --quiet              print no values, only what goes wrong\n"
    "\n"
    "The code:\n"
    "  --code OBJECT        simulate this object, from any compiler, in place of minigcn's;\n"
    "                       a .s file is assembled first\n"
    "  --plant=BUG          switch on a known lowering bug; --plant=list names them\n"
    "  -mcpu=CPU  -mattr=+A,-B  -mtriple=TRIPLE  -O0 to -O3  -max-vgprs=N  -max-sgprs=N\n"
    "  -disable-pass=A,B  -verify-machineinstrs\n"
    "  -amdgpu-s-branch-bits=N  -amdhsa-code-object-version=N\n"
    "                       as for minigcn\n"
    "  --help  --version\n"
    "\n"
    "Exit status: 0 all agreed; 1 a disagreement, a fault, invalid input or failed I/O;\n"
    "2 wrong usage; 70 an internal error; 77 something could not be compared.\n"
    "\n"
    "Examples:\n"
    "  minigcn-run add.ll '[1,2,3]' 10\n"
    "  minigcn-run saxpy.ll 'f32[1*64]' 'f32[iota*64]' 1.5 64 --save 0=y.bin\n"
    "  llc -mcpu=gfx1100 -filetype=obj in.ll && minigcn-run --compare --code in.o in.ll\n";

enum { FOR_COMPILER = 'c', LEVEL = 'O', POSITIONAL = 1 };
enum {
    CASES = 256,
    COMPARE,
    ONLY,
    FUNCTION,
    GRID,
    GROUP,
    EXEC,
    LDS,
    SEED,
    TRIALS,
    MAX_STEPS,
    NATIVE,
    SAVE,
    TRACE,
    STATS,
    QUIET,
    CODE,
    HELP,
    VERSION
};

/* clang-format off */
static const struct option options[] = {
    {"cases", 0, NULL, CASES},     {"compare", 0, NULL, COMPARE}, {"only", 1, NULL, ONLY},
    {"function", 1, NULL, FUNCTION}, {"grid", 1, NULL, GRID},     {"group", 1, NULL, GROUP},
    {"exec", 1, NULL, EXEC},       {"lds", 1, NULL, LDS},         {"seed", 1, NULL, SEED},
    {"trials", 1, NULL, TRIALS},   {"max-steps", 1, NULL, MAX_STEPS}, {"native", 1, NULL, NATIVE},
    {"save", 1, NULL, SAVE},       {"trace", 0, NULL, TRACE},     {"stats", 0, NULL, STATS},
    {"quiet", 0, NULL, QUIET},     {"code", 1, NULL, CODE},       {"help", 0, NULL, HELP},
    {"version", 0, NULL, VERSION},
    {"mcpu", 1, NULL, FOR_COMPILER},      {"mattr", 1, NULL, FOR_COMPILER},     {"mtriple", 1, NULL, FOR_COMPILER},
    {"max-vgprs", 1, NULL, FOR_COMPILER}, {"max-sgprs", 1, NULL, FOR_COMPILER}, {"plant", 1, NULL, FOR_COMPILER},
    {"verify-machineinstrs", 0, NULL, FOR_COMPILER}, {"amdgpu-s-branch-bits", 1, NULL, FOR_COMPILER},
    {"amdhsa-code-object-version", 1, NULL, FOR_COMPILER}, {"disable-pass", 1, NULL, FOR_COMPILER},
    {0},
};
/* clang-format on */

typedef struct {
    Arena *arena;
    int (*mode)(Run *);
    Words compiler;
    const char *code, *native;
    bool interprets_only, traces, counts, plants;
} Setup;

static _Noreturn void finish(int status)
{
    run_require(files_flush_standard_output());
    _Exit(status);
}

static uint64_t option_number(const char *name, uint64_t least, uint64_t most)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(optarg, &end, tolower(optarg[optarg[0] == '0']) == 'x' ? 16 : 10);
    if (!isdigit((unsigned char)*optarg) || *end || errno || value < least || value > most)
        run_fail(EXIT_USAGE, "--%s takes a number from %llu to %llu, not '%s'", name,
                 (unsigned long long)least, (unsigned long long)most, optarg);
    return value;
}

static const char *spell_option(Arena *arena, const char *dashes, const char *name, const char *value)
{
    Text word = {.arena = arena};
    text_format(&word, "%s%s", dashes, name);
    if (value)
        text_format(&word, "%s%s", *name ? "=" : "", value);
    return text_terminated(&word);
}

/* The compiler answers --plant=list and -mcpu=help itself. */
static void pass_to_compiler(Run *run, Setup *setup, const char *word)
{
    ARRAY_PUSH(setup->arena, setup->compiler, word);
    ARRAY_PUSH(setup->arena, run->repeated, word);
    setup->plants |= strncmp(word, "-plant", 6) == 0;
    if (!optarg || (strcmp(optarg, "list") != 0 && strcmp(optarg, "help") != 0))
        return;
    MinigcnResult *result = minigcn_compile("", 0, "minigcn-run", (const char *[]){word, NULL});
    fputs(minigcn_output(result, &(size_t){0}), stdout);
    fputs(minigcn_messages(result), stderr);
    finish(minigcn_status(result) == MINIGCN_OK ? EXIT_SUCCESS : EXIT_USAGE);
}

static void take_option(Run *run, Setup *setup, int code, const char *name)
{
    if (code == CODE || code == NATIVE || code == ONLY || code == MAX_STEPS)
        ARRAY_PUSH(setup->arena, run->repeated, spell_option(setup->arena, "--", name, optarg));
    switch (code) {
    case FOR_COMPILER: pass_to_compiler(run, setup, spell_option(setup->arena, "-", name, optarg)); break;
    case LEVEL: pass_to_compiler(run, setup, spell_option(setup->arena, "-O", "", optarg)); break;
    case CASES:
    case COMPARE:
        if (setup->mode == (code == CASES ? mode_compare : mode_cases))
            run_fail(EXIT_USAGE, "--cases and --compare do not go together");
        setup->mode = code == CASES ? mode_cases : mode_compare;
        break;
    case ONLY:
        setup->interprets_only = strcmp(optarg, "interpreter") == 0;
        run->simulates_only = strcmp(optarg, "simulator") == 0;
        if (!setup->interprets_only && !run->simulates_only)
            run_fail(EXIT_USAGE, "--only takes 'interpreter' or 'simulator', not '%s'", optarg);
        break;
    case FUNCTION: run->function = optarg; break;
    case GRID: run->grid = optarg; break;
    case GROUP: run->group = optarg; break;
    case EXEC: run->exec = optarg; break;
    case LDS: run->lds = optarg; break;
    case SEED: run->seed = option_number(name, 0, UINT64_MAX); break;
    case TRIALS: run->trials = (unsigned)option_number(name, 1, 1000000); break;
    case MAX_STEPS: run->step_limit = option_number(name, 1, UINT64_C(1) << 50); break;
    case NATIVE: setup->native = optarg; break;
    case SAVE: ARRAY_PUSH(setup->arena, run->saves, optarg); break;
    case TRACE: setup->traces = true; break;
    case STATS: setup->counts = true; break;
    case QUIET: run->quiet = true; break;
    case CODE: setup->code = optarg; break;
    case HELP: fputs(help, stdout); finish(EXIT_SUCCESS);
    case VERSION: puts("minigcn-run " MINIGCN_VERSION); finish(EXIT_SUCCESS);
    default: fputs("Try 'minigcn-run --help'.\n", stderr); finish(EXIT_USAGE);
    }
}

static void take_word(Run *run, Setup *setup, const char *word)
{
    if (run->path)
        ARRAY_PUSH(setup->arena, run->arguments, word);
    else
        run->path = word;
}

static bool is_negative_number(const char *word)
{
    return word[0] == '-' && (isdigit((unsigned char)word[1]) || word[1] == '.' || strcmp(word, "-inf") == 0);
}

static void read_options(Run *run, Setup *setup, int count, char **words)
{
    for (int code = 0, row = 0; optind < count;) {
        if (code == -1 || (run->path && is_negative_number(words[optind])))
            take_word(run, setup, words[optind++]);
        else if ((code = getopt_long_only(count, words, "-O:", options, &row)) == POSITIONAL)
            take_word(run, setup, optarg);
        else if (code != -1)
            take_option(run, setup, code, options[row].name);
    }
    ARRAY_PUSH(setup->arena, setup->compiler, NULL);
    if (!run->path)
        run_fail(EXIT_USAGE, "no input file");
    if (setup->mode != mode_call && (run->arguments.count || run->saves.count || run->grid || run->group ||
                                     run->exec || run->lds || run->simulates_only))
        run_fail(EXIT_USAGE,
                 "--cases and --compare take one file, and no arguments, --grid, --group, --exec, --lds, "
                 "--save or --only=simulator");
    if (setup->interprets_only && (setup->code || setup->traces || setup->counts))
        run_fail(EXIT_USAGE, "--code, --trace and --stats need the simulator");
    if (setup->interprets_only && setup->mode == mode_compare && !setup->native)
        run_fail(EXIT_USAGE, "with --only=interpreter, --compare needs --native to compare with");
    if (setup->plants && (setup->code || setup->interprets_only))
        run_fail(EXIT_USAGE, "--plant changes minigcn's code, which this command does not run");
}

static void print_line(void *state, String line)
{
    (void)state;
    printf("%.*s\n", STRING_ARGUMENTS(line));
}

static _Noreturn void fail_to_load(const Loaded *loaded)
{
    fflush(stdout);
    fputs(loaded->message, stderr);
    switch (loaded->status) {
    case MINIGCN_UNSUPPORTED: finish(EXIT_NOTHING_COMPARED);
    case MINIGCN_BAD_OPTION: finish(EXIT_USAGE);
    case MINIGCN_INTERNAL_ERROR: finish(EXIT_INTERNAL);
    default: finish(EXIT_FAILURE);
    }
}

static void load(Run *run, const Setup *setup)
{
    run->source = run_read_file(run, run->path, LIMIT_SOURCE_BYTES);
    if (strcmp(run->path, "-") == 0)
        run->path = "<stdin>";
    String object = setup->code ? run_read_file(run, setup->code, LIMIT_SOURCE_BYTES) : (String){0};
    load_subject(&run->loaded, &(LoadRequest){run->source, run->path, setup->compiler.items, object,
                                              setup->code, setup->interprets_only});
    if (!(run->subject = run->loaded.subject))
        fail_to_load(&run->loaded);
}

static int start(Run *run, const Setup *setup)
{
    Subject *subject = run->subject;
    run->arena =
        (Arena){.limit = subject->context->module.limit, .diagnostic = &subject->context->diagnostic};
    if (run->step_limit)
        subject->interpreting.step_limit = run->step_limit;
    if (setup->traces)
        subject->simulation.trace = print_line;
    if (setup->counts)
        subject->simulation.statistics.by_opcode = ARENA_ARRAY(&subject->context->module, uint64_t, M_COUNT);
    ARRAY_PUSH(run->lasting, run->inputs, setup->native);
    const char *refusal = setup->native ? subject_use_native(subject, setup->native) : NULL;
    if (refusal)
        run_fail(EXIT_FAILURE, "cannot load the library: %s", refusal);
    int status = setup->mode(run);
    if (setup->counts)
        report_statistics(run);
    return status;
}

int main(int count, char **words)
{
    static Run run = {.trials = 8};
    Context *own = context_new();
    if (!own || setjmp(own->diagnostic.unwind) != 0)
        run_fail(EXIT_FAILURE, "out of memory");
    run.lasting = &own->module;
    Setup setup = {run.lasting, mode_call};
    read_options(&run, &setup, count, words);
    load(&run, &setup);
    if (setjmp(run.loaded.context->diagnostic.unwind) == 0)
        finish(start(&run, &setup));
    load_note_failure(&run.loaded, run.blamed_name ? run.blamed_name : run.path,
                      run.blamed_name ? run.blamed_text : run.source);
    if (run.blamed_name && run.loaded.status == MINIGCN_INVALID)
        run.loaded.status = MINIGCN_BAD_OPTION;
    fail_to_load(&run.loaded);
}
