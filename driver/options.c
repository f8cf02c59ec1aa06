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
        if ((unsigned char)*byte < ' ') /* the message stays on one line */
            *byte = ' ';
}

/* ---- Setters ---- */

#define FIELD(Type) (*(Type *)((char *)options + option->field))

/* The value's place among choices such as "asm|obj". */
static unsigned choose(Options *options, const Option *option, const char *value, const char *choices)
{
    const char *choice = choices;
    for (unsigned place = 0; *choice; place++) {
        size_t length = strcspn(choice, "|");
        if (string_equal(string_from(value), (String){choice, length}))
            return place;
        choice += length;
        choice += strspn(choice, "|");
    }
    complain(options, "-%s takes %s, not '%s'", option->name, choices, value);
    return 0;
}

static void set_switch(Options *options, const Option *option, const char *value)
{
    static const bool meanings[] = {false, true, false, true};
    FIELD(bool) = !value || meanings[choose(options, option, value, "0|1|false|true")];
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
    static const Language languages[] = {LANGUAGE_IR, LANGUAGE_MIR, LANGUAGE_ASSEMBLY};
    options->language = languages[choose(options, option, value, option->value)];
}

static void check_architecture(Options *options, const Option *option, const char *value)
{
    choose(options, option, value, option->value);
}

static void set_cpu(Options *options, const Option *option, const char *value)
{
    (void)option;
    options->cpu = *value ? value : NULL;
    if (strcmp(value, "help") == 0)
        options->query = QUERY_PROCESSORS;
}

static void add_attributes(Options *options, const Option *option, const char *value)
{
    size_t used = strlen(options->attributes);
    size_t room = sizeof options->attributes - used;
    if ((size_t)snprintf(options->attributes + used, room, used ? ",%s" : "%s", value) >= room)
        complain(options, "-%s is too long", option->name);
    if (strcmp(value, "help") == 0)
        options->query = QUERY_PROCESSORS;
}

static void set_plant(Options *options, const Option *option, const char *value)
{
    (void)option;
    options->plant = PLANT_NONE;
    for (unsigned plant = PLANT_NONE + 1; plant < PLANT_COUNT; plant++)
        if (strcmp(value, plants[plant].flag) == 0)
            options->plant = (Plant)plant;
    if (strcmp(value, "list") == 0)
        options->query = QUERY_PLANTS;
    else if (!options->plant)
        complain(options, "there is no bug '%s' to plant; --plant=list names them", value);
}

/* ---- Setters that name passes ---- */

/* After a complaint, the result is the first pass, so that callers need not check. */
static PassRange find_pass(Options *options, String name)
{
    PassRange range = pass_named(name);
    if (range.named)
        return range;
    complain(options, "there is no pass '%.*s'; --list-passes names them", STRING_ARGUMENTS(name));
    return pass_group(PASS_PARSE);
}

/* The DAG passes take turns at each block, so between two of them there is no whole function to write.
 * `place` is the pass that would come next. */
static void check_place(Options *options, PassRange range, unsigned place)
{
    if (place > 0 && passes[place - 1].on_dag)
        complain(options,
                 "at '%s' the code is a DAG, which cannot be stored; -print-after and -print-before show it",
                 range.named->name);
}

/* Nothing can come before parsing, and 0 means that there was no option. */
static void set_place_before(Options *options, const Option *option, const char *value)
{
    PassRange range = find_pass(options, string_from(value));
    check_place(options, range, range.first);
    FIELD(unsigned) = MAX(range.first, PASS_PARSE + 1);
}

static void set_place_after(Options *options, const Option *option, const char *value)
{
    PassRange range = find_pass(options, string_from(value));
    check_place(options, range, range.end);
    FIELD(unsigned) = range.end;
}

/* Takes the next item off a list with commas. After the last, the list is NULL. */
static String next_item(const char **list)
{
    String item = {*list, strcspn(*list, ",")};
    const char *end = item.bytes + item.length;
    *list = *end ? end + 1 : NULL;
    return item;
}

static void add_range(PassSet *set, PassRange range)
{
    for (unsigned pass = range.first; pass < range.end; pass++)
        bitset_add(set->bits, pass);
}

static void add_run_passes(Options *options, const Option *option, const char *list)
{
    options->has_run_pass = true;
    while (list) {
        String name = next_item(&list);
        if (string_equal(name, STRING("none")))
            continue;
        PassRange range = find_pass(options, name);
        check_place(options, range, range.end);
        if (options->run_pass_count == MAX_RUN_PASSES)
            complain(options, "-%s takes at most %u passes", option->name, MAX_RUN_PASSES);
        else
            options->run_passes[options->run_pass_count++] = range;
    }
}

