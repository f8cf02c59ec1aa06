/* Expands inline assembly: writes the registers into each text, and reads it as real instructions.
 * Needs:  hardware instructions in their final order; no waits yet.
 * Leaves: no INLINEASM. Its instructions follow an ASM_MARKER, and each of its labels starts a block.
 *
 *     INLINEASM &"1: s_sub_u32 $0, $0, 1           ASM_MARKER &"", implicit-def $sgpr4
 *                 s_cbranch_scc0 1b",        =>    bb.1:  $sgpr4 = S_SUB_U32 $sgpr4, 1
 *               implicit-def $sgpr4 ...                   S_CBRANCH_SCC0 %bb.1
 *                                                  bb.2:
 *
 * The passes that follow treat these like any other instruction, so they get the waits and the hazard
 * workarounds that they need. That changes their distances, and a branch must therefore name a label. */
#include "emit/inline_assembly.h"

#include "assembler/statements.h"
#include "mir/assembly.h"
#include "mir/blocks.h"

enum { NO_BLOCK = INT32_MAX };

/* An instruction with an operand that may name a label further on. */
typedef struct {
    MirInstruction *instruction;
    const AsmExpression *expression;
} Reference;

typedef struct {
    Context *c;
    MirFunction *function;
    IndexArray numbers; /* the new number of each old block, and then of each that a branch in a text names */
    NameTable *mnemonics; /* kept from one text for the next */
    size_t expanded_size; /* of their macros, which has one limit for the function */

    /* Of the text at hand. A label's `section` is the number of the statement, so that no two have a known
     * distance, and its `offset` is the number of its block. */
    Statements reader;
    ARRAY(Reference) references;
} Expansion;

#define FAIL(e, location, ...) diag_fail((e)->c, DIAG_UNSUPPORTED, location, __VA_ARGS__)
#define REFUSE(e, location, ...) diag_fail((e)->c, DIAG_UNSUPPORTED, location, __VA_ARGS__)

/* ---- Blocks ---- */

static MirBlock *current_block(const Expansion *e)
{
    return &ARRAY_LAST(e->function->blocks);
}

static void append(const Expansion *e, MirInstruction *instruction)
{
    mir_insert(current_block(e), NULL, instruction);
}

/* ---- Instructions ---- */

static MirInstruction *add_half(const Expansion *e, const Instruction *half, Location location)
{
    MirInstruction *instruction =
        mir_new_instruction(e->function, half->opcode, half->operands, half->operand_count);
    Operand *operands = instruction->machine.operands;
    instruction->machine = *half;
    instruction->machine.operands = operands;
    instruction->origin = location;
    append(e, instruction);
    return instruction;
}

static void add_instruction(Expansion *e)
{
    AsmInstruction parsed;
    asm_parse_instruction(&e->reader.scanner, &parsed);
    const Instruction *first = &parsed.decoded.halves[0];
    /* These count the instructions after them, and change only speed. The pass issue-hints writes its own. */
    if (first->opcode == M_s_clause || first->opcode == M_s_delay_alu)
        return;
    if (instruction_has(first, CALLS) || first->opcode == M_s_setpc_b64)
        REFUSE(e, parsed.location, "a call or a computed jump in inline assembly");
    if (instruction_has(first, BRANCHES) && !parsed.late)
        REFUSE(e, parsed.location, "a branch by a count of words in inline assembly; use a label");
    if (parsed.late && asm_second_half(&parsed))
        REFUSE(e, parsed.location, "an address in a dual issue in inline assembly");

    MirInstruction *instruction = add_half(e, first, parsed.location);
    if (asm_second_half(&parsed))
        add_half(e, asm_second_half(&parsed), parsed.location);
    if (parsed.late)
        ARRAY_PUSH(&e->c->scratch, e->references, (Reference){instruction, parsed.late});
    if (instruction_has(first, BRANCHES | ENDS_FLOW))
        mir_new_block(e->function);
}

/* ---- Labels and symbols ---- */

static void resolve_branch(Expansion *e, Operand *target, AsmValue value, Location location)
{
    if (!value.plus || value.plus->kind != ASM_LABEL || value.plus->position.offset == NO_BLOCK ||
        value.minus || value.number || value.has_relocation)
        FAIL(e, location, "a branch in inline assembly must name a label of the same text");
    target->index = e->numbers.count;
    ARRAY_PUSH(&e->c->scratch, e->numbers, (uint32_t)value.plus->position.offset);
}

static uint32_t find_symbol(const Expansion *e, String name, Location location)
{
    const SymbolArray *symbols = &e->function->module->symbols;
    ARRAY_EACH (i, *symbols)
        if (string_equal(symbols->items[i].name, name))
            return i;
    FAIL(e, location, "'%.*s' is no register, and no symbol that the module keeps", STRING_ARGUMENTS(name));
}

