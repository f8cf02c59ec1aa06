/* Merging loads and stores that lie side by side from one base, as LLVM's load and store vectorizer does:
 *
 *   load 4 bytes at p, load 4 bytes at p + 4   =>   load 8 bytes at p, and take its two words
 *
 * Loads move up to the first of their group and stores down to the last, so nothing that may touch the same
 * memory can lie between. One walk gives each access an epoch, which changes whenever such a thing goes by.
 * Sorting by base, epoch and offset then brings the members of each group together. */
#include "isel/combine/combine.h"

#include <stdlib.h>

enum {
    VECTOR_BYTES = 16, /* the most that one vector access moves */
    SCALAR_GAP = 12,   /* a scalar load may read this many unwanted bytes between two members */
};

typedef struct {
    DagNode *node;
    uint64_t key;      /* its base and kind; accesses can be merged only if this is equal */
    uint32_t epoch;    /* and so must this be */
    uint32_t position; /* in the DAG's list */
} Member;

/* A group is one range of bytes, or in LDS two ranges of one size. */
struct AccessGroup {
    Member *members; /* by offset */
    uint32_t count;
    uint32_t first_range_count; /* if there are two ranges, the members in the first; otherwise 0 */
    int64_t start;
    uint32_t size;      /* of a range */
    uint32_t distance;  /* from the first range to the second, or 0 */
    const Member *last; /* in the DAG's list */
    DagNode *merged;    /* the merged load, once it is made */
};

/* ---- What lies between ---- */

/* Accesses to different segments never overlap, and nor do those to different objects. */
typedef enum { SEGMENT_GLOBAL, SEGMENT_LDS, SEGMENT_PRIVATE, SEGMENT_COUNT } Segment;

enum { BUCKETS = 32 }; /* objects that share a bucket are taken to overlap */

/* Counts the accesses so far, by what they may overlap. */
typedef struct {
    uint32_t by_object[SEGMENT_COUNT][BUCKETS];
    uint32_t of_unknown_object[SEGMENT_COUNT];
    uint32_t in_segment[SEGMENT_COUNT];
    uint32_t anywhere; /* flat accesses, calls and the like */
    uint32_t all;
} Tally;

static Segment segment_of(const DagMemory *memory)
{
    if (memory->space == SPACE_LDS)
        return SEGMENT_LDS;
    if (memory->space == SPACE_PRIVATE)
        return SEGMENT_PRIVATE;
    return SEGMENT_GLOBAL;
}

static void count_anywhere(Tally *tally)
{
    tally->all++;
    tally->anywhere++;
}

static void count_access(Tally *tally, const DagMemory *memory)
{
    if (memory->space == SPACE_FLAT) {
        count_anywhere(tally);
        return;
    }
    Segment segment = segment_of(memory);
    unsigned object = memory->machine.object;
    tally->all++;
    tally->in_segment[segment]++;
    if (object)
        tally->by_object[segment][object % BUCKETS]++;
    else
        tally->of_unknown_object[segment]++;
}

/* How many of the accesses so far may overlap this one. */
static uint32_t overlapping(const Tally *tally, const DagMemory *memory)
{
    if (memory->space == SPACE_FLAT)
        return tally->all;
    Segment segment = segment_of(memory);
    unsigned object = memory->machine.object;
    if (!object)
        return tally->anywhere + tally->in_segment[segment];
    return tally->anywhere + tally->of_unknown_object[segment] + tally->by_object[segment][object % BUCKETS];
}

static bool orders_memory(const DagNode *node)
{
    if (node->op == DAG_MACHINE)
        return instruction_table[node->opcode].effects & (LOADS | STORES | SIDE_EFFECTS);
    return node->op == DAG_CALL || node->op == DAG_INLINE_ASM || dag_group(node->op) == DAG_GROUP_MEMORY;
}

static uint64_t key_of(const DagNode *node)
{
    const DagMemory *memory = &node->memory;
    uint64_t key = (uint64_t)node->operands[0]->id << 32;
    key |= (uint32_t)memory->machine.object << 24;
    key |= (uint32_t)memory->machine.flags << 16;
    key |= (uint32_t)memory->space << 8;
    if (memory->unclobbered)
        key |= 4;
    if (dag_is_scalar_load(node))
        key |= 2;
    if (node->op == DAG_STORE)
        key |= 1;
    return key;
}

/* The latest stores to an object: all have one key, and no other access to it lies between them. */
typedef struct {
    uint64_t key;
    uint32_t epoch;
    uint32_t accesses_seen; /* how many overlapping accesses there had been after the last of them */
} StoreRun;

typedef struct {
    Tally writes;
    Tally accesses;
    StoreRun runs[SEGMENT_COUNT][BUCKETS];
} History;

