/* Reads options as llc does: one dash or two, and a value after '=' or as the next argument.
 * getopt_long_only would do this, but it keeps its place in globals, and compilations run on many threads. */
#include "driver/options.h"

#include "driver/minigcn.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Option Option;
typedef void Setter(Options *options, const Option *option, const char *value);

struct Option {
    const char *name;
    const char *value; /* what --help calls it; NULL for a switch */
    Setter *set;
    size_t field; /* its offset in Options, or a constant for the setter */
    const char *help;
    unsigned least, most;
};

static const struct {
    const char *flag, *folder, *effect;
} plants[PLANT_COUNT] = {
#define PLANT(name, ...) [PLANT_##name] = {__VA_ARGS__},
#include "support/plants.def"
#undef PLANT
};

__attribute__((format(printf, 2, 3))) static void complain(Options *options, const char *format, ...)
{
    if (options->error[0])
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(options->error, sizeof options->error, format, arguments);
    va_end(arguments);
    for (char *byte = options->error; *byte; byte++)
        *byte = (char)((unsigned char)*byte < ' ' ? ' ' : *byte);
}

/* ---- Setters ---- */

#define FIELD(Type) (*(Type *)((char *)options + option->field))

/* The value's place among choices such as "asm|obj". */
static unsigned choose(Options *options, const Option *option, const char *value, const char *choices)
{
    unsigned place = 0;
    for (const char *choice = choices; *choice; choice += *choice == '|', place++) {
        size_t length = strcspn(choice, "|");
        if (string_equal(string_from(value), (String){choice, length}))
            return place;
        choice += length;
    }
    complain(options, "-%s takes %s, not '%s'", option->name, choices, value);
    return 0;
}

static void set_switch(Options *options, const Option *option, const char *value)
{
    FIELD(bool) = !value || choose(options, option, value, "0|1|false|true") % 2;
}

static void set_string(Options *options, const Option *option, const char *value)
{
    FIELD(const char *) = value;
    if (!*value)
        complain(options, "-%s needs a value", option->name);
}

static void set_number(Options *options, const Option *option, const char *value)
{
    char *end;
    unsigned long number = strtoul(value, &end, 10);
    if (*value < '0' || *value > '9' || *end || number < option->least || number > option->most)
        complain(options, "-%s takes a number from %u to %u, not '%s'", option->name, option->least,
                 option->most, value);
    FIELD(unsigned) = (unsigned)number;
}

static void set_query(Options *options, const Option *option, const char *value)
{
    (void)value;
    options->query = (Query)option->field;
}

static void set_file_type(Options *options, const Option *option, const char *value)
{
    options->file_type = choose(options, option, value, option->value);
}

static void set_language(Options *options, const Option *option, const char *value)
{
    options->language = LANGUAGE_IR + choose(options, option, value, option->value);
}

static void check_architecture(Options *options, const Option *option, const char *value)
{
    choose(options, option, value, option->value);
}

static void set_cpu(Options *options, const Option *option, const char *value)
{
    (void)option;
    options->cpu = *value ? value : NULL;
    options->query = strcmp(value, "help") ? options->query : QUERY_PROCESSORS;
}

static void add_attributes(Options *options, const Option *option, const char *value)
{
    size_t used = strlen(options->attributes), room = sizeof options->attributes - used;
    if ((size_t)snprintf(options->attributes + used, room, used ? ",%s" : "%s", value) >= room)
        complain(options, "-%s is too long", option->name);
    options->query = strcmp(value, "help") ? options->query : QUERY_PROCESSORS;
}

static void set_plant(Options *options, const Option *option, const char *value)
{
    (void)option;
    for (options->plant = PLANT_COUNT - 1; options->plant && strcmp(value, plants[options->plant].flag) != 0;)
        options->plant--;
    if (strcmp(value, "list") == 0)
        options->query = QUERY_PLANTS;
    else if (!options->plant)
        complain(options, "there is no bug '%s' to plant; --plant=list names them", value);
}

static unsigned find_pass(Options *options, String name, bool may_be_dag_stage)
{
    int pass = pass_named(name);
    if (pass < 0)
        complain(options, "there is no pass '%.*s'; --list-passes names them", STRING_ARGUMENTS(name));
    else if (pass_is_dag_stage((unsigned)pass) && !may_be_dag_stage)
        complain(options, "'%s' is a stage inside isel, so only -print-after can name it", passes[pass].name);
    return (unsigned)MAX(pass, 0);
}

/* `least` is 1 for after the pass, and 0 for before it. */
static void set_boundary(Options *options, const Option *option, const char *value)
{
    unsigned pass = find_pass(options, string_from(value), false);
    FIELD(unsigned) = MAX(pass + option->least, PASS_PREPARE);
}

