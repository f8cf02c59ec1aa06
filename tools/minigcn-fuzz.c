/* The minigcn-fuzz program: reads its flags, and prints programs, tests them, or reduces a file. */
#include "driver/minigcn.h"
#include "frontend/parse.h"
#include "fuzz/campaign.h"
#include "fuzz/command.h"
#include "fuzz/finding.h"
#include "fuzz/process.h"
#include "ir/passes.h"
#include "runtime/cases/notation.h"
#include "support/files.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, EXIT_INTERNAL = 70, EXIT_NOTHING_COMPARED = 77, EXIT_INTERRUPTED = 130 };

static const char help[] =
    "Usage: minigcn-fuzz [OPTION]...\n"
    "Generates programs, compiles them, and checks the code against the IR on a simulator.\n"
    "\n"
    "  --seed S            the first program (default 0)\n"
    "  --count N           how many programs (default 10000; 1 with --print)\n"
    "  -j N                test on N processes (default 1)\n"
    "  --out DIR           where findings are saved (default: findings)\n"
    "  --max-findings N    stop after N findings (default 20)\n"
    "  --no-reduce         save findings as they are, which is quicker\n"
    "  --timeout SECONDS   a program that takes longer is a hang (default 10; 60 with --compiler)\n"
    "  --without A,B       leave these out of the programs; `list` names them\n"
    "  --print             print the programs and test nothing\n"
    "  --reduce FILE       shrink a file that shows a fault, to standard output or into --out\n"
    "  --compiler COMMAND  test a shell command that compiles {in} to the object {out}\n"
    "  --plant BUG         switch on a known bug in minigcn; `list` names them\n"
    "  -mcpu CPU           the processor (default gfx1100)\n"
    "  -mattr FEATURES     such as +wavefrontsize64\n"
    "  -O0 ... -O3         minigcn's level (default: -O0 for a quarter of the programs)\n"
    "  -disable-pass A,B   leave these optional passes out of minigcn\n"
    "  --help, --version\n"
    "\n"
    "Examples:\n"
    "  minigcn-fuzz --count 100000 -j 4\n"
    "  minigcn-fuzz --plant=lost-carry --max-findings 1\n"
    "  minigcn-fuzz --compiler 'llc-22 -O2 -mcpu=gfx1100 -filetype=obj {in} -o {out}'\n"
    "\n"
    "Exit status: 0 no finding, 1 a finding or bad input, 2 wrong usage, 70 an internal error,\n"
    "77 nothing could be compared, 130 interrupted.\n";

typedef struct {
    Campaign campaign;
    Text flags, attributes, disabled;
    bool prints, has_count;
    const char *reduced_file;
    String source;
    char optimization[4];
} Request;

__attribute__((format(printf, 2, 3))) static _Noreturn void fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("minigcn-fuzz: error: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(status);
}

/* Output that was lost is an error, however well the rest went. */
static int checked_status(int status)
{
    FilesResult flushed = files_flush_standard_output();
    if (flushed.status != FILES_OK)
        fail(EXIT_FAILURE, "%s", flushed.message);
    return status;
}

/* ---- Flags ---- */

static uint64_t number(const char *flag, uint64_t least, uint64_t most)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(optarg, &end, strncmp(optarg, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)*optarg) || *end || errno || value < least || value > most)
        fail(EXIT_USAGE, "%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", flag, least, most,
             optarg);
    return value;
}

static IngredientSet ingredient_set(const char *names)
{
    IngredientSet set = 0;
    if (strcmp(names, "list") == 0) {
        for (unsigned i = 0; i < INGREDIENT_COUNT; i++)
            printf("%-17s%s\n", ingredients[i].name, ingredients[i].description);
        exit(checked_status(EXIT_SUCCESS));
    }
    for (names += strspn(names, ", "); *names; names += strspn(names, ", ")) {
        String name = {names, strcspn(names, ", ")};
        unsigned i = 0;
        while (i < INGREDIENT_COUNT && !string_equal(name, string_from(ingredients[i].name)))
            i++;
        if (i == INGREDIENT_COUNT)
            fail(EXIT_USAGE, "programs have no '%.*s' to leave out; see --without list",
                 STRING_ARGUMENTS(name));
        set |= (IngredientSet)1 << i;
        names += name.length;
    }
    return set;
}

