/* Inline assembly, of the instructions that the interpreter knows. What is under test is the operands: ties,
 * early clobbers, named registers and clobbers, amid everything else that the function keeps in registers. */
#include "fuzz/generator/assembly.h"
#include "target/instruction.h"

#include "ir/assembly.h"
#include "target/convention.h"

#include <stdio.h>

enum { MOST_OUTPUTS = 3, MOST_INPUTS = 3, MOST_OPERANDS = 2 * MOST_OUTPUTS + MOST_INPUTS + 2 };

/* What the text can name. */
typedef struct {
    char text[12];
    char bank; /* v, s, or 0 for a constant */
    bool has_value;
    bool is_writable;
} Name;

typedef struct {
    Generator *g;
    Text text;
    Text constraints;
    unsigned constraint_count;
    IrValue *arguments[MOST_OPERANDS];
    unsigned argument_count;
    Name names[MOST_OPERANDS];
    unsigned name_count;
    unsigned next_register; /* so that no two named registers are the same */
} Writer;

/* ---- Operands ---- */

static Text *next_constraint(Writer *w)
{
    text_put(&w->constraints, w->constraint_count ? "," : "");
    w->constraint_count++;
    return &w->constraints;
}

/* An SGPR takes the first active lane's value, so it needs the active lanes to be well defined. */
static char any_bank(const Writer *w)
{
    return w->g->body->may_converge && chance(w->g, 35) ? 's' : 'v';
}

/* Low ones hold arguments, and from 40 on a function must save some. */
static unsigned any_register(Writer *w, char bank)
{
    w->next_register += 1 + below(w->g, 3);
    bool is_high = bank == 'v' && chance(w->g, 25);
    return w->next_register - 1 + (is_high ? 40 : 0);
}

static Name *add_name(Writer *w, char bank)
{
    Name *name = &w->names[w->name_count++];
    *name = (Name){.bank = bank};
    snprintf(name->text, sizeof name->text, "$%u", w->constraint_count % 100);
    return name;
}

static void add_register(Writer *w, const char *prefix, char bank)
{
    Text *out = next_constraint(w);
    if (w->next_register < 24 && chance(w->g, 20))
        text_format(out, "%s{%c%u}", prefix, bank, any_register(w, bank));
    else
        text_format(out, "%s%c", prefix, bank);
}

static void add_argument(Writer *w, char bank)
{
    Generator *g = w->g;
    unsigned open = LOOSE;
    if (bank == 's' && has(g, WITH_DERIVATIVES)) /* the first active lane may be a helper */
        open |= DIVERGENT | JOINED;
    w->arguments[w->argument_count++] = pick_without(g, g->module->i32, open);
}

static void add_inputs(Writer *w, unsigned output_count)
{
    Generator *g = w->g;
    for (unsigned count = below(g, MOST_INPUTS + 1); count; count--) {
        char bank = chance(g, 20) ? 0 : any_bank(w);
        add_name(w, bank)->has_value = true;
        if (bank) {
            add_register(w, "", bank);
            add_argument(w, bank);
        } else {
            text_put(next_constraint(w), ONE_OF(g, const char *, "i", "n", "B"));
            w->arguments[w->argument_count++] = any_constant(g, g->module->i32);
        }
    }
    for (unsigned output = output_count; output--;) {
        if (w->names[output].has_value) {
            text_unsigned(next_constraint(w), output);
            add_argument(w, w->names[output].bank);
        }
    }
}

static Name *add_temporary(Writer *w, char bank)
{
    Name *name = add_name(w, bank);
    name->is_writable = true;
    snprintf(name->text, sizeof name->text, "%c%u", bank, any_register(w, bank) % 100);
    if (bank == 's' && w->next_register > REG_RETURN_ADDRESS)
        snprintf(name->text, sizeof name->text, "s%u", 44 + w->name_count % 16);
    text_format(next_constraint(w), "~{%s}", name->text);
    return name;
}

/* ---- Instructions ---- */

/* `banks` are those that it may be in. A constant always will do. */
static const char *any_source(const Writer *w, const char *banks, bool may_be_literal)
{
    unsigned start = below(w->g, w->name_count);
    for (unsigned i = 0; i < w->name_count; i++) {
        const Name *name = &w->names[(start + i) % w->name_count];
        if (name->has_value && (name->bank ? strchr(banks, name->bank) != NULL : may_be_literal))
            return name->text;
    }
    return ONE_OF(w->g, const char *, "0", "7", "-1", "64");
}

/* After its s_ or v_. */
static const char *any_operation(Generator *g, bool is_vector)
{
    static const Opcode operations[][2] = {{M_s_and_b32, M_v_and_b32},    {M_s_or_b32, M_v_or_b32},
                                           {M_s_xor_b32, M_v_xor_b32},    {M_s_xor_b32, M_v_xor_b32},
                                           {M_s_add_u32, M_v_add_nc_u32}, {M_s_sub_u32, M_v_sub_nc_u32}};
    Opcode opcode = operations[below(g, COUNT_OF(operations))][is_vector];
    const char *spelling = target_opcode_encoding(g->target, opcode)->mnemonic;
    return (spelling[0] ? spelling : instruction_table[opcode].mnemonic) + strlen("v_");
}

