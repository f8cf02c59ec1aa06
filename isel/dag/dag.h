/* The selection DAG: what one block computes, as a directed acyclic graph.
 *
 * A node is an operation, and it points at the nodes whose results it uses, its operands. Equal operations on
 * equal operands are one node, so `(x + 1) * (x + 1)` is:
 *
 *   t0: i32 = CopyFromReg %0
 *   t1: i32 = Constant 1
 *   t2: i32 = add t0, t1
 *   t3: i32 = mul t2, t2
 *
 * The nodes sit in a list, each after its operands. Those that touch memory or physical registers must also
 * keep their order among themselves. They are said to be on the chain.
 *
 * A DAG goes through four stages. Building makes it from the IR, combining improves it, legalization replaces
 * what the hardware lacks, and selection gives each node an instruction. The middle two are each one sweep: a
 * walk down the list that takes every node to a new list, as it is or rewritten. */
#pragma once

#include "ir/ir.h"
#include "isel/dag/type.h"
#include "mir/mir.h"

/* ---- The kinds of node ---- */

typedef enum {
    DAG_INVALID, /* what a table gives where a row was forgotten; no node may have it */
#define NODE(name, ...) DAG_##name,
#include "isel/dag/nodes.def"
#undef NODE
    DAG_OP_COUNT
} DagOp;

typedef enum {
    DAG_GROUP_INVALID,
    DAG_GROUP_LEAF,       /* has no operands, and needs no instruction until a user asks for it */
    DAG_GROUP_BOUNDARY,   /* takes a value or control into or out of the block */
    DAG_GROUP_MEMORY,     /* reads, writes or orders memory */
    DAG_GROUP_REGISTER,   /* arranges bits in registers, or is an instruction already */
    DAG_GROUP_INTEGER,    /* computes on integers */
    DAG_GROUP_RESIZE,     /* changes an integer's width */
    DAG_GROUP_FLOAT,      /* computes on floats */
    DAG_GROUP_CONVERSION, /* converts to or from a float */
} DagGroup;

typedef enum {
    DAG_IS_EFFECT = 1 << 0,      /* is on the chain, and stays even if nothing uses it */
    DAG_IS_ORDERED = 1 << 1,     /* is on the chain */
    DAG_IS_VECTOR_ONLY = 1 << 2, /* only the vector unit can do it, but on some processors; see banks.c */
    DAG_IS_COMMUTATIVE = 1 << 3, /* its two operands may change places */
    DAG_IS_ASSOCIATIVE = 1 << 4, /* (a op b) op c equals a op (b op c) */
    DAG_IS_CANONICAL = 1 << 5,   /* never gives a signalling NaN */
    DAG_IS_SHIFT = 1 << 6,       /* its second operand is a count, and so not of the node's type */
} DagProperty;

typedef struct {
    uint8_t group;      /* DagGroup */
    uint8_t properties; /* a set of DagProperty */
} DagOpInfo;

extern const DagOpInfo dag_ops[DAG_OP_COUNT];

static inline DagGroup dag_group(DagOp op)
{
    return dag_ops[op].group;
}

static inline bool dag_op_is(DagOp op, DagProperty property)
{
    return dag_ops[op].properties & property;
}

/* ---- Nodes ---- */

/* What holds for a value on every run. known_bits.c works it out. */
typedef struct {
    uint64_t max;        /* the greatest unsigned value, for types of up to 64 bits */
    uint64_t may_be_one; /* every bit that is clear here is known to be zero */
    uint8_t sign_bits;   /* at least this many of the top bits are equal */
} KnownBits;

typedef struct DagNode DagNode;
typedef struct DagAssembly DagAssembly;

/* A live-out value: a word or an i1 that one block computes and later blocks read. Blocks are selected one by
 * one, and selecting the COPY_TO_LIVE_OUT fills this in, so it is ready when a later block is built. */
typedef struct {
    Operand operand; /* a register, an immediate, or OPERAND_NONE if the value is undefined */
    KnownBits known; /* these three are as in a node */
    bool divergent;
    bool in_vector_bank;
    DagType type;
    uint32_t read_in; /* one more than the number of the block whose DAG has `reader` */
    DagNode *reader;  /* its COPY_FROM_LIVE_OUT there */
} LiveOut;

enum { DAG_MAX_ACCESS = 64 }; /* the most bytes that one node loads or stores */
enum { DAG_MAX_WORDS = 32 };  /* in a tuple */

/* What a load, a store or an atomic accesses. */
typedef struct {
    uint8_t space;    /* AddressSpace */
    uint8_t size;     /* in bytes */
    uint8_t align;    /* in bytes, up to DAG_MAX_ACCESS */
    bool unclobbered; /* nothing has written there since the kernel began */
    MirMemory machine;
} DagMemory;

