/* Inline assembly. LLVM's IR gives it no meaning, and the simulator cannot be asked for one, since it is what
 * the interpreter checks. So a run that reaches it is not compared, unless the text is this plain:
 *
 * - A text of comments does nothing. A tied output is then its input, and any other output is unknown.
 * - The few 32-bit integer instructions below, and branches on SCC, mean what the ISA manuals say. They are
 *   enough to tell whether the compiler has put each operand where its constraint asks. */
#include "runtime/interpreter/assembly.h"

#include "ir/assembly.h"

typedef enum {
    IDLE,
    MOVE,
    NOT,
    AND,
    OR,
    XOR,
    ADD,
    SUBTRACT,
    EQUAL,
    UNEQUAL,
    JUMP,
    JUMP_IF,
    JUMP_UNLESS
} Action;

/* clang-format off */
static const struct {
    char mnemonic[20];
    Action action;
} actions[] = {
    {"s_nop", IDLE},         {"v_nop", IDLE},            {"s_waitcnt", IDLE},   {"s_waitcnt_vscnt", IDLE},
    {"s_mov_b32", MOVE},     {"v_mov_b32", MOVE},        {"s_not_b32", NOT},    {"v_not_b32", NOT},
    {"v_accvgpr_read_b32", MOVE}, {"v_accvgpr_write_b32", MOVE}, {"v_accvgpr_mov_b32", MOVE},
    {"s_and_b32", AND},      {"v_and_b32", AND},         {"s_or_b32", OR},      {"v_or_b32", OR},
    {"s_xor_b32", XOR},      {"v_xor_b32", XOR},
    {"s_add_u32", ADD},      {"s_add_i32", ADD},         {"v_add_u32", ADD},    {"v_add_nc_u32", ADD},
    {"s_sub_u32", SUBTRACT}, {"s_sub_i32", SUBTRACT},    {"v_sub_u32", SUBTRACT}, {"v_sub_nc_u32", SUBTRACT},
    {"s_add_co_u32", ADD},   {"s_add_co_i32", ADD},      {"s_sub_co_u32", SUBTRACT}, {"s_sub_co_i32", SUBTRACT},
    {"s_cmp_eq_u32", EQUAL}, {"s_cmp_lg_u32", UNEQUAL},
    {"s_branch", JUMP},      {"s_cbranch_scc1", JUMP_IF}, {"s_cbranch_scc0", JUMP_UNLESS},
};
/* clang-format on */

enum { MOST_LINES = 64, MOST_CELLS = 32, NO_CONSTRAINT = IR_MOST_CONSTRAINTS };

/* One register that the instructions name. */
typedef struct {
    uint32_t output; /* the constraint, if it is an output's or a clobbered one */
    uint32_t input;
    bool is_written;
    Scalar lanes[MAX_WAVE_SIZE];
} Cell;

typedef struct {
    Machine *m;
    const Step *step;
    const IrAssembly *assembly;
    String lines[MOST_LINES]; /* without comments; a label has one of its own */
    unsigned line_count;
    Cell *cells;
    unsigned cell_count;
    bool may_have_lost[IR_IN_ACCUMULATORS + 1]; /* an output that an input may share has been written */
    bool has_scc;
    Scalar scc;
} Run;

static _Noreturn void give_up(const Run *r, String at)
{
    r->m->outcome->met_assembly = true;
    machine_stop(r->m, ENDING_UNSUPPORTED, "the interpreter gives no meaning to '%.*s' in inline assembly",
                 (int)MIN(at.length, 60), at.length ? at.bytes : "");
}