static void add_passes(Options *options, const Option *option, const char *value)
{
    bool runs = option->field == offsetof(Options, run_passes);
    options->has_run_pass |= runs;
    do {
        String name = {value, strcspn(value, ",")};
        if (!runs)
            options->print_after |= 1U << find_pass(options, name, true);
        else if (options->run_pass_count == MAX_RUN_PASSES)
            complain(options, "-run-pass takes at most %u passes", MAX_RUN_PASSES);
        else if (!string_equal(name, STRING("none")))
            options->run_passes[options->run_pass_count++] = (uint8_t)find_pass(options, name, false);
        value += name.length;
    } while (*value++);
}

/* ---- The table ---- */

#define AT(field) offsetof(Options, field)

/* clang-format off */
/* A row with no name is a heading. A dash in a name is only for --help to show. */
static const Option table[] = {
    {.help = "Input and output"},
    {"o", "FILE", set_string, AT(output), "write there; by default, or with -, to standard output"},
    {"filetype", "asm|obj|hsaco|mir|null", set_file_type, 0, "assembly, object, linked code object, MIR, or nothing"},
    {"x", "ir|mir", set_language, 0, "the input's language, if its name and text do not tell"},
    {"-disassemble", NULL, set_switch, AT(disassemble), "read a code object; with -filetype=mir, lift it"},
    {.help = "Target"},
    {"mcpu", "CPU", set_cpu, 0, "default: the input's, or gfx1100; 'help' lists them"},
    {"mattr", "+A,-B", add_attributes, 0, "switch features on or off; 'help' lists them"},
    {"mtriple", "TRIPLE", set_string, AT(triple), "use this in place of the input's triple"},
    {"march", "amdgcn", check_architecture, 0, "accepted, as llc does"},
    {"amdhsa-code-object-version", "N", set_number, AT(code_object_version), "4, 5 or 6; default: the input's, or 6", 4, 6},
    {.help = "Compiling"},
    {"O", "LEVEL", set_number, AT(level), "-O0 leaves out optimisations; -O1 to -O3 are the default", 0, 3},
    {"j", "N", set_number, AT(threads), "compile functions on N threads; the output is the same", 1, MAX_THREADS},
    {"max-vgprs", "N", set_number, AT(vgpr_limit), "allocate at most N VGPRs, and spill the rest", 1, 256},
    {"max-sgprs", "N", set_number, AT(sgpr_limit), "allocate at most N SGPRs, and spill the rest", 1, REG_VCC_LO},
    {"amdgpu-s-branch-bits", "N", set_number, AT(branch_bits), "give a branch's offset N bits, to make far branches", 4, 16},
    {"verify-machineinstrs", NULL, set_switch, AT(verify), "check the code after every pass"},
    {"-plant", "BUG", set_plant, 0, "switch on a known lowering bug; 'list' names them"},
    {.help = "Running part of the pipeline"},
    {"stop-after", "PASS", set_boundary, AT(stop), "write the IR or MIR that comes out of the pass", 1},
    {"stop-before", "PASS", set_boundary, AT(stop), "write the IR or MIR that goes into the pass", 0},
    {"start-after", "PASS", set_boundary, AT(start), "resume MIR with the next pass", 1},
    {"start-before", "PASS", set_boundary, AT(start), "resume MIR with this pass", 0},
    {"run-pass", "A,B", add_passes, AT(run_passes), "run only these passes, or 'none', and write the result"},
    {.help = "Looking inside"},
    {"-explain", "PAGE.html", set_string, AT(explain), "write a page that shows and explains every stage"},
    {"-dot", "FOLDER", set_string, AT(dot), "write the DAGs and control-flow graphs for Graphviz"},
    {"-annotate", NULL, set_switch, AT(annotate), "put source lines and reasons in the assembly"},
    {"print-after", "A,B", add_passes, AT(print_after), "print the code after these passes to standard error"},
    {"print-after-all", NULL, set_switch, AT(print_after_all), "the same for every pass"},
    {"-function", "NAME", set_string, AT(function), "narrow pages, graphs, dumps and MIR to one function"},
    {"time-passes", NULL, set_switch, AT(time_passes), "print each pass's CPU time to standard error"},
    {.help = "About the program"},
    {"-list-passes", NULL, set_query, QUERY_PASSES, "list the passes, with LLVM's names for them"},
    {"-version", NULL, set_query, QUERY_VERSION, "print the version"},
    {"-help", NULL, set_query, QUERY_HELP, "print this text"},
    {"h", NULL, set_query, QUERY_HELP, NULL},
};
/* clang-format on */

static const Option *find_option(String name)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].name && string_equal(name, string_from(table[i].name + (table[i].name[0] == '-'))))
            return &table[i];
    return NULL;
}

