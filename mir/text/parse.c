/* Reads the blocks and instructions of a function, a line at a time.
 * Leaves: operands of the number that their rows ask for, which name blocks, registers and symbols that
 * exist. All other rules are the verifier's. */
#include "mir/edges.h"
#include "mir/text/body.h"

enum { NO_CLASS = UINT8_MAX, NAMED = 1 << 30, SPARE_REGISTER_NUMBERS = 1 << 16 };

/* An operand as it stands in the text. */
typedef struct {
    Operand operand;
    const char *at;
    bool is_implicit, is_subregister;
} Written;

typedef struct {
    MirReader *reader;
    MirFunction *function;
    Arena *arena;
    const char *at, *end; /* what is left of the line */
    size_t register_limit;
    NameTable *labels, *register_names;
    ARRAY(RegisterClass) numbered, named; /* the named registers will be numbered after the others */
    ARRAY(Written) written;
    uint32_t block;
    uint64_t *has_successors, *has_logical_successors;
    int64_t addend;
    CallingConvention callee;
} Parser;

static Location locate(const Parser *p, const char *at)
{
    return (Location)(at - p->reader->source.bytes + 1);
}

#define FAIL(p, at, ...) diag_fail((p)->reader->context, DIAG_INVALID, locate(p, at), __VA_ARGS__)
#define REFUSE(p, at, ...) diag_fail((p)->reader->context, DIAG_UNSUPPORTED, locate(p, at), __VA_ARGS__)

/* ---- Tokens ---- */

/* Skips space and comments; gives 0 at the end of the line. */
static char peek(Parser *p)
{
    for (bool in_comment = false; p->at < p->end; p->at++) {
        bool has_two = p->at + 1 < p->end;
        if (has_two && memcmp(p->at, in_comment ? "*/" : "/*", 2) == 0) {
            in_comment = !in_comment;
            p->at++;
        } else if (!in_comment && *p->at != ' ' && *p->at != '\t') {
            return (char)(*p->at == ';' ? 0 : *p->at ? *p->at : '?');
        }
    }
    return 0;
}

static bool accept(Parser *p, const char *text)
{
    String token = string_from(text);
    if (!peek(p) || !string_starts_with((String){p->at, (size_t)(p->end - p->at)}, token))
        return false;
    const char *after = p->at + token.length;
    if (after < p->end && syntax_is_word_byte(after[-1]) && syntax_is_word_byte(*after))
        return false;
    p->at = after;
    return true;
}

static void expect(Parser *p, const char *text)
{
    if (!accept(p, text))
        FAIL(p, p->at, "expected '%s'", text);
}

static String read_word(Parser *p, bool with_dots)
{
    const char *start = p->at;
    while (p->at < p->end && (syntax_is_word_byte(*p->at) || (with_dots && (*p->at == '.' || *p->at == '$'))))
        p->at++;
    return (String){start, (size_t)(p->at - start)};
}

static String next_word(Parser *p)
{
    peek(p);
    return read_word(p, false);
}

static String read_name(Parser *p)
{
    if (p->at == p->end || *p->at != '"')
        return read_word(p, true);
    Text name = {.arena = p->function->arena};
    for (const char *start = p->at++;; p->at++) {
        if (p->at == p->end)
            FAIL(p, start, "this name has no closing quote");
        if (*p->at == '"')
            break;
        bool escaped = *p->at == '\\' && p->end - p->at > 2 &&
                       (syntax_hex_digit(p->at[1]) | syntax_hex_digit(p->at[2])) >= 0;
        text_char(&name,
                  (char)(escaped ? syntax_hex_digit(p->at[1]) * 16 + syntax_hex_digit(p->at[2]) : *p->at));
        p->at += escaped ? 2 : 0;
    }
    p->at++;
    return text_view(&name);
}

static int64_t read_number(Parser *p, int64_t least, int64_t most)
{
    int64_t number;
    String word = next_word(p);
    if (!syntax_read_number(word, &number) || number < least || number > most)
        FAIL(p, word.bytes, "expected a number from %lld to %lld", (long long)least, (long long)most);
    return number;
}

/* Up to the parenthesis that closes one just read. */
static void skip_parentheses(Parser *p)
{
    while (peek(p) && *p->at != ')')
        p->at++;
    expect(p, ")");
}

/* ---- Operands ---- */

