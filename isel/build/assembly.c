/* Inline assembly: finds a place for each operand, and builds the INLINE_ASM node.
 *
 * Constants and named registers are written into the text here. The other operands become virtual registers,
 * and keep a placeholder until they are allocated (mir/assembly.h).
 *
 *     asm "v_bfe_u32 $0, $1, $2, $3", "=v,{v7},n,s"(%x, 4, %w)
 *     =>  INLINEASM &"v_bfe_u32 ${0}, v7, 4, ${1}", implicit-def %5, implicit %2, implicit $vgpr7 */
#include "isel/build/assembly_operands.h"

#include "mir/assembly.h"
#include "target/legality.h"
#include "target/parse/parse.h"

/* ---- Constants ---- */

static bool is_inline_word(uint64_t word)
{
    return target_is_inline((int32_t)word, DATA_B32);
}

/* The IrConstantKinds that it is of. */
static unsigned constant_kinds(const IrType *type, uint64_t bits)
{
    static const DataKind by_halves[] = {DATA_B32, DATA_F16, DATA_B32, DATA_B64, DATA_B64};
    int64_t value = bits_sign_extend(bits, type->bits);
    unsigned kinds = IR_TWO_WORDS;
    if (!ir_type_is_float(type))
        kinds |= IR_ANY_CONSTANT | IR_ANY_INTEGER;
    if (value >= -16 && value <= 64)
        kinds |= IR_INLINE_INTEGER | IR_UNSIGNED_32;
    if (value == (int16_t)value)
        kinds |= IR_SIGNED_16;
    if (value == (int32_t)value)
        kinds |= IR_SIGNED_32;
    if (bits <= UINT32_MAX)
        kinds |= IR_UNSIGNED_32;
    if (target_is_inline(value, type->kind == IR_TYPE_BFLOAT ? DATA_BF16 : by_halves[type->bits / 16]))
        kinds |= IR_INLINE_CONSTANT;
    if (is_inline_word((uint64_t)value) && is_inline_word((uint64_t)value >> 32))
        kinds |= IR_TWO_INLINE_WORDS;
    return kinds;
}

/* False unless all the indices are numbers. */
static bool add_element_offset(const IrValue *address, uint64_t *offset)
{
    const IrType *type = address->memory.type;
    for (uint32_t i = 1; i < address->operand_count; i++) {
        const IrValue *index = address->operands[i];
        if (index->op != IR_CONSTANT)
            return false;
        uint64_t number = (uint64_t)bits_sign_extend((uint64_t)index->bits, MIN(index->type->bits, 64));
        if (i == 1) { /* the first index counts whole objects */
            *offset += number * type->size;
        } else {
            *offset += ir_type_member_offset(type, number);
            type = ir_type_member(type, number);
        }
    }
    return true;
}

/* NULL unless the value is the address of a variable or a function plus a number, which goes to `offset`. */
static const IrSymbol *symbol_of(const IrValue *value, uint64_t *offset)
{
    for (; value->op != IR_FUNCTION && value->op != IR_GLOBAL; value = value->operands[0]) {
        bool is_cast = value->op == IR_ADDRSPACECAST || value->op == IR_PTRTOINT || value->op == IR_INTTOPTR;
        if (is_cast && value->type->bits == 64 && value->operands[0]->type->bits == 64)
            continue;
        if (value->op == IR_ADD && value->operands[1]->op == IR_CONSTANT)
            *offset += (uint64_t)value->operands[1]->bits;
        else if (value->op != IR_GETELEMENTPTR || !add_element_offset(value, offset))
            return NULL;
    }
    return value->op == IR_FUNCTION ? &value->callee->symbol : &value->global->symbol;
}

