/* Pointers. An address is built as  (base + zero-extended 32-bit offset) + constant,  which is what one
 * memory instruction can add up by itself when the base is in SGPRs:
 *
 *     getelementptr float, ptr %p, i64 zext(%id + 3)     =>     (%p + zext(%id * 4)) + 12
 *
 * To get there, constants are pulled out of each index (the split_ functions), and what is left is sorted
 * into the offset or the base. Both steps need proof that no sum wraps: known bits, or the IR's flags. */
#include "isel/build/builder.h"

#include "isel/build/rare_pointers.h"

enum { SPLIT_DEPTH = 5, MAX_FRAME_SIZE = 1 << 17 };

/* How the user of a sum reads it. One that extends it, as signed or unsigned, sees an overflow, so the sum
 * may be taken apart only if it has none. One that wraps at the sum's own width cannot tell. */
typedef enum { READ_WRAPPING, READ_SIGNED, READ_UNSIGNED } Reading;

static bool stays_within(Uint128 most, DagType type, Reading reading)
{
    if (reading == READ_WRAPPING)
        return true;
    unsigned value_bits = reading == READ_SIGNED ? type - 1U : type;
    return most <= bits_low_mask(value_bits);
}

static uint64_t constant_as(const DagNode *node, DagType type, Reading reading)
{
    return reading == READ_UNSIGNED ? node->immediate : (uint64_t)bits_sign_extend(node->immediate, type);
}

/* The flag by which the IR promises that an operation does not overflow, when it is read that way. */
static uint32_t no_wrap_flag(Reading reading)
{
    return reading == READ_SIGNED ? IR_NSW : IR_NUW;
}

/* The parts of a bounded sum or product are read as unsigned, so that what is left of each is no greater. */
static Reading reading_of_parts(Reading reading)
{
    return reading == READ_WRAPPING ? READ_WRAPPING : READ_UNSIGNED;
}

static bool scales_by_constant(const DagNode *node)
{
    return dag_is_by_constant(node, DAG_SHL) || dag_is_by_constant(node, DAG_MUL);
}

static DagNode *split_constant(Dag *dag, DagNode *node, DagType type, Reading reading, uint64_t *constant,
                               unsigned depth);

static DagNode *split_sum(Dag *dag, DagNode *sum, DagType type, Reading reading, uint64_t *constant,
                          unsigned depth)
{
    DagNode *a = sum->operands[0];
    DagNode *b = sum->operands[1];
    if (sum->op == DAG_OR && !(sum->flags & IR_DISJOINT) && a->known.may_be_one & b->known.may_be_one)
        return sum;
    bool bounded = stays_within((Uint128)a->known.max + b->known.max, type, reading);
    if (dag_is_constant(b) && (bounded || sum->op == DAG_OR || sum->flags & no_wrap_flag(reading))) {
        *constant += constant_as(b, type, reading);
        return split_constant(dag, a, type, reading, constant, depth);
    }
    if (!bounded)
        return sum;
    reading = reading_of_parts(reading);
    a = split_constant(dag, a, type, reading, constant, depth);
    b = split_constant(dag, b, type, reading, constant, depth);
    return a == sum->operands[0] && b == sum->operands[1] ? sum : OP(ADD, type, a, b);
}

static DagNode *split_extension(Dag *dag, DagNode *node, uint64_t *constant, unsigned depth)
{
    DagNode *narrow = node->operands[0];
    DagNode *rest = narrow;
    if (node->op == DAG_ZEXT)
        rest = split_constant(dag, narrow, node->source, READ_UNSIGNED, constant, depth);
    if (node->op == DAG_ZEXT && (rest != narrow || !(node->flags & IR_NNEG)))
        return CONVERT(ZEXT, node->type, node->source, rest);
    return CONVERT(SEXT, node->type, node->source,
                   split_constant(dag, narrow, node->source, READ_SIGNED, constant, depth));
}

/* Adds to `constant` what it can take out of the node, and gives the rest. */
static DagNode *split_constant(Dag *dag, DagNode *node, DagType type, Reading reading, uint64_t *constant,
                               unsigned depth)
{
    if (dag_is_constant(node)) {
        *constant += constant_as(node, type, reading);
        return INT(type, 0);
    }
    if (!depth || node->type != type)
        return node;
    if (node->op == DAG_ADD || node->op == DAG_OR)
        return split_sum(dag, node, type, reading, constant, depth - 1);
    if ((node->op == DAG_ZEXT || node->op == DAG_SEXT) && reading == READ_WRAPPING)
        return split_extension(dag, node, constant, depth - 1);
    if (!scales_by_constant(node))
        return node;
    uint64_t factor = node->op == DAG_SHL ? UINT64_C(1) << dag_right(node) : dag_right(node);
    uint64_t inner = 0;
    if (!stays_within((Uint128)node->operands[0]->known.max * factor, type, reading))
        return node;
    DagNode *rest =
        split_constant(dag, node->operands[0], type, reading_of_parts(reading), &inner, depth - 1);
    *constant += inner * factor;
    return rest == node->operands[0] ? node : OP(MUL, type, rest, INT(type, factor));
}