/* After "bb.": a number, and perhaps a name. */
static String read_label(Parser *p, String *name)
{
    String number = read_word(p, false);
    if (p->at < p->end && *p->at == '.') {
        p->at++;
        *name = read_name(p);
    }
    return number;
}

static uint32_t read_block(Parser *p)
{
    String name, number = read_label(p, &name);
    const uint32_t *block = names_find(p->labels, number);
    if (!block)
        FAIL(p, number.bytes, "this function has no block bb.%.*s", STRING_ARGUMENTS(number));
    return *block;
}

/* As in sub2_sub3. */
static void read_parts(Parser *p, Operand *operand)
{
    String word = read_word(p, false);
    int64_t first = 0;
    Text expected = {.arena = p->arena};
    if (word.length > 3)
        syntax_read_number((String){word.bytes + 3, 1U + (word.length > 4 && syntax_is_digit(word.bytes[4]))},
                           &first);
    operand->part = (uint8_t)first;
    for (operand->width = 0; expected.length < word.length && operand->width < 32; operand->width++)
        text_format(&expected, operand->width ? "_sub%u" : "sub%u", operand->part + operand->width);
    if (!word.length || !string_equal(word, text_view(&expected)))
        FAIL(p, word.bytes, "expected a subregister such as sub0 or sub2_sub3");
}

static RegisterClass *class_of(Parser *p, uint32_t index)
{
    if (index & NAMED)
        return &p->named.items[index - NAMED];
    while (p->numbered.count <= index)
        ARRAY_PUSH(p->arena, p->numbered, NO_CLASS);
    return &p->numbered.items[index];
}

static uint32_t read_virtual_number(Parser *p)
{
    static const char *const lacking[] = {"stack", "fixed-stack", "const", "jump-table",
                                          "ir",    "ir-block",    NULL};
    if (p->at < p->end && syntax_is_digit(*p->at))
        return (uint32_t)read_number(p, 0, (int64_t)p->register_limit);
    String name = read_word(p, false);
    if (!name.length)
        FAIL(p, p->at, "expected a register's number or name");
    if (syntax_find(lacking, name) >= 0 && p->at < p->end && *p->at == '.')
        REFUSE(p, name.bytes, "LLVM's %%%.*s operands have no counterpart here", STRING_ARGUMENTS(name));
    uint32_t *index = names_find(p->register_names, name);
    if (!index) {
        names_add(p->arena, &p->register_names, name, index = ARENA_NEW(p->arena, uint32_t));
        *index = NAMED | p->named.count;
        ARRAY_PUSH(p->arena, p->named, NO_CLASS);
    }
    return *index;
}

/* A whole register's width stays 0 until every class is known. */
static void read_virtual(Parser *p, Operand *operand)
{
    operand->kind = OPERAND_VIRTUAL;
    operand->index = read_virtual_number(p);
    RegisterClass *known = class_of(p, operand->index), class;
    if (accept(p, "."))
        read_parts(p, operand);
    if (p->end - p->at < 2 || p->at[0] != ':' || p->at[1] == ':')
        return;
    p->at++;
    String name = read_word(p, false);
    if (!register_class_named(name, &class))
        FAIL(p, name.bytes, "'%.*s' is not a register class that minigcn has", STRING_ARGUMENTS(name));
    if (*known != NO_CLASS && *known != class)
        FAIL(p, name.bytes, "this register already has the class %s", register_classes[*known].name);
    *known = class;
}

static void read_physical(Parser *p, Operand *operand)
{
    String name = read_word(p, false);
    Register reg;
    unsigned width;
    if (syntax_find((const char *const[]){"noreg", "mode", "flat_scr", NULL}, name) >= 0)
        return;
    if (!register_parse_mir(name, &reg, &width))
        FAIL(p, name.bytes - 1, "there is no register $%.*s", STRING_ARGUMENTS(name));
    *operand = operand_with(operand_physical(reg, width), operand->flags);
}

static void read_target_flags(Parser *p, Operand *operand)
{
    do {
        String word = next_word(p);
        int flag = syntax_find(syntax_operand_flags, word),
            relocation = syntax_find(syntax_relocations, word);
        if (relocation >= 0)
            operand->part = (uint8_t)relocation;
        else if (flag >= 0 && TARGET_FLAGS >> flag & 1)
            operand->flags |= (uint16_t)(1 << flag);
        else
            FAIL(p, word.bytes, "unknown target flag");
    } while (accept(p, ","));
    expect(p, ")");
}