/* A store cannot pass a load or another store, except for those of its own run. */
static uint32_t store_epoch(History *history, const Member *store)
{
    const DagMemory *memory = &store->node->memory;
    StoreRun *run = &history->runs[segment_of(memory)][memory->machine.object % BUCKETS];
    if (run->key != store->key || run->accesses_seen != overlapping(&history->accesses, memory))
        run->epoch = store->position;
    count_access(&history->writes, memory);
    count_access(&history->accesses, memory);
    run->key = store->key;
    run->accesses_seen = overlapping(&history->accesses, memory);
    return run->epoch;
}

/* A load cannot pass a store, unless it reads memory that nothing writes. */
static uint32_t load_epoch(History *history, const DagMemory *memory)
{
    if (memory->machine.flags & MIR_INVARIANT)
        return 0;
    count_access(&history->accesses, memory);
    return overlapping(&history->writes, memory);
}

static void find_members(const Dag *dag, Member *members)
{
    History history = {0};
    Member *member = members;
    ARRAY_EACH (i, dag->nodes) {
        DagNode *node = dag->nodes.items[i];
        if (dag_is_plain_access(node)) {
            *member = (Member){.node = node, .key = key_of(node), .position = i};
            if (node->op == DAG_STORE)
                member->epoch = store_epoch(&history, member);
            else
                member->epoch = load_epoch(&history, &node->memory);
            member++;
        } else if (orders_memory(node)) {
            count_anywhere(&history.writes);
            count_anywhere(&history.accesses);
        }
    }
}

/* ---- Groups ---- */

static int64_t start_of(const Member *member)
{
    return (int64_t)member->node->immediate;
}