/* Any processor takes one literal, or in a vector instruction one SGPR, as the first source. */
static void write_instruction(Writer *w, Name *result)
{
    Generator *g = w->g;
    bool is_vector = result->bank == 'v';
    const char *first = any_source(w, is_vector ? "vs" : "s", true);
    const char *second = any_source(w, is_vector ? "v" : "s", false);
    bool is_unary = chance(g, 25) || (is_vector && second[0] != '$' && second[0] != 'v');
    if (is_unary)
        text_format(&w->text, "%c_%s %s, %s", result->bank, chance(g, 50) ? "mov_b32" : "not_b32",
                    result->text, first);
    else
        text_format(&w->text, "%c_%s %s, %s, %s", result->bank, any_operation(g, is_vector), result->text,
                    first, second);
    text_put(&w->text, ONE_OF(g, const char *, "\n", "\n\t", " ; a comment\n"));
    result->has_value = true;
}

static void write_instructions(Writer *w, unsigned count)
{
    for (; count; count--) {
        Name *result = &w->names[below(w->g, w->name_count)];
        if (result->is_writable)
            write_instruction(w, result);
    }
}

static void write_loop(Writer *w)
{
    Name *counter = add_temporary(w, 's');
    counter->is_writable = false;
    counter->has_value = true;
    text_format(&w->text, "s_mov_b32 %s, %u\n1:\n", counter->text, 1 + below(w->g, 3));
    write_instructions(w, 4);
    text_format(&w->text, "s_sub_u32 %s, %s, 1\ns_cmp_lg_u32 %s, 0\ns_cbranch_scc1 1b\n", counter->text,
                counter->text, counter->text);
}

static void write_skip(Writer *w)
{
    const char *tested = any_source(w, "s", true);
    text_format(&w->text, "s_cmp_eq_u32 %s, 0\ns_cbranch_scc1 .Lskip${:uid}\n", tested);
    write_instructions(w, 3);
    text_put(&w->text, ".Lskip${:uid}:\n");
}

/* ---- Statements ---- */

static IrValue *emit_assembly(Generator *g, const IrType *type, String text, String constraints,
                              unsigned count, IrValue *const *arguments)
{
    IrValue *call = emit(g, IR_INTRINSIC, type, count, arguments);
    ir_set_assembly(call, ir_new_assembly(g->module->context, g->arena, (LocatedText){text},
                                          (LocatedText){constraints}, chance(g, 50)));
    return call;
}

static bool may_use_agprs(const Generator *g)
{
    return target_has(g->target, FEATURE_ACCUMULATORS) && g->system == SYSTEM_HSA;
}

/* From a32 on, a function must save them. */
static void add_agpr_move(Generator *g)
{
    static const struct {
        const char *text, *constraints;
    } moves[] = {
        {"v_accvgpr_mov_b32 $0, $1", "=a,a"},
        {"v_accvgpr_mov_b32 $0, $1", "={a33},{a2}"},
        {"v_accvgpr_write_b32 $0, $1", "=a,v,~{a0},~{a40}"},
        {"v_accvgpr_write_b32 a1, 7\nv_accvgpr_read_b32 $0, $1", "=&v,a,~{a1}"},
    };
    unsigned row = below(g, COUNT_OF(moves));
    IrValue *value = pick_without(g, g->module->i32, LOOSE);
    IrValue *call = emit_assembly(g, value->type, string_from(moves[row].text),
                                  string_from(moves[row].constraints), 1, &value);
    offer(g, with_traits(g, call, JOINED));
}

/* An empty text hides a value from the optimiser. */
static void add_hiding(Generator *g)
{
    const IrType *type = promising_type(g);
    if (ir_type_is_aggregate(type) || type->bits < 8 || type->bits > 12 * 32)
        return;
    IrValue *value = pick_without(g, type, LOOSE);
    String constraints = may_use_agprs(g) && chance(g, 50) ? STRING("=a,0") : STRING("=v,0");
    IrValue *call = emit_assembly(g, type, STRING("; hides $0"), constraints, 1, &value);
    offer(g, with_traits(g, call, JOINED));
}

static void add_instructions(Generator *g)
{
    Writer w = {g, {.arena = g->arena}, {.arena = g->arena}};
    unsigned output_count = 1 + below(g, MOST_OUTPUTS);
    for (unsigned i = 0; i < output_count; i++) {
        Name *output = add_name(&w, any_bank(&w));
        output->is_writable = true;
        output->has_value = chance(g, 40); /* by a tie */
        add_register(&w, "=&", output->bank);
    }
    add_inputs(&w, output_count);
    if (chance(g, 40))
        add_temporary(&w, any_bank(&w));
    for (unsigned i = 0; i < w.name_count; i++)
        if (w.names[i].is_writable && !w.names[i].has_value)
            write_instruction(&w, &w.names[i]);
    write_instructions(&w, below(g, 4));
    if (chance(g, 20))
        write_loop(&w);
    if (chance(g, 20))
        write_skip(&w);
    text_put(next_constraint(&w), chance(g, 30) ? "~{scc},~{memory}" : "~{scc}");

    const IrType *members[MOST_OUTPUTS] = {g->module->i32, g->module->i32, g->module->i32};
    const IrType *type =
        output_count == 1 ? members[0] : ir_type_struct(g->module, members, output_count, false);
    text_terminated(&w.text);
    IrValue *call =
        emit_assembly(g, type, text_view(&w.text), text_view(&w.constraints), w.argument_count, w.arguments);
    with_traits(g, call, JOINED);
    g->body->is_convergent |= g->body->may_converge;
    for (unsigned i = 0; i < output_count; i++)
        offer(g, output_count == 1 ? call : emit_member(g, call, i));
}

void add_assembly(Generator *g)
{
    if (may_use_agprs(g) && chance(g, 20))
        add_agpr_move(g);
    else if (chance(g, 30))
        add_hiding(g);
    else
        add_instructions(g);
}