static void read_prefixes(Parser *p, Written *written)
{
    static const char *const idle[] = {"renamable", "early-clobber", "internal", NULL};
    for (;;) {
        String word = next_word(p);
        int flag = syntax_find(syntax_operand_flags, word);
        bool defines = string_equal(word, STRING("implicit-def"));
        if (defines || string_equal(word, STRING("implicit"))) {
            written->is_implicit = true;
            written->operand.flags |= defines ? OPERAND_DEF : 0;
        } else if (flag >= 0 && REGISTER_STATES >> flag & 1) {
            written->operand.flags |= (uint16_t)(1 << flag);
        } else if (string_equal(word, STRING("target-flags")) && accept(p, "(")) {
            read_target_flags(p, &written->operand);
        } else if (syntax_find(idle, word) < 0) {
            p->at = word.bytes;
            return;
        }
    }
}

static void read_operand(Parser *p)
{
    Written written = {0};
    Operand *operand = &written.operand;
    read_prefixes(p, &written);
    written.at = p->at;
    if (accept(p, "csr_amdgpu") || accept(p, "csr_amdgpu_si_gfx")) {
        p->callee = p->at[-1] == 'x' ? CONVENTION_GFX : CONVENTION_C;
        return;
    }
    if (accept(p, "%bb.")) {
        operand->kind = OPERAND_BLOCK;
        operand->index = read_block(p);
    } else if (accept(p, "%subreg.")) {
        written.is_subregister = true;
        read_parts(p, operand);
    } else if (accept(p, "%")) {
        operand->part = 0;
        read_virtual(p, operand);
    } else if (accept(p, "$")) {
        read_physical(p, operand);
    } else if (accept(p, "@")) {
        operand->kind = OPERAND_SYMBOL;
        operand->index = mir_symbol_named(p->reader, read_name(p));
        int sign = accept(p, "+") ? 1 : peek(p) == '-' && p->at++ ? -1 : 0;
        p->addend = sign ? sign * read_number(p, 0, (int64_t)INT32_MAX + (sign < 0)) : 0;
    } else if (syntax_read_number(next_word(p), &operand->immediate)) {
        operand->kind = OPERAND_IMMEDIATE;
    } else {
        FAIL(p, written.at, "expected an operand: a register, a 64-bit integer, a block or a symbol");
    }
    while (accept(p, "(")) { /* a tie, or one of GlobalISel's types */
        operand->flags |= accept(p, "tied-def 0") && written.is_implicit ? OPERAND_TIED : 0;
        skip_parentheses(p);
    }
    if (!written.is_implicit || operand->kind != OPERAND_NONE)
        ARRAY_PUSH(p->arena, p->written, written);
}

/* LLVM says more about an access than any pass here asks; the rest is skipped. */
static MirMemory read_memory(Parser *p)
{
    MirMemory memory = {0};
    int scope = SCOPE_SYSTEM, found;
    while (peek(p)) {
        String word = read_word(p, true);
        if ((found = syntax_find(syntax_memory_flags, word)) >= 0) {
            memory.flags |= (uint8_t)(1 << found);
        } else if ((found = syntax_find(syntax_orderings, word)) >= 0) {
            memory.ordering = (uint8_t)MAX(memory.ordering, found);
        } else if (string_equal(word, STRING("object"))) {
            memory.object = (uint8_t)read_number(p, 0, UINT8_MAX);
        } else if (string_equal(word, STRING("syncscope")) && accept(p, "(")) {
            found = syntax_find(syntax_scopes, read_name(p));
            scope = found < 0 ? SCOPE_SYSTEM : found; /* the widest is right for any other */
        } else if (!word.length) {
            *p->at == '"' ? (void)read_name(p) : (void)p->at++;
        }
    }
    memory.scope = (uint8_t)(memory.ordering ? scope : 0);
    return memory;
}

/* ---- Instructions ---- */

/* Removes and returns the first implicit operand that is this register, read or written alike. */
static bool take_implicit(Parser *p, Operand wanted, Operand *taken)
{
    ARRAY_EACH (i, p->written) {
        Written *written = &p->written.items[i];
        if (written->is_implicit && written->operand.kind == OPERAND_PHYSICAL &&
            written->operand.index == wanted.index &&
            !((written->operand.flags ^ wanted.flags) & OPERAND_DEF)) {
            taken->flags |= written->operand.flags;
            memmove(written, written + 1, (--p->written.count - i) * sizeof *written);
            return true;
        }
    }
    return false;
}

