/* Reads the constraints of inline assembly, and checks a call against them. */
#include "ir/assembly.h"

typedef struct {
    Context *c;
    IrAssembly *assembly;
    const char *at;
    const char *end;
} Reader;

static Location here(const Reader *r)
{
    return located_place(&r->assembly->constraint_text, r->at);
}

static bool take(Reader *r, const char *terminated)
{
    String text = string_from(terminated);
    if (!string_starts_with((String){r->at, (size_t)(r->end - r->at)}, text))
        return false;
    r->at += text.length;
    return true;
}

/* ---- One constraint: any number of codes, each of which is a choice ---- */

/* After the opening brace. */
static String read_name(Reader *r)
{
    const char *close = memchr(r->at, '}', (size_t)(r->end - r->at));
    if (!close)
        diag_fail(r->c, DIAG_INVALID, here(r), "this register's name has no closing brace");
    String name = {r->at, (size_t)(close - r->at)};
    r->at = close + 1;
    return name;
}

static void read_tie(Reader *r, IrConstraint *input)
{
    IrAssembly *assembly = r->assembly;
    uint32_t index = 0;
    for (; r->at < r->end && digit_value(*r->at) < 10 && index < IR_MOST_CONSTRAINTS; r->at++)
        index = index * 10 + digit_value(*r->at);
    if (input->role != IR_INPUT || input->tie != IR_NOT_TIED || index >= assembly->output_count ||
        assembly->constraints.items[index].tie != IR_NOT_TIED)
        diag_fail(r->c, DIAG_INVALID, input->location, "a number must tie one input to one output");
    assembly->constraints.items[index].tie = (int)assembly->constraints.count;
    input->tie = (int)index;
}

static bool take_letters(Reader *r, IrConstraint *constraint)
{
    /* clang-format off */
    static const struct {
        char code[4];
        IrRegisterKind registers;
        IrConstantKind constants;
    } codes[] = {
        {"s", IR_IN_SGPRS}, {"r", IR_IN_SGPRS}, {"v", IR_IN_VGPRS}, {"^VA", IR_IN_VGPRS}, {"a", IR_IN_ACCUMULATORS},
        {"i", .constants = IR_ANY_CONSTANT},    {"n", .constants = IR_ANY_INTEGER},
        {"I", .constants = IR_INLINE_INTEGER},  {"J", .constants = IR_SIGNED_16},
        {"A", .constants = IR_INLINE_CONSTANT}, {"B", .constants = IR_SIGNED_32},
        {"C", .constants = IR_UNSIGNED_32},     {"^DA", .constants = IR_TWO_INLINE_WORDS},
        {"^DB", .constants = IR_TWO_WORDS},
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        if (take(r, codes[i].code)) {
            if (!constraint->registers)
                constraint->registers = codes[i].registers;
            constraint->constants |= codes[i].constants;
            return true;
        }
    }
    return false;
}

static IrRegisterKind kind_of_name(String name)
{
    if (string_starts_with(name, STRING("a")))
        return IR_IN_ACCUMULATORS;
    if (string_starts_with(name, STRING("v")) && !string_starts_with(name, STRING("vcc")))
        return IR_IN_VGPRS;
    return IR_IN_SGPRS;
}

/* As in LLVM, a code that means nothing here is passed over, and a kind of register wins over a name. Of
 * several alternatives, as in v|s, the first is taken. */
static void read_codes(Reader *r, IrConstraint *constraint)
{
    String name = {0};
    while (r->at < r->end && *r->at != ',' && *r->at != '|') {
        if (take(r, "{"))
            name = read_name(r);
        else if (digit_value(*r->at) < 10)
            read_tie(r, constraint);
        else if (!take_letters(r, constraint))
            r->at++;
    }
    while (r->at < r->end && *r->at != ',')
        r->at++;
    if (constraint->tie != IR_NOT_TIED) {
        const IrConstraint *output = &r->assembly->constraints.items[constraint->tie];
        constraint->registers = output->registers;
        constraint->name = output->name;
        constraint->constants = 0;
    } else if (name.length && (!constraint->registers || constraint->role == IR_CLOBBER)) {
        constraint->registers = kind_of_name(name);
        constraint->name = name;
    }
}

static IrConstraint read_constraint(Reader *r)
{
    IrConstraint constraint = {IR_INPUT, .tie = IR_NOT_TIED, .location = here(r)};
    const char *start = r->at;
    if (take(r, "="))
        constraint.role = IR_OUTPUT;
    else if (take(r, "~"))
        constraint.role = IR_CLOBBER;
    if (take(r, "*"))
        diag_fail(r->c, DIAG_UNSUPPORTED, constraint.location,
                  "an operand of inline assembly in memory; pass its address in a register");
    constraint.is_early = take(r, "&");
    read_codes(r, &constraint);
    bool is_usable = constraint.registers || (constraint.role == IR_INPUT && constraint.constants);
    if (constraint.role == IR_CLOBBER ? !constraint.name.length : !is_usable)
        diag_fail(r->c, DIAG_UNSUPPORTED, constraint.location, "the constraint '%.*s'", (int)(r->at - start),
                  start);
    return constraint;
}