/* Flags of a MACHINE node, beyond IrFlags. */
enum {
    DAG_VARIES = 1 << 24,   /* is divergent whatever its operands are */
    DAG_SIGNED_A = 1 << 25, /* the neg bits by which integer dot products and WMMA tell signedness */
    DAG_SIGNED_B = 1 << 26,
    DAG_HIGH_C = 1 << 27,   /* op_sel on a WMMA's accumulator */
    DAG_MUST_RUN = 1 << 30, /* a load that keeps its place, even if nothing reads its result */
};

struct DagNode {
    /* The shape: what the node is. Two nodes of one shape are the same node, unless they are on the chain. */
    uint8_t op;     /* DagOp */
    DagType type;   /* of its result */
    DagType source; /* of its operands, if that is another; otherwise TYPE_NONE */
    uint8_t detail; /* such as a compare's predicate; see nodes.def */
    union {
        uint16_t opcode;   /* of a MACHINE node or a RETURN */
        uint16_t distance; /* of a load or a store with two addresses */
    };
    uint16_t count;     /* of its operands */
    uint32_t flags;     /* IrFlags, such as nsw */
    uint64_t immediate; /* a constant's bits, or the offset of an access; see nodes.def for the rest */
    DagNode **operands;
    union {
        LiveOut *live_out;
        DagAssembly *assembly;
        DagMemory memory;
        struct {
            uint32_t modifiers; /* both as in Instruction */
            uint32_t control;
        } machine;
        uint64_t extra; /* whichever of those it has, as bits to compare */
    };

    KnownBits known;
    const char *reason; /* as in MirInstruction */
    Location origin;    /* the IR instruction that it came from */
    uint32_t id;        /* the number after the t in dumps */

    /* A new node has zeros from here on. */
    uint32_t uses;            /* how many operands point at it */
    uint32_t new_uses;        /* the same, while dag_prune counts them; 0 at other times */
    uint32_t sweep;           /* the last sweep that took it into its list */
    bool divergent;           /* lanes may hold different values; if not, it is uniform */
    bool in_vector_bank;      /* its register bank: VGPRs or a lane mask, not SGPRs; see banks.c */
    uint8_t ordering;         /* DAG_IS_ORDERED if it is on the chain, and DAG_IS_EFFECT if it must stay */
    bool reanalyzed;          /* the current sweep has changed its known bits, its uniformity or its bank */
    DagNode *chain;           /* the node before it on the chain */
    DagNode *replacement;     /* what the current sweep has put in its place, which may be itself */
    Operand result;           /* where selection has put its value */
    MirInstruction *selected; /* the instruction that computes it */
};

/* ---- The graph: dag.c ---- */

typedef struct Dag Dag;

/* A rewrite rule gives what to use in a node's place, or NULL to keep the node. */
typedef DagNode *DagRule(Dag *dag, const DagNode *node);

struct Dag {
    Context *context;
    Arena *arena;
    const Target *target;
    const Symbol *function;
    uint32_t block; /* its number in the IR */

    ARRAY(DagNode *) nodes;
    uint32_t node_count; /* of all that were ever made, so every id is below it */
    Location origin;     /* given to new nodes */

    DagNode **table; /* a hash table that finds a node by its shape */
    uint32_t table_size;
    uint32_t table_count;
    DagNode *recent_constants[16];

    uint32_t sweep;    /* the number of the current one */
    void *rule_state;  /* for its rule */
    DagRule *legalize; /* while set, it sees every new node first, so that expansions may use any node */
};

/* Starts an empty DAG in the context's scratch arena. `expected` is about how many nodes it will have. */
void dag_start(Dag *dag, Context *c, const MirFunction *function, uint32_t block, uint32_t expected);
/* The constructor. It gives a node that computes what `shape` describes: a simpler one if the shape folds,
 * an old one if there is one of that shape, and otherwise a new one. */
DagNode *dag_add(Dag *dag, const DagNode *shape);
DagNode *dag_add_constant(Dag *dag, DagType type, uint64_t value);
/* Drops the nodes that nothing needs, and counts the uses of the rest. */
void dag_prune(Dag *dag);
/* Needs a pruned DAG, and leaves one. The rule sees each node with its operands already rewritten. */
void dag_sweep(Dag *dag, DagRule *rule);

/* Sets all that the constructor reads of a shape, which is much quicker than clearing a whole node. */
static inline DagNode *dag_shape(DagNode *shape, DagOp op, DagType type, DagNode **operands, unsigned count)
{
    memset(shape, 0, offsetof(DagNode, known));
    shape->op = op;
    shape->type = type;
    shape->operands = operands;
    shape->count = (uint16_t)count;
    shape->reason = NULL;
    return shape;
}

/* ---- The constructor's helpers: fold.c, banks.c, known_bits.c ---- */

/* Gives something simpler that has the same value, or NULL. */
DagNode *dag_fold(Dag *dag, const DagNode *node);
/* Sets `divergent` and `in_vector_bank` from those of the operands. */
void dag_choose_bank(const Target *target, DagNode *node);
/* Works out a node's known bits from those of its operands. */
void dag_find_known_bits(const DagNode *node, KnownBits *known);
KnownBits dag_constant_bits(DagType type, uint64_t value);