static void append_operand(Instruction *machine, Operand operand)
{
    machine->operands[machine->operand_count++] = operand;
}

static void place_item(Parser *p, Instruction *machine, Item item, const Written *written)
{
    const Operand *result = &machine->operands[0], *operand = &written->operand;
    if (written->is_subregister)
        FAIL(p, written->at, "only REG_SEQUENCE takes a subregister index");
    if (item.kind == ITEM_OPERAND) {
        DataKind data = instruction_info(machine)->operands[item.index].data;
        if (operand->kind == OPERAND_IMMEDIATE && !data_is_64_bits(data) &&
            (operand->immediate < INT32_MIN || operand->immediate > UINT32_MAX))
            FAIL(p, written->at, "this number does not fit in 32 bits");
        machine->operands[item.index] = operand_with(*operand, machine->operands[item.index].flags);
    } else if (item.kind == ITEM_TIED) {
        bool is_result =
            operand->kind == result->kind && operand->index == result->index && operand->part == result->part;
        if (!is_result || (operand->kind == OPERAND_VIRTUAL && instruction_has(machine, READS_RESULT)))
            append_operand(machine, operand_with(*operand, OPERAND_TIED));
    } else if (operand->kind != OPERAND_IMMEDIATE || !syntax_set_number(machine, item, operand->immediate)) {
        static const char *const wanted[] = {[ITEM_FLAGS] = "the next operand's modifiers (0 for none)",
                                             [ITEM_ZERO] = "0",
                                             [ITEM_MODIFIERS] = "modifier bits (0 for none)",
                                             [ITEM_OFFSET] = "an offset that fits its field",
                                             [ITEM_CONTROL] = "a number that fits its field"};
        FAIL(p, written->at, "expected %s", wanted[item.kind]);
    }
}

static void place_rest(Parser *p, Instruction *machine, uint32_t next)
{
    bool is_sequence = machine->opcode == M_REG_SEQUENCE;
    for (; next < p->written.count; next++) {
        const Written *written = &p->written.items[next];
        if (is_sequence) {
            if (written->is_subregister || next + 1 == p->written.count || !written[1].is_subregister)
                FAIL(p, written->at, "REG_SEQUENCE takes pairs such as %%1, %%subreg.sub0");
            next++;
        } else if (!written->is_implicit && machine->opcode != M_PHI) {
            if (written->operand.kind == OPERAND_IMMEDIATE && written->operand.immediate == 0 &&
                instruction_info(machine)->format >= FORMAT_SMEM)
                continue; /* LLVM has more fields than we do */
            if (instruction_info(machine)->format != FORMAT_PSEUDO || !instruction_has(machine, ENDS_FLOW))
                FAIL(p, written->at, "too many operands");
        }
        append_operand(machine, written->operand);
    }
}

/* LLVM's pairs may come in any order; ours are laid end to end. */
static void order_sequence(Parser *p, Instruction *machine)
{
    for (unsigned part = 0, placed = 1; placed < machine->operand_count; placed++) {
        uint32_t i = 2;
        while (i < p->written.count && p->written.items[i].operand.part != part)
            i += 2;
        if (i >= p->written.count)
            FAIL(p, p->written.items[1].at, "this REG_SEQUENCE gives nothing for sub%u", part);
        machine->operands[placed] = p->written.items[i - 1].operand;
        part += p->written.items[i].operand.width;
    }
}