/* For the flags that a finding's command must repeat. */
static const char *repeated(Request *request, const char *flag)
{
    text_format(&request->flags, " %s", flag);
    notation_write_shell_word(&request->flags, optarg);
    return optarg;
}

static void read_flag(Request *request, int flag)
{
    Campaign *campaign = &request->campaign;
    Setup *setup = &campaign->setup;
    switch (flag) {
    case 's': campaign->first_seed = number("--seed", 0, UINT64_MAX); break;
    case 'n':
        campaign->count = number("--count", 1, INT64_MAX);
        request->has_count = true;
        break;
    case 'j': campaign->jobs = (unsigned)number("-j", 1, 1024); break;
    case 'o': campaign->folder = optarg; break;
    case 'f': campaign->most_findings = number("--max-findings", 1, INT64_MAX); break;
    case 't': setup->seconds = (unsigned)number("--timeout", 1, 86400); break;
    case 'w': setup->without |= ingredient_set(repeated(request, "--without ")); break;
    case 'k': campaign->keeps_size = true; break;
    case 'p': request->prints = true; break;
    case 'r': request->reduced_file = optarg; break;
    case 'c': setup->command = repeated(request, "--compiler "); break;
    case 'b': setup->plant = repeated(request, "--plant="); break;
    case 'm': setup->cpu = repeated(request, "-mcpu="); break;
    case 'a':
        text_format(&request->attributes, "%s%s", setup->attributes ? "," : "", repeated(request, "-mattr="));
        setup->attributes = text_terminated(&request->attributes);
        break;
    case 'd':
        text_format(&request->disabled, "%s%s", setup->disabled_passes ? "," : "",
                    repeated(request, "-disable-pass="));
        setup->disabled_passes = text_terminated(&request->disabled);
        break;
    case 'O':
        snprintf(request->optimization, sizeof request->optimization, "-O%u",
                 (unsigned)number("-O", 0, 3) & 3);
        setup->optimization = request->optimization;
        repeated(request, "-O");
        break;
    case 'h': fputs(help, stdout); exit(checked_status(EXIT_SUCCESS));
    case 'v': puts("minigcn-fuzz " MINIGCN_VERSION); exit(checked_status(EXIT_SUCCESS));
    default: fail(EXIT_USAGE, "see minigcn-fuzz --help");
    }
}

static void read_flags(Request *request, int count, char **arguments)
{
    static const struct option options[] = {
        {"seed", 1, NULL, 's'},     {"count", 1, NULL, 'n'},        {"jobs", 1, NULL, 'j'},
        {"out", 1, NULL, 'o'},      {"max-findings", 1, NULL, 'f'}, {"timeout", 1, NULL, 't'},
        {"without", 1, NULL, 'w'},  {"print", 0, NULL, 'p'},        {"reduce", 1, NULL, 'r'},
        {"compiler", 1, NULL, 'c'}, {"plant", 1, NULL, 'b'},        {"mcpu", 1, NULL, 'm'},
        {"mattr", 1, NULL, 'a'},    {"disable-pass", 1, NULL, 'd'}, {"no-reduce", 0, NULL, 'k'},
        {"help", 0, NULL, 'h'},     {"version", 0, NULL, 'v'},      {0}};
    for (int flag; (flag = getopt_long_only(count, arguments, "j:O:", options, NULL)) != -1;)
        read_flag(request, flag);
    Setup *setup = &request->campaign.setup;
    if (optind < count)
        fail(EXIT_USAGE, "unexpected '%s'; to shrink a file, use --reduce FILE", arguments[optind]);
    if (request->prints && request->reduced_file)
        fail(EXIT_USAGE, "--print and --reduce do not go together");
    if (setup->command && (setup->plant || setup->optimization || setup->disabled_passes))
        fail(EXIT_USAGE,
             "--plant, -O and -disable-pass are for minigcn itself; put them in the command of --compiler");
    if (setup->command && !(strstr(setup->command, "{in}") && strstr(setup->command, "{out}")))
        fail(EXIT_USAGE, "the command of --compiler must hold {in} and {out}");
    if (!request->has_count)
        request->campaign.count = request->prints ? 1 : 10000;
    if (!setup->seconds)
        setup->seconds = setup->command ? 60 : 10;
    request->campaign.flags = text_terminated(&request->flags);
}

