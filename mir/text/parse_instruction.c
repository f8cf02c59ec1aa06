/* Reads an instruction, and puts what LLVM's order gives in the places that its row has. */
#include "mir/assembly.h"
#include "mir/text/parser.h"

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
            Format format = instruction_info(machine)->format;
            bool is_zero = written->operand.kind == OPERAND_IMMEDIATE && written->operand.immediate == 0;
            if (is_zero && format != FORMAT_PSEUDO && !format_is_salu(format))
                continue; /* LLVM has more fields than we do */
            if (format != FORMAT_PSEUDO || !instruction_has(machine, ENDS_FLOW))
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
    Operand tied = {0};
    if (has_tied)
        tied = machine->operands[--machine->operand_count];
    place_rest(p, machine, next);
    if (has_tied)
        append_operand(machine, tied);
    if (machine->opcode == M_REG_SEQUENCE)
        order_sequence(p, machine);
    if (suffixes & ~syntax_suffixes(machine))
        FAIL(p, name.bytes, "there is no opcode %.*s with such operands", STRING_ARGUMENTS(name));
}

/* &"text", and the comma after it. Returns its number among the function's assemblies. */
static uint32_t read_assembly(Parser *p)
{
    parser_expect(p, "&\"");
    const char *close = memchr(p->at, '"', (size_t)(p->end - p->at));
    if (!close)
        FAIL(p, p->at, "this text has no closing quote");
    String escaped = {p->at, (size_t)(close - p->at)};
    LocatedText text = located_unescape(p->function->arena, escaped, parser_locate(p, p->at));
    p->at = close + 1;
    parser_accept(p, ",");
    return mir_add_assembly(p->function, text);
}

void parser_instruction(Parser *p)
{
    static const char *const hints[] = {"frame-setup", "frame-destroy", "nofpexcept", "nnan",     "ninf",
                                        "nsz",         "arcp",          "contract",   "afn",      "reassoc",
                                        "nuw",         "nsw",           "exact",      "disjoint", "nneg",
                                        "samesign",    "inbounds",      "nusw",       NULL};
    MirInstruction *instruction = ARENA_NEW(p->function->arena, MirInstruction);
    Instruction *machine = &instruction->machine;
    instruction->origin = parser_locate(p, p->at);
    p->written.count = 0;
    p->addend = 0;
    p->callee = CONVENTION_C;
    String name = parser_word(p);
    if (!name.length || ((name.bytes[0] < 'A' || name.bytes[0] > 'Z') && syntax_find(hints, name) < 0 &&
                         memchr(name.bytes, '=', (size_t)(p->end - name.bytes)))) {
        p->at = name.bytes;
        do
            parser_operand(p);
        while (parser_accept(p, ","));
        parser_expect(p, "=");
        name = parser_word(p);
    }
    while (syntax_find(hints, name) >= 0)
        name = parser_word(p);
    unsigned suffixes;
    if (!syntax_read_opcode(p->reader->opcodes, name, machine, &suffixes))
        FAIL(p, name.bytes, "'%.*s' is not an opcode that minigcn has", STRING_ARGUMENTS(name));
    uint32_t result_count = p->written.count;
    uint32_t assembly = mir_has_text(machine) ? read_assembly(p) : 0;
    if (parser_peek(p) && parser_peek(p) != ':')
        do
            parser_operand(p);
        while (parser_accept(p, ","));
    if (parser_accept(p, "::")) {
        Format format = instruction_info(machine)->format;
        if (format_is_valu(format) || format_is_salu(format))
            FAIL(p, p->at - 2, "this instruction does not access memory");
        instruction->memory = parser_memory(p);
    }
    if (parser_peek(p))
        FAIL(p, p->at, "expected ',' or the end of the line");
    machine->offset = (int32_t)p->addend;
    machine->control = instruction_has(machine, CALLS) ? p->callee : assembly;
    place_operands(p, machine, suffixes, result_count, name);
    p->function->has_calls |= instruction_has(machine, CALLS);
    mir_insert(&p->function->blocks.items[p->block], NULL, instruction);
}