/* Returns the last argument that it used. */
static const char *const *read_option(Options *options, const char *const *argument)
{
    const char *name = *argument + 1 + ((*argument)[1] == '-');
    size_t length =
        (*name == 'O' || *name == 'j') && name[1] >= '0' && name[1] <= '9' ? 1 : strcspn(name, "=");
    const char *value = name[length] ? name + length + (name[length] == '=') : NULL;
    const Option *option = find_option((String){name, length});
    if (option && option->value && !value && argument[1])
        value = *++argument;
    if (!option)
        complain(options, "unknown option '%s'; --help lists the options", *argument);
    else if (option->value && !value)
        complain(options, "%s needs a value", *argument);
    else
        option->set(options, option, value);
    return argument;
}

static void check_combination(Options *options)
{
    bool is_partial = options->has_run_pass || options->stop;
    if (options->has_run_pass && (options->start || options->stop))
        complain(options, "-run-pass cannot be combined with a -start or -stop option");
    if (options->stop && options->stop < options->start)
        complain(options, "the pass to stop at comes before the pass to start at");
    if (options->annotate && (is_partial || options->file_type != FILE_ASSEMBLY || options->disassemble))
        complain(options, "--annotate applies only when compiling to assembly");
    if ((options->explain || options->dot) && options->disassemble)
        complain(options, "--explain and --dot show a compilation, so they do not go with --disassemble");
    const char *extension = options->explain ? strrchr(options->explain, '.') : NULL;
    if (extension && (strcmp(extension, ".ll") == 0 || strcmp(extension, ".mir") == 0))
        complain(options,
                 "--explain would overwrite '%s'; it takes the page's name, as in --explain=page.html",
                 options->explain);
    if (is_partial && options->file_type != FILE_NULL)
        options->file_type = FILE_MIR;
    if (options->print_after_all)
        options->print_after = UINT32_MAX;
}

void options_parse(Options *options, const char *const *arguments)
{
    *options = (Options){.level = -1};
    for (bool only_files = false; arguments && *arguments; arguments++) {
        const char *argument = *arguments;
        if (!only_files && strcmp(argument, "--") == 0)
            only_files = true;
        else if (!only_files && argument[0] == '-' && argument[1])
            arguments = read_option(options, arguments);
        else if (options->input)
            complain(options, "there can be only one input, but both '%s' and '%s' are given", options->input,
                     argument);
        else
            options->input = argument;
    }
    check_combination(options);
}

/* ---- Queries ---- */

static void print_help(Text *out)
{
    text_put(out,
             "Usage: minigcn [OPTION]... [FILE]\n"
             "Compiles LLVM IR, or machine IR, to AMD GPU code. With no FILE, or -, reads standard input.\n"
             "An option takes one dash or two, and its value after = or a space.\n");
    for (const Option *option = table; option < table + COUNT_OF(table) && option->help; option++) {
        size_t start = out->length;
        if (!option->name) {
            text_format(out, "\n%s:\n", option->help);
            continue;
        }
        text_format(out, "  -%s%s%s", option->name,
                    !option->value    ? ""
                    : option->name[1] ? "="
                                      : " ",
                    option->value ? option->value : "");
        text_format(out, "%*s%s\n", (int)(36 - (out->length - start)), "", option->help);
    }
    text_put(out, "\nExamples:\n"
                  "  minigcn -mcpu=gfx1100 kernel.ll\n"
                  "  minigcn -filetype=hsaco kernel.ll -o kernel.hsaco\n"
                  "  minigcn --explain=page.html kernel.ll\n"
                  "  minigcn -stop-after=finalize-isel kernel.ll -o kernel.mir\n"
                  "  minigcn -run-pass=regalloc,postrapseudos kernel.mir\n"
                  "\nExit status: 0 done; 1 invalid or unsupported input, or failed I/O; 2 wrong usage; 70 "
                  "internal error.\n");
}

void options_answer_query(Text *out, Query query)
{
    if (query == QUERY_HELP)
        print_help(out);
    if (query == QUERY_VERSION)
        text_put(out, "minigcn " MINIGCN_VERSION "\n");
    if (query == QUERY_PROCESSORS)
        target_print_choices(out);
    for (unsigned i = 0; query == QUERY_PASSES && i < pass_count; i++) {
        const char *description = passes[i].description;
        text_format(out, "%-15s %-24.*s %.*s%s\n", passes[i].name,
                    STRING_ARGUMENTS(pass_llvm_name(&passes[i])),
                    (int)(strstr(description, ". ") + 1 - description), description,
                    passes[i].optimizes ? " Not at -O0." : "");
    }
    for (unsigned i = 1; query == QUERY_PLANTS && i < PLANT_COUNT; i++)
        text_format(out, "%-29s %-9s %s\n", plants[i].flag, plants[i].folder, plants[i].effect);
}