/* ---- The text ---- */

/* Mnemonics may be in either case. */
static bool starts_with_mnemonic(String text, const char *mnemonic)
{
    for (size_t i = 0; mnemonic[i]; i++)
        if (i == text.length || (text.bytes[i] | ' ') != (mnemonic[i] | ' '))
            return false;
    return true;
}

/* A comment counts too, which costs only speed. */
static bool names_mode_change(String text)
{
    static const char mnemonics[][16] = {"s_setreg", "s_round_mode", "s_denorm_mode"};
    for (size_t at = 0; at < text.length; at++)
        for (size_t i = 0; i < COUNT_OF(mnemonics); i++)
            if (starts_with_mnemonic((String){text.bytes + at, text.length - at}, mnemonics[i]))
                return true;
    return false;
}

IrAssembly *ir_new_assembly(Context *c, Arena *arena, LocatedText text, LocatedText constraints,
                            bool has_side_effects)
{
    IrAssembly *assembly = ARENA_NEW(arena, IrAssembly);
    *assembly = (IrAssembly){text, constraints, .has_side_effects = has_side_effects};
    assembly->may_change_mode = names_mode_change(text.text);
    Reader r = {c, assembly, constraints.text.bytes, constraints.text.bytes + constraints.text.length};
    for (bool has_more = r.at < r.end; has_more; has_more = take(&r, ",")) {
        IrConstraint constraint = read_constraint(&r);
        if (assembly->constraints.count && constraint.role < ARRAY_LAST(assembly->constraints).role)
            diag_fail(c, DIAG_INVALID, constraint.location,
                      "outputs must come first, then inputs, then clobbers");
        if (assembly->constraints.count == IR_MOST_CONSTRAINTS)
            diag_fail(c, DIAG_UNSUPPORTED, constraint.location, "more than %d constraints",
                      IR_MOST_CONSTRAINTS);
        assembly->output_count += constraint.role == IR_OUTPUT;
        assembly->input_count += constraint.role == IR_INPUT;
        assembly->clobbers_memory |= string_equal(constraint.name, STRING("memory"));
        ARRAY_PUSH(arena, assembly->constraints, constraint);
    }
    return assembly;
}

/* ---- Calls ---- */

void ir_set_assembly(IrValue *call, const IrAssembly *assembly)
{
    call->intrinsic = assembly->has_side_effects || assembly->clobbers_memory ? IR_asm_with_memory : IR_asm;
    call->assembly = assembly;
}

static bool result_fits(const IrType *type, uint32_t output_count)
{
    if (output_count == 0)
        return type->kind == IR_TYPE_VOID;
    if (output_count == 1)
        return type->kind != IR_TYPE_VOID && type->kind != IR_TYPE_STRUCT;
    return type->kind == IR_TYPE_STRUCT && type->count == output_count;
}

void ir_verify_assembly(Context *c, const IrValue *call)
{
    const IrAssembly *assembly = call->assembly;
    if (!assembly) /* it was called by the name of its row */
        diag_fail(c, DIAG_UNSUPPORTED, call->location, "the intrinsic 'llvm.%s'",
                  ir_intrinsic_name(call->intrinsic));
    if (!result_fits(call->type, assembly->output_count))
        diag_fail(c, DIAG_INVALID, call->location,
                  "the result's type does not fit the constraints' %u outputs", assembly->output_count);
    if (call->operand_count != assembly->input_count)
        diag_fail(c, DIAG_INVALID, call->location, "there are %u arguments for the constraints' %u inputs",
                  call->operand_count, assembly->input_count);
    for (uint32_t i = 0; i < assembly->output_count + assembly->input_count; i++)
        if (ir_type_is_aggregate(ir_assembly_type(call, i)))
            diag_fail(c, DIAG_UNSUPPORTED, assembly->constraints.items[i].location,
                      "an array or a struct as an operand of inline assembly");
}

void ir_print_assembly(Text *out, const IrAssembly *assembly)
{
    text_put(out, assembly->has_side_effects ? "asm sideeffect \"" : "asm \"");
    located_print_escaped(out, &assembly->text);
    text_put(out, "\", \"");
    located_print_escaped(out, &assembly->constraint_text);
    text_char(out, '"');
}