/* An index times a size. */
typedef struct {
    DagNode *index;
    uint64_t scale;
} Term;

typedef struct {
    DagNode *base, *offset;
    uint64_t constant;
    ARRAY(Term) terms; /* still to be added */
} Address;

static Address take_apart(Dag *dag, DagNode *pointer)
{
    Address address = {pointer, WORD(0)};
    if (dag_is_by_constant(pointer, DAG_ADD)) {
        address.constant = dag_right(pointer);
        pointer = pointer->operands[0];
        address.base = pointer;
    }
    if (dag_is_constant(pointer) && pointer->type == TYPE_I32) {
        address.constant += pointer->immediate;
        address.base = WORD(0);
    } else if (pointer->op == DAG_ADD && pointer->type == TYPE_I64 && !pointer->operands[0]->in_vector_bank &&
               pointer->operands[1]->op == DAG_ZEXT && pointer->operands[1]->source == TYPE_I32) {
        address.base = pointer->operands[0];
        address.offset = pointer->operands[1]->operands[0];
    }
    return address;
}

static bool fits_offset(const DagNode *index, uint64_t scale)
{
    return (Uint128)index->known.max * scale <= UINT32_MAX;
}

/* Whether a part of a sum is likely to be all that tells this address from its neighbours: a small uniform
 * value in a loop, or one with a constant in it. Then the neighbours can share the other part. */
static bool is_step(Builder *b, DagNode *part, DagType type, Reading reading)
{
    uint64_t constant = 0;
    if (b->layout.loop[b->block->id] && !part->in_vector_bank && fits_offset(part, 1 << 8))
        return true;
    if (scales_by_constant(part))
        part = part->operands[0];
    return split_constant(b->dag, part, type, reading, &constant, 2) != part;
}

static void collect_terms(Builder *b, Address *address, DagType type, DagNode *index, uint64_t scale,
                          unsigned depth);

/* An extended sum or product that cannot overflow is the sum or product of its extended parts. Returns
 * whether it has collected those in place of the whole. */
static bool collect_extended_parts(Builder *b, Address *address, const DagNode *extension, uint64_t scale,
                                   unsigned depth)
{
    Dag *dag = b->dag;
    const DagNode *narrow = extension->operands[0];
    DagType from = extension->source;
    Reading reading = extension->op == DAG_SEXT ? READ_SIGNED : READ_UNSIGNED;
    if (!(narrow->flags & (IR_DISJOINT | no_wrap_flag(reading))) || narrow->count != 2 ||
        narrow->type != from)
        return false;
    DagNode *left = narrow->operands[0];
    DagNode *right = narrow->operands[1];
    if (scales_by_constant(narrow)) {
        uint64_t factor =
            narrow->op == DAG_SHL ? UINT64_C(1) << right->immediate : constant_as(right, from, reading);
        collect_terms(b, address, TYPE_I64, dag_resize(dag, extension->op, TYPE_I64, from, left),
                      scale * factor, depth);
        return true;
    }
    if (narrow->op != DAG_ADD && narrow->op != DAG_OR)
        return false;
    if (!is_step(b, left, from, reading) && !is_step(b, right, from, reading))
        return false;
    collect_terms(b, address, TYPE_I64, dag_resize(dag, extension->op, TYPE_I64, from, left), scale, depth);
    collect_terms(b, address, TYPE_I64, dag_resize(dag, extension->op, TYPE_I64, from, right), scale, depth);
    return true;
}

/* Adds index * scale to the address: what is constant at once, and the rest as terms. */
static void collect_terms(Builder *b, Address *address, DagType type, DagNode *index, uint64_t scale,
                          unsigned depth)
{
    uint64_t constant = 0;
    index = split_constant(b->dag, index, type, READ_WRAPPING, &constant, depth);
    address->constant += constant * scale;
    bool is_extended = type == TYPE_I64 && (index->op == DAG_SEXT || index->op == DAG_ZEXT);
    if (depth > 0 && is_extended && !fits_offset(index, scale) &&
        collect_extended_parts(b, address, index, scale, depth - 1))
        return;
    ARRAY_PUSH(b->dag->arena, address->terms, (Term){index, scale});
}