static void add_dumps(Options *options, const Option *option, const char *list)
{
    DumpChoice *choice = &FIELD(DumpChoice);
    choice->names_any = true;
    while (list) {
        PassRange range = find_pass(options, next_item(&list));
        if (range.named == &passes[range.first])
            add_range(&choice->alone, range);
        else
            add_range(&choice->in_groups, range);
    }
}

static void add_disabled(Options *options, const Option *option, const char *list)
{
    while (list) {
        PassRange range = find_pass(options, next_item(&list));
        if (!pass_is_optional(range))
            complain(options,
                     "'%s' is required, so -%s cannot leave it out; --list-passes marks the optional passes",
                     range.named->name, option->name);
        add_range(&options->disabled, range);
    }
}

/* ---- The table ---- */

#define AT(field) offsetof(Options, field)

/* clang-format off */
/* A row with no name is a heading. A dash in a name is only for --help to show. */
static const Option table[] = {
    {.help = "Input and output"},
    {"o", "FILE", set_string, AT(output), "write there; by default, or with -, to standard output"},
    {"filetype", "asm|obj|hsaco|mir|null", set_file_type, 0, "assembly, object, linked code object, MIR, or nothing"},
    {"x", "ir|mir|assembler", set_language, 0, "the input's language, if its name and text do not tell"},
    {"-disassemble", NULL, set_switch, AT(disassemble), "read a code object; with -filetype=mir, lift it"},
    {.help = "Target"},
    {"mcpu", "CPU", set_cpu, 0, "default: the input's, or gfx1100; 'help' lists them"},
    {"mattr", "+A,-B", add_attributes, 0, "switch features on or off; 'help' lists them"},
    {"mtriple", "TRIPLE", set_string, AT(triple), "use this in place of the input's triple"},
    {"march", "amdgcn", check_architecture, 0, "accepted, as llc does"},
    {"amdhsa-code-object-version", "N", set_number, AT(code_object_version), "4, 5 or 6; default: the input's, or 6", 4, 6},
    {.help = "Compiling"},
    {"O", "LEVEL", set_number, AT(level), "-O0 leaves out optimisations; -O1 to -O3 are the default", 0, 3},
    {"disable-pass", "A,B", add_disabled, 0, "leave out these optional passes"},
    {"j", "N", set_number, AT(threads), "compile functions on N threads; the output is the same", 1, MAX_THREADS},
    {"max-vgprs", "N", set_number, AT(vgpr_limit), "allocate at most N VGPRs, and spill the rest", 1, 256},
    {"max-sgprs", "N", set_number, AT(sgpr_limit), "allocate at most N SGPRs, and spill the rest", 1, REG_VCC_LO},
    {"amdgpu-s-branch-bits", "N", set_number, AT(branch_bits), "give a branch's offset N bits, to make far branches", 4, 16},
    {"verify-machineinstrs", NULL, set_switch, AT(verify), "check the code after every pass"},
    {"-plant", "BUG", set_plant, 0, "switch on a known lowering bug; 'list' names them"},
    {.help = "Running part of the pipeline"},
    {"stop-after", "PASS", set_place_after, AT(stop), "write the IR or MIR that comes out of the pass"},
    {"stop-before", "PASS", set_place_before, AT(stop), "write the IR or MIR that goes into the pass"},
    {"start-after", "PASS", set_place_after, AT(start), "resume MIR with the next pass"},
    {"start-before", "PASS", set_place_before, AT(start), "resume MIR with this pass"},
    {"run-pass", "A,B", add_run_passes, 0, "run only these passes, or 'none', and write the result"},
    {.help = "Looking inside"},
    {"-explain", "PAGE.html", set_string, AT(explain), "write a page that shows and explains every stage"},
    {"-dot", "FOLDER", set_string, AT(dot), "write the DAGs and control-flow graphs for Graphviz"},
    {"-annotate", NULL, set_switch, AT(annotate), "put source lines and reasons in the assembly"},
    {"show-mc-encoding", NULL, set_switch, AT(show_encoding), "put each instruction's bytes in the assembly"},
    {"print-before", "A,B", add_dumps, AT(dumps[BEFORE]), "print the code before these passes to standard error"},
    {"print-before-all", NULL, set_switch, AT(dumps[BEFORE].all), "the same for every pass"},
    {"print-after", "A,B", add_dumps, AT(dumps[AFTER]), "print the code after these passes to standard error"},
    {"print-after-all", NULL, set_switch, AT(dumps[AFTER].all), "the same for every pass"},
    {"-function", "NAME", set_string, AT(function), "narrow pages, graphs, dumps and MIR to one function"},
    {"time-passes", NULL, set_switch, AT(time_passes), "print each pass's CPU time to standard error"},
    {.help = "About the program"},
    {"-list-passes", NULL, set_query, QUERY_PASSES, "list the passes, with LLVM's names for them"},
    {"-version", NULL, set_query, QUERY_VERSION, "print the version"},
    {"-help", NULL, set_query, QUERY_HELP, "print this text"},
    {"h", NULL, set_query, QUERY_HELP, NULL},
};
/* clang-format on */

