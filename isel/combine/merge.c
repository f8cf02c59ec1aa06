/* Merging loads and stores that lie side by side from one base. Loads move up to the first of their group and
 * stores down to the last, so nothing that may touch the same memory can lie between. */
#include "isel/combine/combine.h"

#include <stdlib.h>

enum { VECTOR_BYTES = 16, SCALAR_GAP = 12 };

typedef struct {
    DagNode *node;
    uint64_t key;   /* equal for accesses that may be merged if they are near */
    uint32_t epoch; /* and so must this be */
    uint32_t position;
} Member;

struct AccessGroup {
    Member *members; /* by offset */
    uint32_t count;
    uint32_t half; /* for two ranges of LDS: the members in the first */
    int64_t start;
    uint32_t size, distance;
    const Member *last;
    DagNode *merged;
};

/* ---- What lies between ---- */

enum { SEGMENTS = 3, BUCKETS = 32 };

/* Counts accesses by what they may overlap. */
typedef struct {
    uint32_t by_object[SEGMENTS][BUCKETS], unknown[SEGMENTS], in_segment[SEGMENTS], everywhere, all;
} Tally;

static unsigned segment_of(const DagMemory *memory)
{
    return memory->space == SPACE_LDS ? 1 : memory->space == SPACE_PRIVATE ? 2 : 0;
}

static void tally(Tally *t, const DagMemory *memory)
{
    t->all++;
    if (!memory || memory->space == SPACE_FLAT) {
        t->everywhere++;
        return;
    }
    unsigned segment = segment_of(memory), object = memory->machine.object;
    t->in_segment[segment]++;
    ++*(object ? &t->by_object[segment][object % BUCKETS] : &t->unknown[segment]);
}

static uint32_t overlapping(const Tally *t, const DagMemory *memory)
{
    unsigned segment = segment_of(memory), object = memory->machine.object;
    if (memory->space == SPACE_FLAT)
        return t->all;
    return t->everywhere +
           (object ? t->unknown[segment] + t->by_object[segment][object % BUCKETS] : t->in_segment[segment]);
}

static bool is_plain_access(const DagNode *node)
{
    return (node->op == DAG_LOAD || node->op == DAG_STORE) &&
           node->memory.machine.ordering == ORDER_NOT_ATOMIC && !(node->memory.machine.flags & MIR_VOLATILE);
}

static bool orders_memory(const DagNode *node)
{
    if (node->op == DAG_MACHINE)
        return instruction_table[node->opcode].effects & (LOADS | STORES | SIDE_EFFECTS);
    return node->op == DAG_CALL || (node->op >= DAG_LOAD && node->op <= DAG_ATOMIC);
}

static uint64_t key_of(const DagNode *node)
{
    const DagMemory *memory = &node->memory;
    return (uint64_t)node->operands[0]->id << 32 |
           (uint32_t)((uint32_t)memory->machine.object << 24 | memory->machine.flags << 16 |
                      memory->space << 8 | memory->unclobbered << 2 | dag_is_scalar_load(node) << 1 |
                      (node->op == DAG_STORE));
}

static uint32_t find_members(const Dag *dag, Member *members)
{
    typedef struct {
        uint64_t key;
        uint32_t epoch, seen;
    } Run;
    Run runs[SEGMENTS][BUCKETS] = {0}; /* the latest stores to each object */
    Tally writes = {0}, accesses = {0};
    uint32_t count = 0;
    ARRAY_EACH (i, dag->nodes) {
        DagNode *node = dag->nodes.items[i];
        const DagMemory *memory = &node->memory;
        if (!is_plain_access(node)) {
            if (orders_memory(node)) {
                tally(&writes, NULL);
                tally(&accesses, NULL);
            }
            continue;
        }
        Member member = {node, key_of(node), 0, i};
        if (node->op == DAG_STORE) {
            Run *run = &runs[segment_of(memory)][memory->machine.object % BUCKETS];
            if (run->key != member.key || run->seen != overlapping(&accesses, memory))
                run->epoch = i;
            tally(&writes, memory);
            tally(&accesses, memory);
            run->key = member.key;
            run->seen = overlapping(&accesses, memory);
            member.epoch = run->epoch;
        } else if (!(memory->machine.flags & MIR_INVARIANT)) {
            member.epoch = overlapping(&writes, memory);
            tally(&accesses, memory);
        }
        members[count++] = member;
    }
    return count;
}

/* ---- Groups ---- */

static int64_t start_of(const Member *member)
{
    return (int64_t)member->node->immediate;
}

