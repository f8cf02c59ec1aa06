/* The selection DAG of one block.
 *
 * Nodes sit in an append-only list, each after its operands, and the constructor folds and shares them.
 * Nodes that touch memory or registers are linked by chain edges, in the order of the list.
 * A stage is one sweep, which takes each live node to a new list, as it is or rewritten. */
#pragma once

#include "ir/ir.h"
#include "mir/mir.h"

typedef enum {
#define NODE(name, ...) DAG_##name,
#include "isel/dag/nodes.def"
#undef NODE
    DAG_OP_COUNT
} DagOp;

typedef enum {
    DAG_IS_EFFECTS = 1, /* kept even if unused */
    DAG_IS_ORDERED = 2, /* on the chain, but dropped if unused */
    DAG_IS_VECTOR = 4,  /* only the vector unit can do it */
    DAG_IS_COMMUTES = 8,
    DAG_IS_CANONICAL = 16,
} DagProperty;

extern const uint8_t dag_properties[DAG_OP_COUNT];

/* An integer type is its width. */
typedef uint8_t DagType;
enum {
    TYPE_NONE = 0,
    TYPE_I1 = 1,
    TYPE_I8 = 8,
    TYPE_I16 = 16,
    TYPE_I32 = 32,
    TYPE_I64 = 64,
    TYPE_I128 = 128,
    TYPE_F16,
    TYPE_BF16,
    TYPE_F32,
    TYPE_F64,
    TYPE_V2I16,
    TYPE_V2F16,
    TYPE_TUPLE, /* plus its number of words */
};

static inline bool dag_is_integer(DagType type)
{
    return type != TYPE_NONE && type <= TYPE_I128;
}

static inline bool dag_is_packed(DagType type)
{
    return type == TYPE_V2I16 || type == TYPE_V2F16;
}

static inline unsigned dag_bits(DagType type)
{
    static const uint8_t others[] = {16, 16, 32, 64, 32, 32};
    unsigned other = type - TYPE_F16;
    return type <= TYPE_I128 ? type : other < COUNT_OF(others) ? others[other] : 32U * (type - TYPE_TUPLE);
}

static inline unsigned dag_word_count(DagType type)
{
    return (dag_bits(type) + 31) / 32;
}

static inline DagType dag_words_type(unsigned count)
{
    return (DagType)(count <= 2 ? 32 * count : TYPE_TUPLE + count);
}

/* What holds that many bytes: an integer below a word, and from there on whole words. */
static inline DagType dag_bytes_type(unsigned size)
{
    return size < 4 ? (DagType)(8 * size) : dag_words_type(size / 4);
}

/* The hardware computes a bfloat as a float. */
static inline DenormalMode dag_denormal_mode(const Symbol *function, DagType type)
{
    return type == TYPE_F32 || type == TYPE_BF16 ? function->float_mode.f32 : function->float_mode.other;
}

/* Whether neither operands nor results can be flushed. */
static inline bool dag_keeps_denormals(DenormalMode mode)
{
    return mode.operands == DENORMALS_KEPT && mode.results == DENORMALS_KEPT;
}

/* What is known of a value. Uniformity and register bank are two facts: a uniform fadd lands in a VGPR. */
typedef struct {
    uint64_t max;      /* the greatest unsigned value, for types of up to 64 bits */
    uint64_t possible; /* the bits that may be set */
    uint8_t sign_bits; /* how many of the top bits are equal */
    bool divergent;    /* lanes may disagree */
    bool per_lane;     /* held in VGPRs, or for an i1 in a lane mask; if not, in SGPRs, an i1 as 0 or -1 */
} DagFacts;

/* Where a value stays between blocks: a word or an i1. Selecting its COPY_TO_HOME fills this in. */
typedef struct {
    Operand operand; /* a register, an immediate, or OPERAND_NONE if it is undefined */
    DagFacts facts;
    DagType type;
    uint32_t read_in; /* one more than the block whose DAG has `reader` */
    struct DagNode *reader;
} Home;

enum { DAG_MAX_ACCESS = 64, DAG_COMPARE_AND_SWAP = IR_ATOMIC_COUNT };

typedef struct {
    uint8_t space, size, align; /* the last two in bytes, up to DAG_MAX_ACCESS */
    bool unclobbered;           /* nothing has written there since the kernel began */
    MirMemory machine;
} DagMemory;

/* Flags of a MACHINE node, beyond IrFlags. */
enum {
    DAG_VARIES = 1 << 24,   /* is divergent whatever its operands are */
    DAG_SIGNED_A = 1 << 25, /* the neg bits by which integer dot products and WMMA tell signedness */
    DAG_SIGNED_B = 1 << 26,
    DAG_HIGH_C = 1 << 27, /* op_sel on a WMMA's accumulator */
};

typedef struct DagNode DagNode;
struct DagNode {
    /* What the node is. Two nodes that agree in all of this are one. */
    uint8_t op; /* DagOp */
    DagType type, source;
    uint8_t detail;
    uint16_t opcode; /* of a MACHINE node, whose `offset` is in `immediate` */
    uint16_t count;
    uint32_t flags;
    uint64_t immediate;
    DagNode **operands;
    union {
        uint64_t extra;
        Home *home;
        DagMemory memory;
        struct {
            uint32_t modifiers, control;
        } machine;
    };