/* The library judges the flags that are its own, and answers `list` and `help`. */
static void check_library_flags(const Setup *setup)
{
    const char *flags[MAX_FLAGS + 1] = {"-filetype=null"};
    check_flags(setup, &(Candidate){0}, flags + 1);
    MinigcnResult *result = minigcn_compile("", 0, "minigcn-fuzz", flags);
    size_t size;
    const char *answer = minigcn_output(result, &size);
    bool is_refused = minigcn_status(result) != MINIGCN_OK;
    fputs(minigcn_messages(result), stderr);
    fwrite(answer, 1, size, stdout);
    minigcn_free(result);
    if (is_refused)
        exit(checked_status(EXIT_USAGE));
    if (size)
        exit(checked_status(EXIT_SUCCESS));
}

/* ---- Other compilers ---- */

static char workspace[4096];

/* A worker that was killed, or the command itself, may have left files there. */
static void remove_workspace(void)
{
    DIR *folder = opendir(workspace);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(workspace);
}

/* A command that cannot compile the simplest program would only be counted as refusing all of them. */
static void prepare_command(Context *c, Setup *setup)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(workspace, sizeof workspace, "%s/minigcn-fuzz-XXXXXX",
             temporary && *temporary ? temporary : "/tmp");
    if (!(setup->workspace = mkdtemp(workspace)))
        fail(EXIT_FAILURE, "cannot create '%s': %s", workspace, strerror(errno));
    atexit(remove_workspace);
    String source =
        STRING("target triple = \"amdgcn-amd-amdhsa\"\ndefine i32 @f(i32 %x) {\n  ret i32 %x\n}\n");
    Result result = process_check(c, setup, &(Candidate){source, 0, 1}, NULL);
    if (result.kind != RESULT_AGREED)
        fail(EXIT_FAILURE, "the command of --compiler fails on a trivial function: %s", result.message);
}

/* ---- What it can do ---- */

static void print_program(const Setup *setup, uint64_t seed)
{
    Context *c = context_new();
    if (!c)
        fail(EXIT_FAILURE, "out of memory");
    if (setjmp(c->diagnostic.unwind))
        fail(EXIT_INTERNAL, "seed %" PRIu64 ": %s", seed, c->diagnostic.message);
    String text = check_generate(c, setup, (Genome){seed});
    const char *flags[MAX_FLAGS];
    check_flags(setup, &(Candidate){text, seed}, flags);
    Text header = {.arena = &c->module};
    text_format(&header, "; seed %" PRIu64 "\n; flags:", seed);
    for (const char **flag = flags; *flag; flag++)
        text_format(&header, " %s", *flag);
    printf("%s\n%.*s\n", text_terminated(&header), STRING_ARGUMENTS(text));
    context_free(c);
}