static void place_operands(Parser *p, Instruction *machine, unsigned suffixes, uint32_t result_count,
                           String name)
{
    const InstructionInfo *info = instruction_info(machine);
    Shape shape = syntax_shape(machine, suffixes);
    Operand implied[MAX_IMPLIED_OPERANDS];
    if (result_count != shape.result_count)
        FAIL(p, name.bytes, "%.*s has %u result%s", STRING_ARGUMENTS(name), shape.result_count,
             shape.result_count == 1 ? "" : "s");
    machine->operands = ARENA_ARRAY(p->function->arena, Operand, info->operand_count + p->written.count);
    machine->operand_count = info->operand_count;
    for (unsigned i = 0; i < info->operand_count; i++) {
        if (info->format == FORMAT_SMEM && info->operands[i].slot == SLOT_EXTRA)
            machine->operands[i] = operand_physical(REG_NULL, 1);
        machine->operands[i].flags = i < info->result_count ? OPERAND_DEF : 0;
    }
    for (unsigned i = syntax_implied_operands(p->function->target, machine, implied); i--;)
        take_implicit(p, implied[i], &implied[i]);
    uint32_t next = 0;
    for (unsigned i = 0; i < shape.count; i++) {
        Item item = shape.items[i];
        if (item.kind == ITEM_VCC) {
            Operand *vcc = &machine->operands[item.index];
            *vcc = operand_with(operand_physical(REG_VCC_LO, p->function->target->mask_width), vcc->flags);
            take_implicit(p, *vcc, vcc);
        } else if (next < p->written.count && !p->written.items[next].is_implicit) {
            place_item(p, machine, item, &p->written.items[next++]);
        } else if (item.kind < ITEM_ZERO) {
            FAIL(p, next < p->written.count ? p->written.items[next].at : p->at, "too few operands for %.*s",
                 STRING_ARGUMENTS(name));
        }
    }
    /* An image's scattered addresses must directly follow the row's operands, so a tied input goes last. */
    bool has_tied = machine->operand_count > info->operand_count;
    Operand tied = has_tied ? machine->operands[--machine->operand_count] : (Operand){0};
    place_rest(p, machine, next);
    if (has_tied)
        append_operand(machine, tied);
    if (machine->opcode == M_REG_SEQUENCE)
        order_sequence(p, machine);
    if (suffixes & ~syntax_suffixes(machine))
        FAIL(p, name.bytes, "there is no opcode %.*s with such operands", STRING_ARGUMENTS(name));
}

static void read_instruction(Parser *p)
{
    static const char *const hints[] = {"frame-setup", "frame-destroy", "nofpexcept", "nnan",     "ninf",
                                        "nsz",         "arcp",          "contract",   "afn",      "reassoc",
                                        "nuw",         "nsw",           "exact",      "disjoint", "nneg",
                                        "samesign",    "inbounds",      "nusw",       NULL};
    MirInstruction *instruction = ARENA_NEW(p->function->arena, MirInstruction);
    Instruction *machine = &instruction->machine;
    instruction->origin = locate(p, p->at);
    p->written.count = 0;
    p->addend = 0;
    p->callee = CONVENTION_C;
    String name = next_word(p);
    if (!name.length || ((name.bytes[0] < 'A' || name.bytes[0] > 'Z') && syntax_find(hints, name) < 0 &&
                         memchr(name.bytes, '=', (size_t)(p->end - name.bytes)))) {
        p->at = name.bytes;
        do
            read_operand(p);
        while (accept(p, ","));
        expect(p, "=");
        name = next_word(p);
    }
    while (syntax_find(hints, name) >= 0)
        name = next_word(p);
    unsigned suffixes;
    if (!syntax_read_opcode(p->reader->opcodes, name, machine, &suffixes))
        FAIL(p, name.bytes, "'%.*s' is not an opcode that minigcn has", STRING_ARGUMENTS(name));
    uint32_t result_count = p->written.count;
    if (peek(p) && peek(p) != ':')
        do
            read_operand(p);
        while (accept(p, ","));
    if (accept(p, "::"))
        instruction->memory = read_memory(p);
    if (peek(p))
        FAIL(p, p->at, "expected ',' or the end of the line");
    machine->offset = (int32_t)p->addend;
    machine->control = instruction_has(machine, CALLS) ? p->callee : 0;
    place_operands(p, machine, suffixes, result_count, name);
    p->function->has_calls |= instruction_has(machine, CALLS);
    mir_insert(&p->function->blocks.items[p->block], NULL, instruction);
}

/* ---- Blocks ---- */

static void read_edges(Parser *p, uint64_t *listed, void (*add_edge)(MirFunction *, uint32_t, uint32_t))
{
    bitset_add(listed, p->block);
    while (peek(p)) {
        expect(p, "%bb.");
        add_edge(p->function, p->block, read_block(p));
        if (accept(p, "(")) /* a probability */
            skip_parentheses(p);
        if (peek(p))
            expect(p, ",");
    }
}

/* Only the entry's are kept: the other blocks' follow from the code. */
static void read_live_ins(Parser *p)
{
    while (peek(p)) {
        Operand live = {0};
        expect(p, "$");
        read_physical(p, &live);
        if (accept(p, ":")) /* which parts of it */
            next_word(p);
        if (p->block == 0 && live.kind == OPERAND_PHYSICAL)
            ARRAY_PUSH(p->function->arena, p->function->live_ins, live);
        if (peek(p))
            expect(p, ",");
    }
}