/* The offset is of use only beside a 64-bit base in SGPRs, so every term in VGPRs must fit in it. */
static bool base_stays_scalar(const Builder *b, const Address *address, DagType type)
{
    if (type != TYPE_I64 || address->base->in_vector_bank)
        return false;
    ARRAY_EACH (i, address->terms) {
        Term term = address->terms.items[i];
        if (term.index->in_vector_bank && !fits_offset(term.index, term.scale))
            return planted(b->context, PLANT_SIGNED_OFFSET);
    }
    return true;
}

static void add_term(Builder *b, Address *address, DagType type, Term term, bool has_offset)
{
    Dag *dag = b->dag;
    bool fits = (Uint128)term.index->known.max * term.scale + address->offset->known.max <= UINT32_MAX;
    if (term.index->op == DAG_SEXT && planted(b->context, PLANT_SIGNED_OFFSET))
        fits = true;
    if (has_offset && fits) {
        DagNode *index = dag_resize(dag, DAG_TRUNC, TYPE_I32, type, term.index);
        address->offset = OP32(ADD, address->offset, OP32(MUL, index, WORD(term.scale)));
    } else {
        address->base = OP(ADD, type, address->base, OP(MUL, type, term.index, INT(type, term.scale)));
    }
}

/* The terms in SGPRs go in first, while the base is still scalar. */
static void add_terms(Builder *b, Address *address, DagType type)
{
    bool has_offset = base_stays_scalar(b, address, type);
    ARRAY_EACH (i, address->terms)
        if (!address->terms.items[i].index->in_vector_bank)
            add_term(b, address, type, address->terms.items[i], has_offset);
    ARRAY_EACH (i, address->terms)
        if (address->terms.items[i].index->in_vector_bank)
            add_term(b, address, type, address->terms.items[i], has_offset);
}

DagNode *build_element_address(Builder *b, const IrValue *instruction, DagNode *const *operands)
{
    Dag *dag = b->dag;
    DagType type = build_type(instruction->type);
    Address address = take_apart(dag, operands[0]);
    const IrType *within = instruction->memory.type;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        if (i > 1 && within->kind == IR_TYPE_STRUCT) {
            address.constant += within->offsets[operands[i]->immediate];
            within = within->fields[operands[i]->immediate];
            continue;
        }
        if (i > 1) /* the first index counts whole objects */
            within = within->element;
        DagType index_type = build_type(instruction->operands[i]->type);
        if (dag_is_constant(operands[i]))
            address.constant += constant_as(operands[i], index_type, READ_SIGNED) * within->size;
        else
            collect_terms(b, &address, type, dag_resize(dag, DAG_SEXT, type, index_type, operands[i]),
                          within->size, b->context->optimize ? SPLIT_DEPTH : 0);
    }
    if (!address.terms.count && !dag_is_constant(operands[0])) /* most only move a constant along */
        address.base = dag_is_by_constant(operands[0], DAG_ADD) ? operands[0]->operands[0] : operands[0];
    add_terms(b, &address, type);
    if (address.terms.count && !dag_is_value(address.offset, 0))
        address.base = OP(ADD, type, address.base, CONVERT(ZEXT, type, TYPE_I32, address.offset));
    return address.constant ? OP(ADD, type, address.base, INT(type, address.constant)) : address.base;
}

static bool is_segment(AddressSpace space)
{
    return space == SPACE_LDS || space == SPACE_PRIVATE;
}

/* The special register that says where the segment's window starts. */
static LiveOut *aperture_of(Builder *b, AddressSpace segment)
{
    if (!b->lds_aperture) {
        b->lds_aperture = build_new_live_out(b, operand_physical(REG_SHARED_BASE, 2), TYPE_I64, false);
        b->private_aperture = build_new_live_out(b, operand_physical(REG_PRIVATE_BASE, 2), TYPE_I64, false);
    }
    return segment == SPACE_LDS ? b->lds_aperture : b->private_aperture;
}