static void resolve_literal(Expansion *e, Instruction *machine, Operand *literal,
                            const AsmExpression *expression)
{
    AsmScanner *scanner = &e->reader.scanner;
    Location location = asm_expression_location(expression);
    AsmValue value = asm_evaluate(scanner, expression);
    if (!value.plus || value.plus->kind != ASM_UNDEFINED || value.minus) {
        int64_t number = asm_evaluate_integer(scanner, expression, INT32_MIN, UINT32_MAX);
        *literal = operand_with(operand_immediate(number), literal->flags);
        return;
    }
    literal->index = find_symbol(e, value.plus->name, location);
    if (!value.has_relocation || value.relocation == RELOCATION_ABS64 ||
        value.relocation == RELOCATION_REL64 || value.number != (int32_t)value.number)
        FAIL(e, location, "an address needs a suffix such as @rel32@lo, and an addend of 32 bits");
    literal->part = value.relocation;
    machine->offset = (int32_t)value.number;
}

static void resolve(Expansion *e, Reference reference)
{
    MIR_EACH_OPERAND (operand, reference.instruction) {
        if (operand->kind == OPERAND_BLOCK)
            resolve_branch(e, operand, asm_evaluate(&e->reader.scanner, reference.expression),
                           asm_expression_location(reference.expression));
        else if (operand->kind == OPERAND_SYMBOL)
            resolve_literal(e, &reference.instruction->machine, operand, reference.expression);
    }
}

/* ---- One text ---- */

static void write_register(Text *out, Placeholder placeholder, const void *state)
{
    const Operand *operand = &((const Instruction *)state)->operands[placeholder.index];
    register_print(out, (Register)operand->index, operand->width);
}

static LocatedText comment_lines(Arena *arena, String text)
{
    Text comments = {.arena = arena};
    while (text.length) {
        String line = string_take_field(&text, '\n');
        while (line.length && (line.bytes[0] == ' ' || line.bytes[0] == '\t'))
            line = (String){line.bytes + 1, line.length - 1};
        if (string_starts_with(line, STRING(";"))) {
            text_put(&comments, comments.length ? "\n" : "");
            text_string(&comments, line);
        }
    }
    return (LocatedText){{text_terminated(&comments), comments.length}};
}

static void read_statements(Expansion *e)
{
    AsmScanner *scanner = &e->reader.scanner;
    for (;;) {
        Statement statement = statements_next(&e->reader);
        switch (statement.kind) {
        case STATEMENT_END: return;
        case STATEMENT_INSTRUCTION: add_instruction(e); break;
        case STATEMENT_LABEL:
            if (current_block(e)->first)
                mir_new_block(e->function);
            statement.label->position.offset = e->function->blocks.count - 1;
            break;
        case STATEMENT_DIRECTIVE:
            ASM_REFUSE(scanner, statement.directive.bytes, "the directive '%.*s' in inline assembly",
                       STRING_ARGUMENTS(statement.directive));
        }
        scanner->here = (AsmPosition){scanner->here.section + 1, NO_BLOCK};
    }
}

/* The marker is the last instruction so far. */
static void expand(Expansion *e, Instruction *marker)
{
    MirFunction *function = e->function;
    Filler filler = {write_register, marker, marker->operand_count};
    LocatedText text = mir_fill_assembly(function, &function->assemblies.items[marker->control], &filler);
    marker->opcode = M_ASM_MARKER;
    function->assemblies.items[marker->control] = comment_lines(function->arena, text.text);

    e->reader = statements_start(e->c, &e->c->scratch, function->target, text);
    e->reader.scanner.is_inline = true;
    e->reader.scanner.mnemonics = e->mnemonics;
    e->reader.scanner.here.offset = NO_BLOCK;
    e->reader.expanded_size = e->expanded_size;
    e->references.count = 0;
    read_statements(e);
    ARRAY_EACH (i, e->references)
        resolve(e, e->references.items[i]);
    e->mnemonics = e->reader.scanner.mnemonics;
    e->expanded_size = e->reader.expanded_size;
}

/* ---- The function ---- */

/* Every instruction is moved to a new list of blocks, since any text may add some. */
void emit_inline_assembly(Context *c, MirFunction *function)
{
    if (!function->assemblies.count)
        return;
    const MirBlock *old = function->blocks.items;
    uint32_t count = function->blocks.count;
    Expansion e = {c, function, {ARENA_UNCLEARED(&c->scratch, uint32_t, count), count, count}};
    memset(&function->blocks, 0, sizeof function->blocks);
    for (uint32_t b = 0; b < count; b++) {
        e.numbers.items[b] = mir_new_block(function);
        current_block(&e)->name = old[b].name;
        MirInstruction *instruction = old[b].first;
        while (instruction) {
            MirInstruction *next = instruction->next;
            append(&e, instruction);
            if (instruction->machine.opcode == M_INLINEASM)
                expand(&e, &instruction->machine);
            instruction = next;
        }
    }
    mir_retarget(function, e.numbers.items);
    mir_relink(function);
}

void emit_assembly_comments(Text *out, const MirFunction *function, const Instruction *marker)
{
    String comments = function->assemblies.items[marker->control].text;
    while (comments.length) {
        String line = string_take_field(&comments, '\n');
        text_put(out, string_starts_with(line, STRING(";")) ? "\t" : "\t;");
        for (size_t i = 0; i < line.length; i++)
            text_char(out, line.bytes[i] >= ' ' && line.bytes[i] <= '~' ? line.bytes[i] : ' ');
        text_char(out, '\n');
    }
}