static bool place_as_constant(const Statement *s, const IrConstraint *constraint, const IrValue *argument,
                              Place *place)
{
    if (!constraint->constants)
        return false;
    const IrType *type = argument->type;
    DagNode **elements = build_elements(s->b, argument);
    bool is_pair_of_halves = type->kind == IR_TYPE_VECTOR && type->scalar_count == 2 && type->bits == 32;
    if (is_pair_of_halves && elements[0] == elements[1])
        type = type->element; /* which a packed instruction can repeat */
    if (type->kind == IR_TYPE_VECTOR || type->bits > 64)
        return false;
    const DagNode *node = elements[0];
    if (!dag_is_constant(node)) {
        uint64_t offset = 0;
        const IrSymbol *symbol = symbol_of(argument, &offset);
        if (!symbol || !(constraint->constants & IR_ANY_CONSTANT))
            return false;
        *place = (Place){{.kind = OPERAND_SYMBOL}, .symbol = symbol->name, .offset = (int64_t)offset};
        return true;
    }
    unsigned kinds = constant_kinds(type, node->immediate);
    if (!(kinds & constraint->constants))
        return false;
    /* As llc has it, only i and n give a large negative number its sign. */
    bool is_signed = type->bits > 1 && kinds & (IR_INLINE_INTEGER |
                                                (constraint->constants & (IR_ANY_CONSTANT | IR_ANY_INTEGER)));
    place->operand = operand_immediate(is_signed ? bits_sign_extend(node->immediate, type->bits)
                                                 : (int64_t)node->immediate);
    return true;
}

/* ---- Registers ---- */

static AsmScanner scanner_for(const Statement *s, LocatedText text)
{
    AsmScanner scanner = {s->b->context, s->b->dag->arena, s->target, .is_inline = true};
    asm_start_text(&scanner, text);
    return scanner;
}

/* False if the processor has no register of that name. */
static bool find_named(const Statement *s, const IrConstraint *constraint, AsmRegister *found)
{
    LocatedBuilder name = {.text.arena = s->b->dag->arena};
    located_put(&name, constraint->name, constraint->location);
    AsmScanner scanner = scanner_for(s, located_finish(&name, constraint->location));
    if (!asm_accept_register(&scanner, found) || scanner.at != scanner.end)
        return false;
    Operand reg = found->operand;
    return register_tuple_exists((Register)reg.index, reg.width) &&
           register_is_present(s->target, (Register)reg.index, reg.width);
}

/* One register's name stands for the tuple that starts there. */
static Operand named_registers(const Statement *s, const IrConstraint *constraint, unsigned width)
{
    AsmRegister found;
    if (!find_named(s, constraint, &found) || found.names_half)
        FAIL(s, constraint, "%s has no register '%.*s'", s->target->processor->name,
             STRING_ARGUMENTS(constraint->name));
    Register first = (Register)found.operand.index;
    bool is_vcc_or_exec = found.operand.width == 2 && first >= REG_VCC_LO && first < REG_VGPR0;
    if ((found.operand.width != 1 && found.operand.width != width && !is_vcc_or_exec) ||
        !register_tuple_exists(first, width) || !register_is_present(s->target, first, width) ||
        !register_is_aligned(s->target, first, width))
        FAIL(s, constraint, "'%.*s' is not an aligned tuple of the %u registers that this operand needs",
             STRING_ARGUMENTS(constraint->name), width);
    return operand_physical(first, width);
}

static unsigned width_of(const Statement *s, uint32_t index)
{
    const IrType *type = ir_assembly_type(s->call, index);
    unsigned width = (type->bits + 31) / 32;
    if (width == 0 || register_classes[register_class_for(BANK_VGPR, width)].width != width)
        REFUSE(s, &s->assembly->constraints.items[index],
               "an operand of %u bits, which no tuple of registers has", type->bits);
    return width;
}

/* For an i1. llc passes one into a named SGPR as a lane mask, but takes only bit 0 of one that comes out. */
static bool may_mean_lane_mask(const IrConstraint *constraint)
{
    if (!constraint->name.length)
        return true;
    return constraint->role == IR_INPUT && constraint->registers == IR_IN_SGPRS &&
           !string_equal(constraint->name, STRING("scc"));
}