    DagFacts facts;
    const char *reason; /* as in MirInstruction */
    Location origin;
    uint32_t id;
    uint32_t uses;      /* from here on, a new node is cleared */
    uint32_t new_uses;  /* as dag_prune counts them; 0 at other times */
    uint32_t sweep;     /* the last sweep that took it */
    uint8_t ordering;   /* DAG_IS_ORDERED if it is on the chain, and DAG_IS_EFFECTS if it must stay */
    bool facts_changed; /* in the current sweep */
    DagNode *chain;
    DagNode *replacement;
    Operand held;             /* where selection has put it */
    MirInstruction *selected; /* the instruction that computes it */
};

typedef struct Dag Dag;
/* Gives what to use in a node's place, or NULL to keep it. */
typedef DagNode *DagRule(Dag *dag, const DagNode *node);

struct Dag {
    Context *context;
    Arena *arena;
    const Target *target;
    const Symbol *function;
    ARRAY(DagNode *) nodes;
    DagNode **table; /* open addressing, for sharing */
    uint32_t table_size, table_count, node_count;
    DagNode *recent_constants[16];
    uint32_t block; /* in the IR */
    uint32_t sweep;
    Location origin;   /* given to new nodes */
    void *rule_state;  /* for the rule of the current sweep */
    DagRule *legalize; /* while set, it sees every new node first, so that expansions may use any node */
};

/* An empty DAG in the context's scratch arena. `expected` is about how many nodes it will have. */
void dag_start(Dag *dag, Context *c, const MirFunction *function, uint32_t block, uint32_t expected);
/* The constructor: `shape` is copied, unless it folds or exists already. */
DagNode *dag_add(Dag *dag, const DagNode *shape);
/* Drops dead nodes and counts the uses of the rest. */
void dag_prune(Dag *dag);
/* Needs a pruned DAG, and leaves one. The rule sees each node with its operands already rewritten. */
void dag_sweep(Dag *dag, DagRule *rule);
void dag_print(Text *out, const Dag *dag);
/* One of its lines, and the two halves of that: the node, and its uniformity and bank if it has them. */
void dag_print_line(Text *out, const DagNode *node);
void dag_print_node(Text *out, const DagNode *node);
void dag_print_facts(Text *out, const DagNode *node);

/* The constructor's helpers. dag_fold gives NULL if no rule applies. */
DagNode *dag_fold(Dag *dag, const DagNode *node);
DagNode *dag_add_constant(Dag *dag, DagType type, uint64_t value);
void dag_facts(const DagNode *node, DagFacts *facts);
DagFacts dag_constant_facts(DagType type, uint64_t value);
void dag_update_facts(DagNode *node);

/* Sets all that the constructor reads of a shape, which is much quicker than clearing a whole node. */
static inline DagNode *dag_shape(DagNode *shape, DagOp op, DagType type, DagNode **operands, unsigned count)
{
    memset(shape, 0, offsetof(DagNode, facts));
    shape->op = op;
    shape->type = type;
    shape->operands = operands;
    shape->count = (uint16_t)count;
    shape->reason = NULL;
    return shape;
}

static inline DagFacts dag_unknown_facts(DagType type, bool divergent, bool per_lane)
{
    /* After legalization a 16-bit float is a word whose high half is junk. */
    uint64_t all = dag_is_integer(type)                       ? UINT64_MAX >> (64 - MIN(type, 64))
                   : dag_bits(type) > 32 || type == TYPE_NONE ? UINT64_MAX
                                                              : UINT32_MAX;
    return (DagFacts){
        .max = all, .possible = all, .sign_bits = 1, .divergent = divergent, .per_lane = per_lane};
}

/* Whether it is a load that can go through the scalar cache, which is not coherent with stores. */
static inline bool dag_is_scalar_load(const DagNode *node)
{
    return node->op == DAG_LOAD && node->memory.unclobbered && node->memory.align >= 4 &&
           node->memory.size % 4 == 0 && !node->operands[0]->facts.per_lane;
}

static inline bool dag_is_constant(const DagNode *node)
{
    return node->op == DAG_CONSTANT;
}

static inline bool dag_is_value(const DagNode *node, uint64_t value)
{
    return node->op == DAG_CONSTANT && node->immediate == value;
}

/* Whether it is `op` with a constant second operand. */
static inline bool dag_is_by_constant(const DagNode *node, DagOp op)
{
    return node->op == op && dag_is_integer(node->type) && dag_is_constant(node->operands[1]);
}

static inline uint64_t dag_right(const DagNode *node)
{
    return node->operands[1]->immediate;
}

static inline bool dag_is_not(const DagNode *node)
{
    return dag_is_by_constant(node, DAG_XOR) && dag_right(node) == bits_low_mask(node->type);
}

/* Whether it is the high half of the word that is its first operand. */
static inline bool dag_is_high_half(const DagNode *node)
{
    return dag_is_by_constant(node, DAG_LSHR) && node->type == TYPE_I32 && dag_right(node) == 16;
}

/* Whether it is an i64 that is known to be the extension of its low word. */
static inline bool dag_is_word(const DagNode *node, bool is_signed)
{
    return node->type == TYPE_I64 && (is_signed ? node->facts.sign_bits > 32 : node->facts.max <= UINT32_MAX);
}

/* Whether the value, read as `type`, has a clear sign bit. */
static inline bool dag_is_nonnegative(const DagNode *node, DagType type)
{
    return type <= TYPE_I64 && node->facts.max <= bits_low_mask(type - 1U);
}