static int compare_members(const void *left, const void *right)
{
    const Member *a = left;
    const Member *b = right;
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

/* The most bytes that one instruction can move from where this access starts. */
static uint32_t size_limit(const Dag *dag, const DagNode *first)
{
    if (dag_is_scalar_load(first))
        return DAG_MAX_ACCESS;
    bool may_be_unaligned = dag->target->system == SYSTEM_HSA && first->memory.space != SPACE_LDS;
    if (first->memory.align >= 4 || may_be_unaligned)
        return VECTOR_BYTES;
    return first->memory.align;
}

/* Takes members from the front while they adjoin. */
static AccessGroup take_range(const Dag *dag, Member *members, uint32_t count)
{
    const DagNode *first = members->node;
    uint32_t limit = size_limit(dag, first);
    uint32_t gap = dag_is_scalar_load(first) ? SCALAR_GAP : 0;
    AccessGroup group = {
        .members = members, .count = 1, .start = start_of(members), .size = first->memory.size};
    while (group.count < count) {
        const Member *next = &members[group.count];
        uint64_t offset = distance(members, next);
        uint64_t end = offset + next->node->memory.size;
        if (offset > group.size + gap || end > limit)
            break;
        group.size = MAX(group.size, (uint32_t)end);
        group.count++;
    }
    return group;
}

/* One LDS instruction can reach two elements up to 255 of them apart, or 255 times 64. */
static bool is_within_reach(uint64_t apart, uint64_t size)
{
    if (apart < size || apart % size || apart > UINT16_MAX)
        return false;
    uint64_t elements = apart / size;
    return elements <= UINT8_MAX || (elements % 64 == 0 && elements / 64 <= UINT8_MAX);
}

/* Makes `next` the group's second range, if one instruction can do both. */
static bool join_ranges(AccessGroup *group, const AccessGroup *next)
{
    const DagMemory *memory = &group->members->node->memory;
    if (memory->space != SPACE_LDS || group->first_range_count)
        return false;
    uint64_t apart = distance(group->members, next->members);
    bool is_one_element = (group->size == 4 || group->size == 8) && memory->align >= group->size;
    if (!is_one_element || next->size != group->size || !is_within_reach(apart, group->size))
        return false;
    group->first_range_count = group->count;
    group->count += next->count;
    group->distance = (uint32_t)apart;
    return true;
}

static void record_group(Dag *dag, AccessGroup **groups, const AccessGroup *group)
{
    if (group->count < 2)
        return;
    AccessGroup *kept = ARENA_NEW(dag->arena, AccessGroup);
    *kept = *group;
    kept->last = kept->members;
    for (uint32_t i = 0; i < kept->count; i++) {
        const Member *member = &kept->members[i];
        groups[member->node->id] = kept;
        if (member->position > kept->last->position)
            kept->last = member;
    }
}

static bool any_overlap(const Member *members, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        if (distance(&members[i - 1], &members[i]) < members[i - 1].node->memory.size)
            return true;
    return false;
}

/* The members have one key and one epoch. */
static void group_members(Dag *dag, AccessGroup **groups, Member *members, uint32_t count)
{
    if (members->node->op == DAG_STORE && any_overlap(members, count))
        return; /* overlapping stores must keep their order */
    AccessGroup group = take_range(dag, members, count);
    uint32_t done = group.count;
    while (done < count) {
        AccessGroup next = take_range(dag, members + done, count - done);
        done += next.count;
        if (!join_ranges(&group, &next)) {
            record_group(dag, groups, &group);
            group = next;
        }
    }
    record_group(dag, groups, &group);
}

AccessGroup **combine_group_accesses(Dag *dag)
{
    uint32_t count = 0;
    ARRAY_EACH (i, dag->nodes)
        if (dag_is_plain_access(dag->nodes.items[i]))
            count++;
    if (count < 2)
        return NULL;
    Member *members = ARENA_UNCLEARED(dag->arena, Member, count);
    find_members(dag, members);
    qsort(members, count, sizeof *members, compare_members);

    AccessGroup **groups = ARENA_ARRAY(dag->arena, AccessGroup *, dag->node_count);
    uint32_t first = 0;
    while (first < count) {
        uint32_t end = first + 1;
        while (end < count && members[end].key == members[first].key &&
               members[end].epoch == members[first].epoch)
            end++;
        group_members(dag, groups, members + first, end - first);
        first = end;
    }
    return groups;
}

/* ---- The merged nodes ---- */

/* Where a member's bits lie among the group's, whose two ranges are laid end to end. */
static uint64_t bit_position(const AccessGroup *group, const DagNode *member)
{
    uint64_t offset = member->immediate - (uint64_t)group->start;
    if (group->distance && offset >= group->distance)
        offset = offset - group->distance + group->size;
    return 8 * offset;
}

static DagNode merged_shape(const AccessGroup *group, const DagNode *member)
{
    DagNode shape = *member;
    shape.immediate = (uint64_t)group->start;
    shape.distance = (uint16_t)group->distance;
    shape.memory = group->members->node->memory;
    shape.memory.size = (uint8_t)(group->distance ? 2 * group->size : group->size);
    return shape;
}

static DagNode *part_of_load(Dag *dag, AccessGroup *group, const DagNode *member)
{
    DagNode shape = merged_shape(group, member);
    shape.type = dag_words_type((shape.memory.size + 3U) / 4);
    if (!group->merged)
        group->merged = dag_add(dag, &shape);

    uint64_t position = bit_position(group, member);
    unsigned size = member->memory.size;
    uint64_t end = position + 8 * (uint64_t)size;
    DagNode *words[DAG_MAX_ACCESS / 4];
    for (unsigned i = (unsigned)position / 32; 32 * i < end; i++)
        words[i] = dag_word(dag, shape.type, group->merged, i);
    DagNode *field = dag_extract_field(dag, words, position, dag_bytes_type(size));
    if (size < 4) /* as the load itself would have done */
        return CONVERT(ZEXT, TYPE_I32, dag_bytes_type(size), field);
    return field;
}

/* What the members of one range store, as one value. */
static DagNode *stored_data(Dag *dag, const Member *members, uint32_t count, uint32_t range_size)
{
    DagField fields[2 * VECTOR_BYTES];
    unsigned field_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        DagNode *data = members[i].node->operands[1];
        unsigned size = members[i].node->memory.size;
        for (unsigned done = 0; done < size; done += 4) {
            DagType type = dag_bytes_type(MIN(size - done, 4));
            DagNode *word = dag_word(dag, dag_words_type((size + 3) / 4), data, done / 4);
            DagNode *value = dag_resize(dag, DAG_TRUNC, type, TYPE_I32, word);
            uint64_t offset = distance(members, &members[i]) + done;
            fields[field_count++] = (DagField){value, type, 8 * offset};
        }
    }
    unsigned word_count = (range_size + 3) / 4;
    return dag_from_words(dag, dag_words_type(word_count),
                          dag_pack_fields(dag, fields, field_count, word_count));
}

static DagNode *merged_store(Dag *dag, const AccessGroup *group, const DagNode *last)
{
    DagNode *operands[3] = {last->operands[0]};
    DagNode shape = merged_shape(group, last);
    shape.operands = operands;
    uint32_t first_count = group->first_range_count;
    if (first_count) {
        operands[1] = stored_data(dag, group->members, first_count, group->size);
        operands[2] = stored_data(dag, group->members + first_count, group->count - first_count, group->size);
        shape.count = 3;
    } else {
        operands[1] = stored_data(dag, group->members, group->count, group->size);
    }
    return dag_add(dag, &shape);
}

DagNode *combine_access(Dag *dag, AccessGroup *group, const DagNode *member)
{
    if (member->op == DAG_LOAD)
        return part_of_load(dag, group, member);
    if (member == group->last->node)
        return merged_store(dag, group, member);
    return member->operands[0]; /* this store goes. Nothing reads it, so any node can stand for it */
}