static int compare_members(const void *left, const void *right)
{
    const Member *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (a->epoch != b->epoch)
        return a->epoch < b->epoch ? -1 : 1;
    if (start_of(a) != start_of(b))
        return start_of(a) < start_of(b) ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

static uint64_t distance(const Member *from, const Member *to)
{
    return to->node->immediate - from->node->immediate;
}

/* Takes members from the front while they adjoin. */
static AccessGroup take_run(const Dag *dag, Member *members, uint32_t count)
{
    const DagNode *first = members->node;
    bool is_scalar = dag_is_scalar_load(first);
    bool may_widen =
        first->memory.align >= 4 || (dag->target->system == SYSTEM_HSA && first->memory.space != SPACE_LDS);
    uint32_t limit = is_scalar ? DAG_MAX_ACCESS : may_widen ? VECTOR_BYTES : first->memory.align;
    AccessGroup group = {members, 1, .start = start_of(members), .size = first->memory.size};
    for (; group.count < count; group.count++) {
        uint64_t offset = distance(members, &members[group.count]),
                 end = offset + members[group.count].node->memory.size;
        if (offset > group.size + (is_scalar ? SCALAR_GAP : 0) || end > limit)
            break;
        group.size = MAX(group.size, (uint32_t)end);
    }
    return group;
}

/* One LDS instruction can reach two words or double words up to 255 of them apart, or 255 times 64. */
static bool join_ranges(AccessGroup *group, const AccessGroup *next)
{
    const DagMemory *memory = &group->members->node->memory;
    uint64_t apart = distance(group->members, next->members), size = group->size;
    if (memory->space != SPACE_LDS || group->half || size != next->size || (size != 4 && size != 8) ||
        memory->align < size || apart < size || apart % size || apart > UINT16_MAX ||
        (apart / size > UINT8_MAX && (apart % (64 * size) || apart / (64 * size) > UINT8_MAX)))
        return false;
    group->half = group->count;
    group->count += next->count;
    group->distance = (uint32_t)apart;
    return true;
}

static void adopt_members(Dag *dag, AccessGroup **groups, const AccessGroup *group)
{
    if (group->count < 2)
        return;
    AccessGroup *kept = ARENA_NEW(dag->arena, AccessGroup);
    *kept = *group;
    kept->last = kept->members;
    for (const Member *member = kept->members; member < kept->members + kept->count; member++) {
        groups[member->node->id] = kept;
        kept->last = member->position > kept->last->position ? member : kept->last;
    }
}

/* The members have one key and one epoch. */
static void group_members(Dag *dag, AccessGroup **groups, Member *members, uint32_t count)
{
    for (uint32_t i = 1; i < count && members->node->op == DAG_STORE; i++)
        if (distance(&members[i - 1], &members[i]) < members[i - 1].node->memory.size)
            return; /* overlapping stores must keep their order */
    AccessGroup group = take_run(dag, members, count);
    for (uint32_t done = group.count; done < count;) {
        AccessGroup next = take_run(dag, members + done, count - done);
        done += next.count;
        if (!join_ranges(&group, &next)) {
            adopt_members(dag, groups, &group);
            group = next;
        }
    }
    adopt_members(dag, groups, &group);
}

AccessGroup **combine_group_accesses(Dag *dag)
{
    uint32_t count = 0;
    ARRAY_EACH (i, dag->nodes)
        count += is_plain_access(dag->nodes.items[i]);
    if (count < 2)
        return NULL;
    Member *members = ARENA_UNCLEARED(dag->arena, Member, count);
    qsort(members, find_members(dag, members), sizeof *members, compare_members);
    AccessGroup **groups = ARENA_ARRAY(dag->arena, AccessGroup *, dag->node_count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].key == members[first].key &&
               members[end].epoch == members[first].epoch)
            end++;
        group_members(dag, groups, members + first, end - first);
    }
    return groups;
}

/* ---- The merged nodes ---- */

/* Where a member's bits lie among the group's. */
static uint64_t bit_position(const AccessGroup *group, const DagNode *member)
{
    uint64_t offset = member->immediate - (uint64_t)group->start;
    return 8 * (group->half && offset >= group->distance ? offset - group->distance + group->size : offset);
}

static DagNode merged_shape(const AccessGroup *group, const DagNode *member)
{
    DagNode shape = *member;
    shape.immediate = (uint64_t)group->start;
    shape.opcode = (uint16_t)group->distance;
    shape.memory = group->members->node->memory;
    shape.memory.size = (uint8_t)(group->half ? 2 * group->size : group->size);
    return shape;
}

static DagNode *part_of_load(Dag *dag, AccessGroup *group, const DagNode *member)
{
    DagNode shape = merged_shape(group, member), *words[DAG_MAX_ACCESS / 4];
    shape.type = dag_words_type((shape.memory.size + 3U) / 4);
    if (!group->merged)
        group->merged = dag_add(dag, &shape);
    uint64_t position = bit_position(group, member);
    unsigned size = member->memory.size;
    for (unsigned i = (unsigned)position / 32; 32 * i < position + 8 * (uint64_t)size; i++)
        words[i] = dag_word(dag, shape.type, group->merged, i);
    DagNode *field = dag_extract_field(dag, words, position, dag_bytes_type(size));
    return size < 4 ? CONVERT(ZEXT, TYPE_I32, dag_bytes_type(size), field) : field;
}

static DagNode *stored_data(Dag *dag, const AccessGroup *group, uint32_t first, uint32_t end)
{
    DagField fields[2 * VECTOR_BYTES];
    unsigned count = 0, width = (group->size + 3) / 4;
    for (const Member *member = group->members + first; member < group->members + end; member++) {
        DagNode *data = member->node->operands[1];
        unsigned size = member->node->memory.size;
        for (unsigned done = 0; done < size; done += 4) {
            DagType type = dag_bytes_type(MIN(size - done, 4));
            DagNode *word = dag_word(dag, dag_words_type((size + 3) / 4), data, done / 4);
            fields[count++] = (DagField){dag_resize(dag, DAG_TRUNC, type, TYPE_I32, word), type,
                                         8 * (distance(group->members + first, member) + done)};
        }
    }
    return dag_from_words(dag, dag_words_type(width), dag_pack_fields(dag, fields, count, width));
}

DagNode *combine_access(Dag *dag, AccessGroup *group, const DagNode *member)
{
    if (member->op == DAG_LOAD)
        return part_of_load(dag, group, member);
    if (member->id != group->last->node->id)
        return member->operands[0]; /* nothing reads a store, so any node will do */
    DagNode shape = merged_shape(group, member), *operands[3] = {member->operands[0]};
    operands[1] = stored_data(dag, group, 0, group->half ? group->half : group->count);
    if (group->half)
        operands[shape.count++] = stored_data(dag, group, group->half, group->count);
    shape.operands = operands;
    return dag_add(dag, &shape);
}
