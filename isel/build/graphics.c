/* Intrinsics by which a shader deals with the graphics pipeline and its driver. */
#include "isel/build/shader_intrinsics.h"
#include "isel/build/wave_intrinsics.h"
#include "target/legality.h"

/* ---- Exports. Each starts with the target and a mask of its four values. ---- */

enum { TARGET, ENABLED, FIRST_VALUE, VALUE_COUNT = 4 };

/* `words` has the values, and becomes the node's operands. */
static DagNode export_shape(Builder *b, const IrValue *call, DagNode **words, uint32_t modifiers)
{
    Dag *dag = b->dag;
    Operand off[VALUE_COUNT] = {0};
    Instruction sample = {M_exp, .operand_count = VALUE_COUNT,
                          .control = (uint32_t)call->operands[TARGET]->bits, .operands = off};
    if (target_why_illegal(dag->target, &sample))
        BUILD_REFUSE(b, "%s has no export target %u", dag->target->processor->name, sample.control);
    sample.modifiers = modifiers;
    if (target_why_illegal(dag->target, &sample))
        BUILD_REFUSE(b, "%s has no llvm.%s", dag->target->processor->name,
                     ir_intrinsic_name(call->intrinsic));
    Uint128 enabled = call->operands[ENABLED]->bits;
    if (enabled >> VALUE_COUNT)
        BUILD_REFUSE(b, "an export has four values, so its mask must be below 16");

    /* An undefined operand is left out of the instruction, so an enabled value is frozen. */
    for (unsigned i = 0; i < VALUE_COUNT; i++)
        words[i] = enabled >> i & 1 ? OP32(FREEZE, words[i]) : dag_undef(dag, TYPE_I32);
    return (DagNode){.op = DAG_MACHINE,
                     .opcode = M_exp,
                     .operands = words,
                     .count = VALUE_COUNT,
                     .machine = {modifiers, sample.control}};
}

static uint32_t modifier_if(const IrValue *call, unsigned index, Modifier modifier)
{
    return call->operands[index]->bits ? modifier : 0;
}

static void add_values(Builder *b, const IrValue *call, DagNode **words)
{
    DagType type = build_type(call->operands[FIRST_VALUE]->type);
    for (unsigned i = 0; i < VALUE_COUNT; i++)
        words[i] = dag_word(b->dag, type, build_operand(b, call, FIRST_VALUE + i), 0);
}

DagNode **build_shader_export(Builder *b, const IrValue *call)
{
    enum { DONE = FIRST_VALUE + VALUE_COUNT, VALID_MASK };
    uint32_t modifiers = modifier_if(call, DONE, MODIFIER_DONE);
    if (target_has(b->dag->target, FEATURE_EXPORT_VALID_MASK))
        modifiers |= modifier_if(call, VALID_MASK, MODIFIER_VALID_MASK);
    DagNode *operands[VALUE_COUNT];
    add_values(b, call, operands);
    DagNode shape = export_shape(b, call, operands, modifiers);
    dag_add(b->dag, &shape);
    return NULL;
}

DagNode **build_row_export(Builder *b, const IrValue *call)
{
    enum { DONE = FIRST_VALUE + VALUE_COUNT, ROW };
    DagNode *operands[VALUE_COUNT + 1];
    add_values(b, call, operands);
    DagNode shape = export_shape(b, call, operands, MODIFIER_ROW | modifier_if(call, DONE, MODIFIER_DONE));
    operands[shape.count++] = build_scalar_argument(b, call, ROW);
    dag_add(b->dag, &shape);
    return NULL;
}

DagNode **build_compressed_export(Builder *b, const IrValue *call)
{
    enum { DONE = FIRST_VALUE + 2, VALID_MASK, FIRST_OF_EACH_PAIR = 0x5 };
    const IrType *type = call->operands[FIRST_VALUE]->type;
    Uint128 enabled = call->operands[ENABLED]->bits;
    if (type->scalar_count != 2 || type->bits != 32)
        BUILD_REFUSE(b, "a compressed export takes pairs of 16-bit values");
    if ((enabled ^ enabled >> 1) & FIRST_OF_EACH_PAIR)
        BUILD_REFUSE(b, "the mask of a compressed export must enable both values of a pair, or neither");
    DagNode *words[VALUE_COUNT];
    for (unsigned i = 0; i < VALUE_COUNT; i++)
        words[i] = build_to_parts(b, type, build_elements(b, call->operands[FIRST_VALUE + i / 2]))[0];
    uint32_t modifiers =
        modifier_if(call, DONE, MODIFIER_DONE) | modifier_if(call, VALID_MASK, MODIFIER_VALID_MASK);
    DagNode shape = export_shape(b, call, words, MODIFIER_COMPRESSED | modifiers);
    /* Both operands of a pair must name one register. */
    Dag *dag = b->dag;
    for (unsigned i = 0; i < VALUE_COUNT; i += 2)
        if (enabled >> i & 1)
            words[i] = words[i + 1] = OP32(TO_VGPR, words[i]);
    dag_add(dag, &shape);
    return NULL;
}

/* ---- The rest ---- */

DagNode **build_relocated_constant(Builder *b, const IrValue *call)
{
    const IrValue *address = call->operands[0];
    if (address->op != IR_GLOBAL || address->type->space != SPACE_GLOBAL)
        BUILD_REFUSE(b, "llvm.amdgcn.reloc.constant needs the name of a symbol");
    uint32_t symbol = plan_variable_symbol(b->plan, address->global);
    return build_single(b,
                        dag_add(b->dag, &(DagNode){.op = DAG_SYMBOL, .type = TYPE_I32, .immediate = symbol}));
}

DagNode **build_export_wait(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    enum { IGNORE_NO_EVENT = 0, REQUEST_EXPORT_READY = 2 };
    bool must_request = target_has(dag->target, FEATURE_EVENT_REQUESTS);
    MACHINE(M_s_wait_event, TYPE_NONE, WORD(must_request ? REQUEST_EXPORT_READY : IGNORE_NO_EVENT));
    return NULL;
}

/* What the SGPR holds on entry, for use in any block. */
static DagNode *read_entry_sgpr(Builder *b, Register reg)
{
    MirFunction *function = b->machine;
    Operand physical = operand_physical(reg, 1);
    bool is_listed = false;
    ARRAY_EACH (i, function->live_ins)
        is_listed |= function->live_ins.items[i].index == reg;
    if (!is_listed)
        ARRAY_PUSH(function->arena, function->live_ins, physical);
    Operand copy = mir_new_register(function, BANK_SGPR, 1);
    MirBlock *entry = &function->blocks.items[0];
    mir_insert(entry, entry->first, MIR_NEW(function, M_COPY, copy, physical))->origin = b->dag->origin;
    return dag_from_live_out(b->dag, build_new_live_out(b, copy, TYPE_I32, false));
}

/* Mesa passes it in a shader's first two SGPRs. Anywhere else LLVM makes it poison. */
DagNode **build_implicit_buffer(Builder *b, const IrValue *call)
{
    (void)call;
    Dag *dag = b->dag;
    if (dag->target->system != SYSTEM_MESA || !convention_is_shader(b->function->convention))
        return build_single(b, dag_undef(dag, TYPE_I64));
    DagNode *low = read_entry_sgpr(b, REG_SGPR0);
    return build_single(b, OP(PAIR, TYPE_I64, low, read_entry_sgpr(b, REG_SGPR0 + 1)));
}