/* ---- Text ---- */

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static String trimmed(String text)
{
    while (text.length && is_space(text.bytes[0]))
        text = (String){text.bytes + 1, text.length - 1};
    while (text.length && is_space(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

static bool take_ending(String *text, String ending)
{
    if (text->length < ending.length ||
        !string_equal((String){text->bytes + text->length - ending.length, ending.length}, ending))
        return false;
    text->length -= ending.length;
    return true;
}

static String take_word(String *rest)
{
    String word = {rest->bytes, 0};
    while (word.length < rest->length && !is_space(word.bytes[word.length]))
        word.length++;
    *rest = trimmed((String){rest->bytes + word.length, rest->length - word.length});
    return word;
}

static void add_line(Run *r, String line)
{
    if (r->line_count == MOST_LINES)
        give_up(r, line);
    r->lines[r->line_count++] = line;
}

static void split_lines(Run *r)
{
    String text = r->assembly->text.text;
    while (text.length) {
        String whole = string_take_field(&text, '\n');
        String line = trimmed(string_take_field(&whole, ';'));
        if (!line.length || line.bytes[0] == '#' || string_starts_with(line, STRING("//")))
            continue;
        String rest = line;
        String first = take_word(&rest);
        if (first.bytes[first.length - 1] == ':' && rest.length) {
            add_line(r, first);
            line = rest;
        }
        add_line(r, line);
    }
}

/* Decimal or hexadecimal. */
static bool read_number(String text, int64_t *number)
{
    bool is_negative = string_starts_with(text, STRING("-"));
    size_t at = is_negative ? 1 : 0;
    unsigned base = 10;
    if (text.length > at + 1 && text.bytes[at] == '0') {
        if (text.bytes[at + 1] != 'x')
            return false;
        base = 16;
        at += 2;
    }
    *number = 0;
    for (size_t i = at; i < text.length; i++) {
        if (digit_value(text.bytes[i]) >= base || *number > UINT32_MAX)
            return false;
        *number = *number * base + digit_value(text.bytes[i]);
    }
    if (is_negative)
        *number = -*number;
    return text.length > at;
}

/* ---- Operands ---- */

static const IrConstraint *constraint_at(const Run *r, uint32_t index)
{
    return &r->assembly->constraints.items[index];
}

/* An SGPR gets the first active lane's value. */
static const Scalar *input_leaves(const Run *r, uint32_t index, unsigned lane)
{
    const Operand *operand = &r->step->operands[index - r->assembly->output_count];
    if (constraint_at(r, index)->registers == IR_IN_SGPRS && !operand->constant) {
        meetings_add(r->m);
        lane = bits_trailing_zeros(r->m->frame->exec);
    }
    return machine_operand(r->m, operand, lane);
}

static void add_constraint(const Run *r, Cell *cell, uint32_t index, String at)
{
    const IrConstraint *constraint = constraint_at(r, index);
    if (constraint->role != IR_CLOBBER) {
        const IrType *type = ir_assembly_type(r->step->value, index);
        if (type->bits != 32 || type->scalar_count != 1)
            give_up(r, at);
    }
    if (constraint->role == IR_INPUT)
        cell->input = index;
    else if (cell->output == NO_CONSTRAINT)
        cell->output = index;
}

static bool is_numbered_register(String name)
{
    int64_t number = 0;
    return name.length > 1 && (name.bytes[0] == 'v' || name.bytes[0] == 's' || name.bytes[0] == 'a') &&
           read_number((String){name.bytes + 1, name.length - 1}, &number);
}

/* Finds the constraints that speak of $1 or v4. */
static void identify(const Run *r, String word, Cell *cell)
{
    String name = word;
    int64_t index = 0;
    cell->output = cell->input = NO_CONSTRAINT;
    if (string_starts_with(word, STRING("$"))) {
        if (!read_number((String){word.bytes + 1, word.length - 1}, &index) || index < 0 ||
            index >= r->assembly->constraints.count)
            give_up(r, word);
        const IrConstraint *constraint = constraint_at(r, (uint32_t)index);
        add_constraint(r, cell, (uint32_t)index, word);
        if (constraint->tie != IR_NOT_TIED)
            add_constraint(r, cell, (uint32_t)constraint->tie, word);
        name = constraint->name;
        if (!name.length)
            return;
    }
    if (!is_numbered_register(name))
        give_up(r, word);
    cell->output = cell->input = NO_CONSTRAINT;
    ARRAY_EACH (i, r->assembly->constraints)
        if (string_equal(constraint_at(r, i)->name, name))
            add_constraint(r, cell, i, word);
    if (cell->output == NO_CONSTRAINT && cell->input == NO_CONSTRAINT)
        give_up(r, word);
}

static Cell *find_cell(Run *r, String word)
{
    if (r->cell_count == MOST_CELLS)
        give_up(r, word);
    Cell *cell = &r->cells[r->cell_count];
    identify(r, word, cell);
    for (Cell *old = r->cells; old < cell; old++)
        if (old->output == cell->output && old->input == cell->input)
            return old;
    r->cell_count++;
    cell->is_written = false;
    EACH_BIT (lane, r->m->frame->exec)
        cell->lanes[lane] = cell->input == NO_CONSTRAINT ? scalar_unknown(0, DOUBT_CHOICE)
                                                         : *input_leaves(r, cell->input, lane);
    return cell;
}

static void read_source(Run *r, String word, Scalar *lanes)
{
    int64_t number = 0;
    const Cell *cell = read_number(word, &number) ? NULL : find_cell(r, word);
    if (cell && cell->output == NO_CONSTRAINT) {
        const IrConstraint *input = constraint_at(r, cell->input);
        if (!input->name.length && r->may_have_lost[input->registers])
            machine_stop(r->m, ENDING_UNDEFINED,
                         "inline assembly reads an input after writing an output that is no early clobber");
    }
    EACH_BIT (lane, r->m->frame->exec)
        lanes[lane] = cell ? cell->lanes[lane] : scalar_exact((uint32_t)number);
}

static Cell *find_result(Run *r, String word)
{
    Cell *cell = find_cell(r, word);
    if (cell->output == NO_CONSTRAINT)
        machine_stop(r->m, ENDING_UNDEFINED, "inline assembly writes one of its inputs");
    const IrConstraint *constraint = constraint_at(r, cell->output);
    if (constraint->role == IR_OUTPUT && !constraint->is_early)
        r->may_have_lost[constraint->registers] = true;
    cell->is_written = true;
    return cell;
}

/* ---- Instructions ---- */

static Scalar compute(Action action, const Scalar *a, const Scalar *b)
{
    uint32_t x = (uint32_t)a->bits;
    uint32_t y = (uint32_t)b->bits;
    const uint32_t results[] = {[NOT] = ~x,    [AND] = x & y,      [OR] = x | y,     [XOR] = x ^ y,
                                [ADD] = x + y, [SUBTRACT] = x - y, [EQUAL] = x == y, [UNEQUAL] = x != y};
    return action == MOVE ? *a : scalar_derived(results[action], MAX(a->doubt, b->doubt));
}

static void run_arithmetic(Run *r, Action action, String operands, bool is_scalar)
{
    bool is_compare = action == EQUAL || action == UNEQUAL;
    String result = is_compare ? STRING("") : trimmed(string_take_field(&operands, ','));
    Scalar a[MAX_WAVE_SIZE];
    Scalar b[MAX_WAVE_SIZE];
    read_source(r, trimmed(string_take_field(&operands, ',')), a);
    bool is_unary = action == MOVE || action == NOT;
    if (is_unary && operands.length)
        give_up(r, operands);
    read_source(r, is_unary ? STRING("0") : trimmed(operands), b);
    if (is_scalar)
        r->has_scc = is_compare;
    Cell *cell = is_compare ? NULL : find_result(r, result);
    EACH_BIT (lane, r->m->frame->exec)
        *(cell ? &cell->lanes[lane] : &r->scc) = compute(action, &a[lane], &b[lane]);
}

static bool is_label(String line, String name)
{
    return take_ending(&line, STRING(":")) && string_equal(line, name);
}

/* 1b is the nearest label 1 before, and 1f the nearest after. */
static unsigned find_label(const Run *r, unsigned from, String target)
{
    String name = target;
    bool is_numeric = name.length && digit_value(name.bytes[0]) < 10;
    if (is_numeric && take_ending(&name, STRING("b"))) {
        for (unsigned line = from; line--;)
            if (is_label(r->lines[line], name))
                return line;
    } else if (!is_numeric || take_ending(&name, STRING("f"))) {
        for (unsigned line = is_numeric ? from : 0; line < r->line_count; line++)
            if (is_label(r->lines[line], name))
                return line;
    }
    give_up(r, target);
}

static Action find_action(const Run *r, String mnemonic)
{
    if (!take_ending(&mnemonic, STRING("_e32")))
        take_ending(&mnemonic, STRING("_e64"));
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (string_equal(mnemonic, string_from(actions[i].mnemonic)))
            return actions[i].action;
    give_up(r, mnemonic);
}

/* Returns the line to run next. */
static unsigned run_line(Run *r, unsigned line)
{
    String operands = r->lines[line];
    String mnemonic = take_word(&operands);
    if (take_ending(&mnemonic, STRING(":")))
        return line + 1;
    Action action = find_action(r, mnemonic);
    machine_count_steps(r->m, 1);
    if (action == JUMP_IF || action == JUMP_UNLESS) {
        if (!r->has_scc)
            give_up(r, mnemonic);
        bool is_set = machine_decide(r->m, &r->scc, "a branch");
        action = is_set == (action == JUMP_IF) ? JUMP : IDLE;
    }
    if (action == JUMP)
        return find_label(r, line, operands);
    if (action != IDLE)
        run_arithmetic(r, action, operands, mnemonic.bytes[0] == 's');
    return line + 1;
}

/* ---- Outputs ---- */

static const Cell *written_cell(const Run *r, uint32_t output)
{
    for (unsigned i = 0; i < r->cell_count; i++)
        if (r->cells[i].output == output && r->cells[i].is_written)
            return &r->cells[i];
    return NULL;
}

static void set_output(const Run *r, uint32_t output, uint32_t first_leaf)
{
    const IrType *type = ir_assembly_type(r->step->value, output);
    const Cell *cell = written_cell(r, output);
    int tie = constraint_at(r, output)->tie;
    /* These have a value though the text does not name them. */
    String name = constraint_at(r, output)->name;
    if (string_equal(name, STRING("scc")) || string_starts_with(name, STRING("exec")))
        give_up(r, name);
    if (!cell && tie != IR_NOT_TIED) {
        const IrType *input = ir_assembly_type(r->step->value, (uint32_t)tie);
        if (input->bits != type->bits || input->scalar_count != type->scalar_count)
            give_up(r, r->assembly->constraint_text.text);
    }
    EACH_BIT (lane, r->m->frame->exec) {
        Scalar *out = machine_place(r->m, &r->step->result, lane) + first_leaf;
        for (uint32_t leaf = 0; leaf < type->scalar_count; leaf++) {
            if (cell)
                out[leaf] = cell->lanes[lane];
            else if (tie != IR_NOT_TIED)
                out[leaf] = input_leaves(r, (uint32_t)tie, lane)[leaf];
            else
                out[leaf] = scalar_unknown(0, DOUBT_UNDEF);
        }
    }
}

void run_assembly(Machine *m, const Step *step)
{
    Run r = {m, step, step->value->assembly};
    split_lines(&r);
    if (r.line_count)
        r.cells = machine_scratch(m, MOST_CELLS * sizeof *r.cells);
    for (unsigned line = 0; line < r.line_count;)
        line = run_line(&r, line);
    uint32_t first_leaf = 0;
    for (uint32_t output = 0; output < r.assembly->output_count; output++) {
        set_output(&r, output, first_leaf);
        first_leaf += (uint32_t)ir_assembly_type(step->value, output)->scalar_count;
    }
}
