/* Finds the phis and selects of fat pointers that choose only between offsets.
 *
 * A descriptor that a divergent choice has gone through would need a waterfall loop at each access. Mostly
 * all the choices come from one pointer, the *source*, and so have its descriptor. Union-find groups the
 * pointers that are derived from one another, and a group with a single source needs no choice of descriptor.
 */
#include "lower/pointers/splitter.h"

typedef struct {
    uint32_t parent;
    uint32_t source_count; /* these two count at a group's root */
    IrValue *source;
} Member;

static uint32_t root_of(Member *members, uint32_t id)
{
    while (members[id].parent != id) {
        members[id].parent = members[members[id].parent].parent;
        id = members[id].parent;
    }
    return id;
}

static bool is_fat_scalar(const IrValue *value)
{
    return value->type->kind == IR_TYPE_POINTER && value->type->is_wide;
}

/* Whether its descriptor is that of one of its operands. */
static bool is_derived(const IrValue *value)
{
    if (!value->block || !is_fat_scalar(value))
        return false;
    return value->op == IR_GETELEMENTPTR || value->op == IR_PHI || value->op == IR_SELECT ||
           (value->op == IR_INTRINSIC && value->intrinsic == IR_ptrmask);
}

static void join_operands(Member *members, const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (is_derived(value->operands[i]))
            members[root_of(members, value->operands[i]->id)].parent = root_of(members, value->id);
}

static void count_sources(Member *members, const IrValue *value)
{
    Member *group = &members[root_of(members, value->id)];
    for (uint32_t i = 0; i < value->operand_count; i++) {
        IrValue *operand = value->operands[i];
        if (is_fat_scalar(operand) && !is_derived(operand) && operand != group->source) {
            group->source = operand;
            group->source_count++;
        }
    }
}

IrValue **split_find_sources(Context *c, const IrFunction *function)
{
    Member *members = ARENA_ARRAY(&c->scratch, Member, function->value_count);
    IrValueArray derived = {0};
    ARRAY_EACH (b, function->blocks) {
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            members[value->id].parent = value->id;
            if (is_derived(value))
                ARRAY_PUSH(&c->scratch, derived, value);
        }
    }
    ARRAY_EACH (i, derived)
        join_operands(members, derived.items[i]);
    ARRAY_EACH (i, derived)
        count_sources(members, derived.items[i]);

    IrValue **sources = ARENA_ARRAY(&c->scratch, IrValue *, function->value_count);
    ARRAY_EACH (i, derived) {
        const Member *group = &members[root_of(members, derived.items[i]->id)];
        if (group->source_count == 1 && !ir_is_constant(group->source))
            sources[derived.items[i]->id] = group->source;
    }
    return sources;
}