/* LDS and private memory are windows in the flat space, and their null is -1 because 0 is a real place. */
DagNode *build_address_cast(Builder *b, AddressSpace to, AddressSpace from, DagNode *pointer)
{
    Dag *dag = b->dag;
    if (from == SPACE_CONSTANT_32)
        return build_address_cast(b, to, SPACE_CONSTANT, build_widened_pointer(b, pointer));
    if (to == SPACE_CONSTANT_32)
        return dag_word(dag, TYPE_I64, build_address_cast(b, SPACE_CONSTANT, from, pointer), 0);
    if (to == from || (!is_segment(to) && !is_segment(from)))
        return pointer;
    if (from == SPACE_FLAT && is_segment(to))
        return SELECT(TYPE_I32, ICMP(IR_EQ, TYPE_I64, pointer, INT(TYPE_I64, 0)), WORD(-1),
                      dag_word(dag, TYPE_I64, pointer, 0));
    if (to != SPACE_FLAT || !is_segment(from))
        return dag_undef(dag, is_segment(to) ? TYPE_I32 : TYPE_I64); /* poison */
    DagNode *aperture = MACHINE(M_s_mov_b64, TYPE_I64, dag_from_live_out(dag, aperture_of(b, from)));
    DagNode *window = dag_word(dag, TYPE_I64, aperture, 1);
    return SELECT(TYPE_I64, ICMP(IR_EQ, TYPE_I32, pointer, WORD(-1)), INT(TYPE_I64, 0),
                  OP(PAIR, TYPE_I64, pointer, window));
}

/* The loader may replace a symbol that others can see, or find none for a weak one, so the address of such a
 * one comes from the GOT. The loaders of PAL and Mesa make no GOT. */
static bool is_at_fixed_distance(const Target *target, const IrSymbol *symbol, const Symbol *planned)
{
    return symbol->dso_local || planned->is_bound_locally || target->system == SYSTEM_PAL ||
           target->system == SYSTEM_MESA;
}

DagNode *build_symbol_address(Builder *b, const IrSymbol *symbol, uint32_t index)
{
    Dag *dag = b->dag;
    bool is_fixed = is_at_fixed_distance(dag->target, symbol, &b->plan->machine->symbols.items[index]);
    DagNode *address =
        dag_add(dag, &(DagNode){.op = DAG_SYMBOL, .type = TYPE_I64, .immediate = index, .detail = !is_fixed});
    if (is_fixed)
        return address;
    DagNode **words = build_load_words(b, build_constant_access(address, 8), 0, 8);
    return dag_from_words(dag, TYPE_I64, words);
}

static DagNode *look_up_lds_address(Builder *b, const LdsVariable *variable)
{
    Dag *dag = b->dag;
    DagNode *table =
        dag_add(dag, &(DagNode){.op = DAG_SYMBOL, .type = TYPE_I64, .immediate = b->plan->lds.table_symbol});
    DagNode *index = OP32(ADD, build_lds_kernel_id(b), WORD(variable->table_index));
    DagNode *entry = OP(ADD, TYPE_I64, table, CONVERT(ZEXT, TYPE_I64, TYPE_I32, OP32(SHL, index, WORD(2))));
    return build_load_words(b, build_constant_access(entry, 4), 0, 4)[0];
}

DagNode *build_variable_address(Builder *b, const IrGlobal *variable)
{
    Dag *dag = b->dag;
    uint32_t symbol = plan_variable_symbol(b->plan, variable);
    if (variable->space != SPACE_LDS)
        return build_symbol_address(b, &variable->symbol, symbol);
    const LdsVariable *planned = &b->plan->lds.variables[variable->symbol.index];
    const LdsFunction *function = &b->plan->lds.functions[b->function->symbol.index];
    if (planned->method == LDS_BY_LOADER)
        return dag_add(dag, &(DagNode){.op = DAG_SYMBOL, .type = TYPE_I32, .immediate = symbol});
    if (convention_is_entry(b->function->convention))
        return WORD(lds_address_in(function, variable->symbol.index));
    if (planned->method == LDS_BY_TABLE && function->is_reached)
        return look_up_lds_address(b, planned);
    return WORD(planned->address); /* unless it is fixed, a trap comes first */
}

DagNode *build_frame_slot(Builder *b, uint64_t size, uint32_t align)
{
    Dag *dag = b->dag;
    bool realigns = align > STACK_ALIGNMENT && !convention_is_entry(b->function->convention);
    uint64_t offset = bits_align(b->machine->frame_size, realigns ? STACK_ALIGNMENT : MAX(align, 4));
    uint64_t slack = realigns ? align - STACK_ALIGNMENT : 0;
    if (size > MAX_FRAME_SIZE || offset + slack + size > MAX_FRAME_SIZE)
        BUILD_REFUSE(b, "a function's private variables may take at most %u bytes a lane", MAX_FRAME_SIZE);
    b->machine->frame_size = (uint32_t)bits_align(offset + slack + size, 4);
    DagNode *address = OP32(ADD, dag_from_live_out(dag, b->frame_base), WORD(offset + slack));
    return realigns ? OP32(AND, address, WORD(-align)) : address;
}