static Operand choose_registers(const Statement *s, uint32_t index)
{
    const IrConstraint *constraint = &s->assembly->constraints.items[index];
    unsigned width = width_of(s, index);
    bool wants_accumulators = constraint->registers == IR_IN_ACCUMULATORS;
    if (wants_accumulators && !target_has(s->target, FEATURE_ACCUMULATORS))
        FAIL(s, constraint, "%s has no accumulators", s->target->processor->name);
    if (ir_assembly_type(s->call, index)->bits == 1 && may_mean_lane_mask(constraint))
        REFUSE(s, constraint, "an i1 in a register; extend it, or take a lane mask with llvm.amdgcn.ballot");
    if (constraint->name.length)
        return named_registers(s, constraint, width);
    if (wants_accumulators)
        return mir_new_register(s->b->machine, BANK_AGPR, width);
    return mir_new_register(s->b->machine, constraint->registers == IR_IN_VGPRS ? BANK_VGPR : BANK_SGPR,
                            width);
}

/* Whether the compiler may keep a value there. It is the text's business to leave the others as they were. */
static bool can_hold_values(const Statement *s, unsigned reg)
{
    return !is_stack_register(s, reg) && (reg <= REG_VCC_HI || reg == REG_M0 || reg >= REG_VGPR0);
}

static void add_clobber(Statement *s, Operand registers)
{
    for (unsigned reg = registers.index; reg < registers.index + registers.width; reg++) {
        /* The verifier follows flat_scratch too, and must take it to be set when the text reads it. */
        bool is_followed =
            can_hold_values(s, reg) || reg == REG_FLAT_SCRATCH_LO || reg == REG_FLAT_SCRATCH_HI;
        if (is_followed && !bitset_has(s->written, reg)) {
            bitset_add(s->written, reg);
            add_operand(s, operand_with(operand_physical(reg, 1), OPERAND_DEF));
        }
    }
}

/* ---- Operands ---- */

void assembly_take_input(Statement *s, uint32_t index, Bank bank)
{
    const IrValue *argument = s->call->operands[index - s->assembly->output_count];
    DagNode **words = build_to_bits(s->b, argument->type, build_elements(s->b, argument));
    for (unsigned i = 0; i < s->places[index].operand.width; i++) {
        DagNode *word = words[i];
        if (bank == BANK_SGPR)
            word = dag_read_first_lane(
                s->b->dag, TYPE_I32, word,
                "Inline assembly wants this in an SGPR, and gets the first active lane's.");
        ARRAY_PUSH(s->b->dag->arena, s->words, word);
    }
}

static void add_input(Statement *s, uint32_t index, Operand registers)
{
    assembly_take_input(s, index, mir_bank(s->b->machine, &registers));
    add_operand(s, registers);
}

static void place_operand(Statement *s, uint32_t index)
{
    const IrConstraint *constraint = &s->assembly->constraints.items[index];
    Place *place = &s->places[index];
    if (constraint->role == IR_INPUT) {
        const IrValue *argument = s->call->operands[index - s->assembly->output_count];
        if (place_as_constant(s, constraint, argument, place))
            return;
        if (!constraint->registers)
            FAIL(s, constraint, "this operand is not a constant that its constraint allows");
    }
    if (constraint->role == IR_OUTPUT || constraint->tie == IR_NOT_TIED) {
        place->operand = choose_registers(s, index);
        return;
    }
    *place = s->places[constraint->tie];
    if (width_of(s, index) != place->operand.width)
        REFUSE(s, constraint, "an input that is tied to an output of another size");
}

static void copy_result(const Statement *s, Place *place)
{
    Operand registers = place->operand;
    place->result = mir_new_register(s->b->machine, mir_bank(s->b->machine, &registers), registers.width);
    ARRAY_PUSH(s->b->dag->arena, s->node->copies, (DagCopy){place->result, registers});
}

static void add_virtual_operand(Statement *s, uint32_t index)
{
    const IrConstraint *constraint = &s->assembly->constraints.items[index];
    Place *place = &s->places[index];
    if (constraint->role == IR_INPUT && constraint->tie != IR_NOT_TIED)
        return; /* it has followed its output */
    place->index = s->node->operands.count;
    if (constraint->role == IR_INPUT) {
        add_input(s, index, place->operand);
        return;
    }
    place->result = place->operand;
    if (constraint->registers == IR_IN_ACCUMULATORS) /* where no other instruction could read it */
        copy_result(s, place);
    add_operand(s, operand_with(place->operand, OPERAND_DEF));
    if (constraint->tie != IR_NOT_TIED) {
        s->places[constraint->tie].index = place->index;
        add_input(s, (uint32_t)constraint->tie, operand_with(place->operand, OPERAND_TIED));
    }
}