static int reduce_file(Context *c, Request *request)
{
    enum { TRIALS = 16, SEEDS = 16 };
    const Campaign *campaign = &request->campaign;
    const char *path = request->reduced_file;
    Text source = {.arena = &c->module}, origin = {.arena = &c->module}, text = {.arena = &c->module};
    FilesResult checked = files_check((FileSet){&path, 1, &(OutputFile){"-"}, 1});
    if (checked.status != FILES_OK)
        fail(checked.status == FILES_CLASH ? EXIT_USAGE : EXIT_FAILURE, "%s", checked.message);
    if (!read_whole_file(strcmp(path, "-") == 0 ? "/dev/stdin" : path, &source))
        fail(EXIT_FAILURE, "cannot read '%s': %s", path, strerror(errno));
    request->source = text_view(&source);
    ir_verify(c, frontend_parse(c, request->source));
    text_put(&origin, "minigcn-fuzz --reduce ");
    notation_write_shell_word(&origin, path);
    text_put(&origin, campaign->flags);

    /* Each seed brings other inputs, and other flags for minigcn. */
    Finding finding = {{request->source, campaign->first_seed, TRIALS}, .origin = text_terminated(&origin)};
    for (unsigned i = 0; i < SEEDS; i++, finding.candidate.seed++) {
        finding.result = process_check(c, &campaign->setup, &finding.candidate, NULL);
        if (result_is_finding(&finding.result) || process_interrupted)
            break;
    }
    if (!result_is_finding(&finding.result))
        fail(finding.result.kind == RESULT_AGREED ? EXIT_FAILURE : EXIT_NOTHING_COMPARED,
             "'%s' shows no fault, so there is nothing to reduce (%s%s%s)", path,
             result_names[finding.result.kind], *finding.result.message ? ": " : "", finding.result.message);
    finding_reduce(c, &campaign->setup, &finding);
    if (campaign->folder) {
        puts(finding_save(c, &campaign->setup, &finding, campaign->folder, "reduced"));
    } else {
        finding_write(c, &text, &campaign->setup, &finding, "reduced.ll");
        fwrite(text.bytes, 1, text.length, stdout);
    }
    return EXIT_SUCCESS;
}

static int run(Context *c, Request *request)
{
    Campaign *campaign = &request->campaign;
    if (request->prints) {
        for (uint64_t i = 0; i < campaign->count && !ferror(stdout); i++)
            print_program(&campaign->setup, campaign->first_seed + i);
        return EXIT_SUCCESS;
    }
    if (campaign->folder && ((mkdir(campaign->folder, 0777) != 0 && errno != EEXIST) ||
                             access(campaign->folder, W_OK | X_OK) != 0))
        fail(EXIT_FAILURE, "cannot save findings in '%s': %s", campaign->folder, strerror(errno));
    process_catch_signals();
    if (campaign->setup.command)
        prepare_command(c, &campaign->setup);
    if (request->reduced_file)
        return reduce_file(c, request);
    campaign->folder = campaign->folder ? campaign->folder : "findings";
    campaign->report = stdout;
    campaign->progress = isatty(STDERR_FILENO) ? stderr : NULL;
    Tally tally = campaign_run(c, campaign);
    if (tally.findings)
        return EXIT_FAILURE;
    if (process_interrupted)
        return EXIT_INTERRUPTED;
    return tally.results[RESULT_AGREED] ? EXIT_SUCCESS : EXIT_NOTHING_COMPARED;
}

int main(int count, char **arguments)
{
    static Request request = {.campaign = {.jobs = 1, .most_findings = 20}};
    static Context context; /* static, because a failure comes back through longjmp */
    Context *c = &context;
    c->module.diagnostic = c->function.diagnostic = c->scratch.diagnostic = &c->diagnostic;
    if (setjmp(context.diagnostic.unwind)) {
        char message[2048];
        diag_render(&context,
                    context.diagnostic.location && request.reduced_file ? request.reduced_file
                                                                        : "minigcn-fuzz",
                    request.source, message, sizeof message);
        fputs(message, stderr);
        return context.diagnostic.kind == DIAG_INTERNAL ? EXIT_INTERNAL : EXIT_FAILURE;
    }
    request.flags.arena = &c->module;
    request.attributes.arena = &c->module;
    request.disabled.arena = &c->module;
    read_flags(&request, count, arguments);
    const Setup *setup = &request.campaign.setup;
    if (setup->plant || setup->cpu || setup->attributes || setup->disabled_passes)
        check_library_flags(&request.campaign.setup);
    return checked_status(run(c, &request));
}