static const char *without_dash(const char *text)
{
    return text[0] == '-' ? text + 1 : text;
}

static const Option *find_option(String name)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].name && string_equal(name, string_from(without_dash(table[i].name))))
            return &table[i];
    return NULL;
}

/* The name ends at '=', except that -O2 and -j4 have their values straight after it. */
static String name_in(const char *text)
{
    if ((text[0] == 'O' || text[0] == 'j') && text[1] >= '0' && text[1] <= '9')
        return (String){text, 1};
    return (String){text, strcspn(text, "=")};
}

/* `rest` is what follows the name. NULL if the argument holds no value. */
static const char *value_in(const char *rest)
{
    if (!*rest)
        return NULL;
    return *rest == '=' ? rest + 1 : rest;
}

/* Returns the last argument that it used. */
static const char *const *read_option(Options *options, const char *const *argument)
{
    String name = name_in(without_dash(*argument + 1));
    const char *value = value_in(name.bytes + name.length);
    const Option *option = find_option(name);
    if (option && option->value && !value && argument[1]) {
        argument++;
        value = *argument;
    }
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
    if (options->show_encoding && options->disassemble)
        complain(options, "-show-mc-encoding applies only when compiling");
    if ((options->explain || options->dot) && options->disassemble)
        complain(options, "--explain and --dot show a compilation, so they do not go with --disassemble");
    const char *extension = options->explain ? strrchr(options->explain, '.') : NULL;
    if (extension && (strcmp(extension, ".ll") == 0 || strcmp(extension, ".mir") == 0))
        complain(options,
                 "--explain would overwrite '%s'; it takes the page's name, as in --explain=page.html",
                 options->explain);
    if (is_partial && options->file_type != FILE_NULL)
        options->file_type = FILE_MIR;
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
        text_format(out, "  -%s", option->name);
        if (option->value)
            text_format(out, "%s%s", strlen(option->name) == 1 ? " " : "=", option->value);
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

static void print_pass(Text *out, const char *indent, PassRange range)
{
    enum { NAME_WIDTH = 20 };
    const Pass *pass = range.named;
    String llvm_name = pass_llvm_name(pass);
    if (!llvm_name.length)
        llvm_name = STRING("-");
    int first_sentence = (int)(strstr(pass->description, ". ") + 1 - pass->description);
    text_format(out, "%s%-*s %-24.*s %.*s", indent, NAME_WIDTH - (int)strlen(indent), pass->name,
                STRING_ARGUMENTS(llvm_name), first_sentence, pass->description);
    text_put(out, pass_is_optional(range) ? " Optional.\n" : "\n");
}

/* A group has a line of its own, and its passes are indented under it. */
static void print_passes(Text *out)
{
    for (unsigned pass = 0; pass < pass_count; pass++) {
        PassRange group = pass_group(pass);
        if (group.first == pass)
            print_pass(out, "", group);
        if (passes[pass].group)
            print_pass(out, "  ", (PassRange){&passes[pass], pass, pass + 1});
    }
}

static void print_plants(Text *out)
{
    for (unsigned i = PLANT_NONE + 1; i < PLANT_COUNT; i++)
        text_format(out, "%-29s %-9s %s\n", plants[i].flag, plants[i].folder, plants[i].effect);
}

void options_answer_query(Text *out, Query query)
{
    switch (query) {
    case QUERY_NONE: break;
    case QUERY_HELP: print_help(out); break;
    case QUERY_VERSION: text_put(out, "minigcn " MINIGCN_VERSION "\n"); break;
    case QUERY_PASSES: print_passes(out); break;
    case QUERY_PROCESSORS: target_print_choices(out); break;
    case QUERY_PLANTS: print_plants(out); break;
    }
}