static void check_named(const Statement *s, const IrConstraint *constraint, Operand registers)
{
    bool is_input = constraint->role == IR_INPUT;
    for (unsigned reg = registers.index; reg < registers.index + registers.width; reg++) {
        if (is_input && !can_hold_values(s, reg) && !is_stack_register(s, reg) && reg != REG_SCC)
            REFUSE(s, constraint, "an input in '%.*s', which has another job",
                   STRING_ARGUMENTS(constraint->name));
        if (bitset_has(is_input ? s->read : s->written, reg))
            FAIL(s, constraint, "another operand is in '%.*s' too", STRING_ARGUMENTS(constraint->name));
    }
}

static void add_named_operand(Statement *s, uint32_t index)
{
    const IrConstraint *constraint = &s->assembly->constraints.items[index];
    Place *place = &s->places[index];
    Operand registers = place->operand;
    check_named(s, constraint, registers);
    for (unsigned i = 0; constraint->role == IR_INPUT && i < registers.width; i++)
        bitset_add(s->read, registers.index + i);
    if (assembly_needs_moves(s, place)) {
        add_clobber(s, registers);
        return;
    }
    if (constraint->role == IR_INPUT) {
        add_input(s, index, registers);
        return;
    }
    add_clobber(s, registers);
    copy_result(s, place);
}

/* Like LLVM, this passes over a name that is no register here, such as memory. */
static void add_stated_clobber(Statement *s, uint32_t index)
{
    AsmRegister found;
    if (!find_named(s, &s->assembly->constraints.items[index], &found))
        return;
    s->places[index].operand = found.operand;
    add_clobber(s, found.operand);
}

/* People forget to list what the text changes, and vcc can be changed without being named. So vcc, and every
 * register that the text names, count as clobbered too. */
static void add_unstated_clobbers(Statement *s, LocatedText text)
{
    AsmScanner scanner = scanner_for(s, text);
    bool has_statement = false;
    for (char byte = asm_peek(&scanner); scanner.at < scanner.end; byte = asm_peek(&scanner)) {
        String word = asm_peek_word(&scanner);
        AsmRegister found = asm_plain_register(&scanner);
        Operand named = found.operand;
        if (named.width && register_is_present(s->target, (Register)named.index, named.width))
            add_clobber(s, named);
        has_statement |= byte != '\n';
        scanner.at = word.bytes + MAX(word.length, 1);
    }
    if (has_statement)
        add_clobber(s, operand_physical(REG_VCC_LO, 2));
}

/* All the waves of a work-group must fit at once. A function's VGPRs are checked with its kernel's. */
static void check_room_for_vgprs(const Statement *s)
{
    const IrFunction *function = s->b->function;
    if (function->convention != CONVENTION_KERNEL && function->convention != CONVENTION_COMPUTE_SHADER)
        return;
    unsigned room = target_vgprs_for_group(s->target, function->max_group_size);
    for (unsigned reg = REG_VGPR0 + room; reg < REG_AGPR0; reg++)
        if (bitset_has(s->written, reg) || bitset_has(s->read, reg))
            diag_fail(s->b->context, DIAG_UNSUPPORTED, s->call->location,
                      "this names v%u, but the largest work-group has room for %u VGPRs; lower "
                      "\"amdgpu-flat-work-group-size\"",
                      reg - REG_VGPR0, room);
}

/* ---- The text ---- */

static void write_symbol(Text *out, String name)
{
    text_char(out, '"');
    for (size_t i = 0; i < name.length; i++) {
        char byte = name.bytes[i];
        if (asm_is_word_byte(byte) && byte != '$')
            text_char(out, byte);
        else
            text_format(out, "\\%03o", (unsigned char)byte);
    }
    text_char(out, '"');
}