/* What can be said of any value of the type. */
static inline KnownBits dag_unknown_bits(DagType type)
{
    uint64_t all = UINT64_MAX;
    if (dag_is_integer(type))
        all >>= 64 - MIN(type, 64);
    else if (type != TYPE_NONE && dag_bits(type) <= 32)
        all = UINT32_MAX; /* after legalization, a 16-bit float is a word whose high half is junk */
    return (KnownBits){.max = all, .may_be_one = all, .sign_bits = 1};
}

/* ---- Text: print.c ---- */

void dag_print(Text *out, const Dag *dag);
/* One of its lines, and the two halves of that: the node, and its uniformity and bank if it has them. */
void dag_print_line(Text *out, const DagNode *node);
void dag_print_node(Text *out, const DagNode *node);
void dag_print_bank(Text *out, const DagNode *node);
/* The internal error for a node, or a shape, that lacks a row in a table or a case in a switch. */
_Noreturn void dag_cannot_select(Context *c, Location origin, const DagNode *node);

/* ---- Questions about a node ---- */

/* The type at which it reads its operands. */
static inline DagType dag_operand_type(const DagNode *node)
{
    return node->source != TYPE_NONE ? node->source : node->type;
}

static inline bool dag_is_constant(const DagNode *node)
{
    return node->op == DAG_CONSTANT;
}

static inline bool dag_is_value(const DagNode *node, uint64_t value)
{
    return node->op == DAG_CONSTANT && node->immediate == value;
}

/* Whether it is the integer operation `op` with a constant second operand, which dag_right then gives. */
static inline bool dag_is_by_constant(const DagNode *node, DagOp op)
{
    return node->op == op && dag_is_integer(node->type) && dag_is_constant(node->operands[1]);
}

static inline uint64_t dag_right(const DagNode *node)
{
    return node->operands[1]->immediate;
}

/* Whether it flips every bit of its first operand. */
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
    if (node->type != TYPE_I64)
        return false;
    return is_signed ? node->known.sign_bits > 32 : node->known.max <= UINT32_MAX;
}

/* Whether the value, read as `type`, is known to have a clear sign bit. */
static inline bool dag_is_nonnegative(const DagNode *node, DagType type)
{
    return type <= TYPE_I64 && node->known.max <= bits_low_mask(type - 1U);
}

/* Whether it is a load or a store that is neither atomic nor volatile. */
static inline bool dag_is_plain_access(const DagNode *node)
{
    if (node->op != DAG_LOAD && node->op != DAG_STORE)
        return false;
    const MirMemory *memory = &node->memory.machine;
    return memory->ordering == ORDER_NOT_ATOMIC && !(memory->flags & MIR_VOLATILE);
}

/* Whether it is a load that the scalar unit can do. That reads whole words at one address for all lanes,
 * through a cache that does not see stores. */
static inline bool dag_is_scalar_load(const DagNode *node)
{
    return node->op == DAG_LOAD && node->memory.unclobbered && node->memory.align >= 4 &&
           node->memory.size % 4 == 0 && !node->operands[0]->in_vector_bank;
}

/* Whether it is a load of one or two bytes that the scalar unit can do, as that of some processors can. */
static inline bool dag_is_narrow_scalar_load(const Target *target, const DagNode *node)
{
    return node->op == DAG_LOAD && node->memory.size <= 2 && node->memory.align >= node->memory.size &&
           node->memory.unclobbered && !node->operands[0]->in_vector_bank &&
           target_has_opcode(target, M_s_load_u8);
}

/* ---- Predicates of compares: predicates.c ---- */

enum { DAG_ALL_RELATIONS = IR_LESS | IR_EQUAL | IR_GREATER | IR_UNORDERED };

typedef struct {
    bool is_signed;
    uint8_t relations;   /* the set of IR_LESS, IR_EQUAL and IR_GREATER for which it holds */
    uint8_t negated;     /* the predicate that holds exactly when it does not */
    uint8_t swapped;     /* the one that says the same of the operands in the other order */
    uint8_t as_unsigned; /* the one with the same relations in the unsigned order */
} DagPredicate;

/* By IrIntegerPredicate. */
extern const DagPredicate dag_predicates[];

/* Whether the predicate asks only if the two are equal, and not which is greater. */
static inline bool dag_is_equality(IrIntegerPredicate predicate)
{
    return predicate == IR_EQ || predicate == IR_NE;
}

/* ---- Denormals: the floats nearest to zero, which a function's mode may flush to zero ---- */

static inline DenormalMode dag_denormal_mode(const Symbol *function, DagType type)
{
    if (function->changes_denormals)
        return (DenormalMode){DENORMALS_DYNAMIC, DENORMALS_DYNAMIC};
    if (type == TYPE_F32 || type == TYPE_BF16) /* the hardware computes a bfloat as a float */
        return function->float_mode.f32;
    return function->float_mode.other;
}

/* Whether neither operands nor results can be flushed. */
static inline bool dag_keeps_denormals(DenormalMode mode)
{
    return mode.operands == DENORMALS_KEPT && mode.results == DENORMALS_KEPT;
}