static void declare_block(Parser *p)
{
    if (!accept(p, "bb."))
        return;
    uint32_t *index = ARENA_NEW(p->arena, uint32_t);
    *index = mir_new_block(p->function);
    MirBlock *block = &p->function->blocks.items[*index];
    String number = read_label(p, &block->name);
    if (!number.length || names_find(p->labels, number))
        FAIL(p, number.bytes, "each block needs a number of its own");
    names_add(p->arena, &p->labels, number, index);
    if (accept(p, "(")) {
        block->is_routing = accept(p, "routing");
        skip_parentheses(p);
    }
    expect(p, ":");
    if (peek(p))
        FAIL(p, p->at, "expected the end of the line");
}

static void read_line(Parser *p)
{
    if (accept(p, "bb."))
        p->block++;
    else if (p->block == UINT32_MAX)
        FAIL(p, p->at, "expected a block's label, such as bb.0:");
    else if (accept(p, "successors:"))
        read_edges(p, p->has_successors, mir_add_edge);
    else if (accept(p, "logical-successors:"))
        read_edges(p, p->has_logical_successors, mir_add_logical_edge);
    else if (accept(p, "liveins:"))
        read_live_ins(p);
    else
        read_instruction(p);
}

static void each_line(Parser *p, String body, void (*read)(Parser *))
{
    const char *end = body.bytes + body.length;
    for (p->at = body.bytes; p->at < end; p->at = p->end + (p->end < end)) {
        for (p->end = p->at; p->end < end && *p->end != '\n' && *p->end != '\r';)
            p->end++;
        if (peek(p))
            read(p);
    }
}

static void infer_edges(Parser *p, uint32_t b)
{
    MirFunction *function = p->function;
    MirBlock *block = &function->blocks.items[b];
    if (!bitset_has(p->has_successors, b)) {
        MIR_EACH_INSTRUCTION (instruction, block)
            if (mir_branch_target(instruction))
                mir_add_edge(function, b, mir_branch_target(instruction)->index);
        if (mir_falls_through(block) && b + 1 < function->blocks.count)
            mir_add_edge(function, b, b + 1);
    }
    if (!bitset_has(p->has_logical_successors, b) && !block->is_routing)
        ARRAY_EACH (i, block->successors)
            mir_add_logical_edge(function, b, block->successors.items[i]);
}

static void settle_virtual_registers(Parser *p, MirInstruction *instruction)
{
    MIR_EACH_OPERAND (operand, instruction) {
        if (operand->kind != OPERAND_VIRTUAL)
            continue;
        RegisterClass class = *class_of(p, operand->index);
        if (class == NO_CLASS)
            diag_fail(p->reader->context, DIAG_INVALID, instruction->origin,
                      "a virtual register here is never given a class, as in %%0:vgpr_32");
        operand->index = operand->index & NAMED ? operand->index - NAMED + p->numbered.count : operand->index;
        operand->width = operand->width ? operand->width : register_classes[class].width;
        p->function->registers.items[operand->index] = class;
    }
}

void mir_parse_body(MirReader *reader, MirFunction *function, String body)
{
    Parser p = {reader, function, &reader->context->scratch, .block = UINT32_MAX,
                .register_limit = MIN(body.length + SPARE_REGISTER_NUMBERS, (size_t)NAMED - 1)};
    ARRAY_EACH (i, reader->declared)
        if (reader->declared.items[i].id <= p.register_limit)
            *class_of(&p, reader->declared.items[i].id) = reader->declared.items[i].class;
    each_line(&p, body, declare_block);
    p.has_successors = bitset_new(p.arena, function->blocks.count);
    p.has_logical_successors = bitset_new(p.arena, function->blocks.count);
    each_line(&p, body, read_line);
    if (!function->blocks.count)
        FAIL(&p, body.bytes, "a body needs a block, such as bb.0:");
    for (uint32_t i = 0; i < p.numbered.count + p.named.count; i++)
        mir_new_register(function, BANK_SGPR, 1);
    ARRAY_EACH (b, function->blocks) {
        infer_edges(&p, b);
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            settle_virtual_registers(&p, instruction);
    }
}