/* The modifier c asks for a bare constant, as all are here. n negates one, and r does nothing. */
static void write_operand(Text *out, Placeholder placeholder, const void *state)
{
    const Statement *s = state;
    const Place *place = &s->places[placeholder.index];
    Operand operand = place->operand;
    char modifier = placeholder.modifier;
    bool fits = !modifier || modifier == 'r' || (modifier == 'c' && operand_is_constant(&operand)) ||
                (modifier == 'n' && operand.kind == OPERAND_IMMEDIATE);
    if (!fits)
        diag_fail(s->b->context, DIAG_UNSUPPORTED, placeholder.location,
                  "this operand cannot have that modifier; c and n go with constants, and r with any");
    switch (operand.kind) {
    case OPERAND_VIRTUAL: text_format(out, "${%u}", place->index); break;
    case OPERAND_PHYSICAL: register_print(out, (Register)operand.index, operand.width); break;
    case OPERAND_SYMBOL:
        if (place->offset) /* first, since the text may go on with a suffix such as @rel32@lo */
            text_format(out, "(%lld)+", (long long)place->offset);
        write_symbol(out, place->symbol);
        break;
    case OPERAND_IMMEDIATE:
        text_signed(out, modifier == 'n' ? (int64_t)(0 - (uint64_t)operand.immediate) : operand.immediate);
        break;
    default: /* a clobber, which only a comment has a use for */
        write_symbol(out, s->assembly->constraints.items[placeholder.index].name);
    }
}

/* ---- The call ---- */

static DagNode **read_outputs(const Statement *s)
{
    Builder *b = s->b;
    DagNode **elements = build_nodes(b, s->call->type->scalar_count);
    DagNode **next = elements;
    for (uint32_t i = 0; i < s->assembly->output_count; i++) {
        const Place *place = &s->places[i];
        DagNode **words = build_nodes(b, place->operand.width);
        for (unsigned part = 0; part < place->operand.width; part++) {
            Operand word = place->carriers ? place->carriers[part] : operand_part(place->result, part, 1);
            bool divergent = mir_bank(b->machine, &word) == BANK_VGPR;
            words[part] = dag_from_live_out(b->dag, build_new_live_out(b, word, TYPE_I32, divergent));
        }
        const IrType *type = ir_assembly_type(s->call, i);
        memcpy(next, build_from_bits(b, type, words), type->scalar_count * sizeof(DagNode *));
        next += type->scalar_count;
    }
    return elements;
}

DagNode **build_assembly(Builder *b, const IrValue *call)
{
    const IrAssembly *assembly = call->assembly;
    uint32_t operand_count = assembly->output_count + assembly->input_count;
    Statement s = {b, call, assembly, b->machine->target};
    s.places = ARENA_ARRAY(b->dag->arena, Place, assembly->constraints.count);
    s.node = ARENA_NEW(b->dag->arena, DagAssembly);
    for (uint32_t i = 0; i < operand_count; i++)
        place_operand(&s, i);
    for (uint32_t i = 0; i < operand_count; i++)
        if (s.places[i].operand.kind == OPERAND_VIRTUAL)
            add_virtual_operand(&s, i);
    for (uint32_t i = 0; i < operand_count; i++)
        if (s.places[i].operand.kind == OPERAND_PHYSICAL)
            add_named_operand(&s, i);
    for (uint32_t i = operand_count; i < assembly->constraints.count; i++)
        add_stated_clobber(&s, i);
    add_unstated_clobbers(&s, assembly->text);
    check_room_for_vgprs(&s);
    assembly_add_moves(&s);

    Filler filler = {write_operand, &s, assembly->constraints.count, .keeps_dollars = true};
    LocatedText text = mir_fill_assembly(b->machine, &assembly->text, &filler);
    s.node->text = mir_add_assembly(b->machine, assembly_with_moves(&s, text));
    dag_add(b->dag, &(DagNode){.op = DAG_INLINE_ASM,
                               .assembly = s.node,
                               .operands = s.words.items,
                               .count = (uint16_t)s.words.count});
    return read_outputs(&s);
}
