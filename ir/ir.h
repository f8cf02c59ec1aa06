/* The intermediate representation (IR): a program as the front end has read it, in the shape of LLVM's IR.
 *
 * A module holds functions and global variables (see ir/module.h). A function has `parameters` and `blocks`.
 * A basic block is a list of instructions that run from first to last. The last one is its terminator, which
 * returns or chooses the next block. The blocks that it may choose are the block's successors, and the block
 * is their predecessor.
 *
 * The IR is in static single assignment (SSA) form: each value is computed by exactly one instruction, so the
 * instruction can stand for its result. Where paths join, a phi picks a value by the path that was taken:
 *
 *     loop:
 *       %i    = phi i32 [ 0, %entry ], [ %next, %loop ]
 *       %next = add i32 %i, 1
 *       %more = icmp ult i32 %next, %n
 *       br i1 %more, label %loop, label %done
 *
 * Instructions, constants and a function's arguments are all IrValues. The add above is one whose operands
 * point to the phi and to the constant 1. Nothing points from a value to its users: a pass that needs that
 * builds its own table, indexed by `id`.
 *
 * A GPU runs a function for many threads in step. Each thread is a *lane*, and the 32 or 64 that run together
 * are a *wave*. A *kernel* is a function that the host launches, on threads that come in *work-groups*, and a
 * *shader* is one that the graphics pipeline launches. A pointer has an *address space*, which says what
 * memory it reaches. The main ones are global memory, which all threads share; LDS, which one work-group
 * shares; and private memory, or scratch, which is one lane's stack. A *flat* pointer may reach all three.
 *
 * A first reader can skip the headers below, which hold the details of single instructions and attributes. */
#pragma once

#include "ir/atomic.h"
#include "ir/flags.h"
#include "ir/image.h"
#include "ir/module.h"

/* ---- Opcodes ---- */

/* What kind of value it is. Operands are in the order of LLVM's text unless a comment says otherwise, and a
 * name in back quotes is a field of IrValue. */
typedef enum {
    /* Constants and arguments. */
    IR_CONSTANT,      /* a literal: an integer, a float or a null pointer, in `bits`, zero-extended */
    IR_WIDE_CONSTANT, /* an integer too great for that, in `words`; see ir/wide.h */
    IR_ZERO,          /* a vector, array or struct that is all zeros */
    IR_UNDEF,         /* any value, and perhaps another at each use */
    IR_POISON,        /* the result of a broken rule; most of what is computed from it is poison too */
    IR_AGGREGATE,     /* a constant vector, array or struct, with an operand for each member */
    IR_BYTES,         /* a string, in `bytes` */
    IR_GLOBAL,        /* the address of the variable `global` */
    IR_FUNCTION,      /* the address of the function `callee` */
    IR_ARGUMENT,      /* the function's parameter number `id` */

    /* Integer arithmetic. A type has no sign, so U and S say how the operands are read. */
    IR_ADD,
    IR_SUB,
    IR_MUL,
    IR_UDIV,
    IR_SDIV,
    IR_UREM,
    IR_SREM,
    IR_SHL,
    IR_LSHR, /* shifts zeros in */
    IR_ASHR, /* shifts copies of the sign bit in */
    IR_AND,
    IR_OR,
    IR_XOR,

    /* Floating-point arithmetic. */
    IR_FADD,
    IR_FSUB,
    IR_FMUL,
    IR_FDIV,
    IR_FREM,
    IR_FNEG,

    /* Casts, which turn their operand into the value's own type. FP is a float, and UI and SI are integers.
     */
    IR_TRUNC, /* keeps the low bits */
    IR_ZEXT,  /* widens with zeros */
    IR_SEXT,  /* widens with copies of the sign bit */
    IR_FPTRUNC,
    IR_FPEXT,
    IR_FPTOUI,
    IR_FPTOSI,
    IR_UITOFP,
    IR_SITOFP,
    IR_PTRTOINT,
    IR_INTTOPTR,
    IR_BITCAST,       /* the same bits, read as another type */
    IR_ADDRSPACECAST, /* a pointer to the same place, in another address space */

    /* Other values that depend on their operands alone. */
    IR_ICMP,   /* compares integers or pointers; `detail` is an IrIntegerPredicate */
    IR_FCMP,   /* compares floats; `detail` is a set of IrFloatRelations */
    IR_SELECT, /* operand 1 if operand 0 is true, and otherwise operand 2 */
    IR_FREEZE, /* its operand, or some fixed value if that is undef or poison */
    IR_EXTRACTELEMENT,
    IR_INSERTELEMENT,
    IR_SHUFFLEVECTOR, /* picks elements of two vectors by `indices`, where IR_POISON_INDEX picks poison */
    IR_EXTRACTVALUE,  /* the member of an array or struct that `indices` lead to */
    IR_INSERTVALUE,   /* a copy in which that member is replaced */
    IR_GETELEMENTPTR, /* &pointer[i].field..., where the pointer points to a `memory.type`; reads nothing */

    /* Memory. The details are in `memory`. */
    IR_ALLOCA, /* the address of a new local variable of `memory.type`; it has no operands */
    IR_LOAD,
    IR_STORE,     /* operand 0 is the data, and operand 1 the address */
    IR_ATOMICRMW, /* reads, modifies and writes in one step; `detail` is an IrAtomicOperation */
    IR_CMPXCHG,   /* writes operand 2 if the memory holds operand 1, in one step */
    IR_FENCE,     /* orders the accesses around it, as other threads see them */

    /* Calls. The operands are the arguments; ir/calls.h has the exceptions. */
    IR_CALL,      /* of `callee`, which has the call's types; the function at its symbol's index may not */
    IR_INTRINSIC, /* of `intrinsic`, a function that the compiler itself provides, such as llvm.sqrt */

    IR_DYNAMIC_ALLOCA, /* an alloca that runs where it stands, of as many `memory.type` as its operand says */
    IR_VA_ARG,         /* the next of a function's variable arguments */

    IR_PHI, /* operand i if control came from `blocks[i]`; it has one entry for each distinct predecessor */

    /* Terminators. */
    IR_BR,     /* to `blocks[0]`; or with a condition, to `blocks[0]` if true and `blocks[1]` if not */
    IR_SWITCH, /* to `blocks[i]` if operand 0 equals operand i, and to `blocks[0]` if it equals none */
    IR_RET,
    IR_UNREACHABLE, /* control never comes here */

    IR_OPCODE_COUNT,
} IrOpcode;

/* The classes of opcodes. Only these functions should depend on the order above. */

/* An instruction, or a constant expression: an operation on constants that stands in no block. */
static inline bool ir_is_operation(IrOpcode op)
{
    return op >= IR_ADD;
}

/* An operation whose result depends on its operands alone, and which has no other effect. */
static inline bool ir_is_computation(IrOpcode op)
{
    return op >= IR_ADD && op <= IR_GETELEMENTPTR;
}

static inline bool ir_is_integer_binary(IrOpcode op)
{
    return op >= IR_ADD && op <= IR_XOR;
}

static inline bool ir_is_float_binary(IrOpcode op)
{
    return op >= IR_FADD && op <= IR_FREM;
}

/* Arithmetic on two operands that have the result's type. */
static inline bool ir_is_binary(IrOpcode op)
{
    return ir_is_integer_binary(op) || ir_is_float_binary(op);
}

static inline bool ir_is_cast(IrOpcode op)
{
    return op >= IR_TRUNC && op <= IR_ADDRSPACECAST;
}

/* A conversion of a number from or to a float. */
static inline bool ir_is_float_cast(IrOpcode op)
{
    return op >= IR_FPTRUNC && op <= IR_SITOFP;
}

static inline bool ir_is_comparison(IrOpcode op)
{
    return op == IR_ICMP || op == IR_FCMP;
}

/* It reads or writes memory at an address that is one of its operands. */
static inline bool ir_is_access(IrOpcode op)
{
    return op >= IR_LOAD && op <= IR_CMPXCHG;
}

/* Whether `memory.ordering` and `memory.scope` have a meaning. */
static inline bool ir_has_ordering(IrOpcode op)
{
    return ir_is_access(op) || op == IR_FENCE;
}

static inline bool ir_is_terminator(IrOpcode op)
{
    return op >= IR_BR;
}

/* ---- Comparisons and intrinsics ---- */

/* Equal, not equal, and then greater or less as unsigned and as signed numbers. */
typedef enum {
    IR_EQ,
    IR_NE,
    IR_UGT,
    IR_UGE,
    IR_ULT,
    IR_ULE,
    IR_SGT,
    IR_SGE,
    IR_SLT,
    IR_SLE
} IrIntegerPredicate;

/* An fcmp predicate is the set of relations for which it is true: `ule` is UNORDERED | LESS | EQUAL.
 * Two floats are unordered if either is a NaN. */
typedef enum { IR_EQUAL = 1, IR_GREATER = 2, IR_LESS = 4, IR_UNORDERED = 8 } IrFloatRelation;

typedef enum {
#define INTRINSIC(id, ...) IR_##id,
#include "ir/intrinsics.def"
#undef INTRINSIC
    IR_INTRINSIC_COUNT
} IrIntrinsic;

/* What passes need to know of an intrinsic. A lane is *active* if it runs the present instruction. */
typedef enum {
    IR_INTRINSIC_READS = 1,      /* reads memory */
    IR_INTRINSIC_EFFECTS = 2,    /* must run even if its result is unused */
    IR_INTRINSIC_CONVERGENT = 4, /* depends on which lanes are active */
    IR_INTRINSIC_DIVERGENT = 8,  /* differs between lanes whatever its operands are */
    IR_INTRINSIC_UNIFORM = 16,   /* is the same in all lanes whatever its operands are */
    IR_INTRINSIC_WRITES = 32,    /* writes memory; it then has EFFECTS too */
} IrIntrinsicProperty;

unsigned ir_intrinsic_properties(IrIntrinsic intrinsic);
const char *ir_intrinsic_name(IrIntrinsic intrinsic);

/* ---- Values and blocks ---- */

#define IR_POISON_INDEX UINT32_MAX

typedef struct IrAssembly IrAssembly;

struct IrValue {
    uint8_t op;         /* an IrOpcode */
    uint8_t detail;     /* which comparison or atomic operation it is */
    uint16_t intrinsic; /* an IrIntrinsic */
    uint32_t flags;     /* a set of IrFlags */
    uint32_t id; /* of an argument or instruction: unique in the function, and below its `value_count` */
    Location location; /* where it is in the source, for messages */
    uint32_t operand_count;
    uint32_t promise;   /* see ir/promise.h; 0 for none */
    const IrType *type; /* of the result, which is void if there is none */
    IrValue **operands;

    /* An instruction's place in its block's list. All three are NULL for other values. */
    IrBlock *block;
    IrValue *previous;
    IrValue *next;

    String name; /* as written, without % and quotes; may be empty */

    /* The opcode says which of these it has, if any. */
    union {
        Uint128 bits;
        const uint32_t *words;
        String bytes;
        IrGlobal *global;
        IrFunction *callee;
        const IrAssembly *assembly; /* see ir/assembly.h */
        IrBlock **blocks;
        struct {
            uint32_t *items;
            uint32_t count;
        } indices;
        struct {
            const IrType *type; /* of the data in memory */
            uint32_t align;     /* never 0. memcpy, memmove and memset have the lesser of their pointers' */
            uint8_t ordering;   /* an Ordering; see support/memory_model.h */
            uint8_t failure_ordering; /* of a cmpxchg that writes nothing */
            uint8_t scope;            /* the threads for which the ordering holds */
        } memory;
        struct {
            uint8_t dimension; /* an IrImageDimension */
            uint8_t variant;   /* a set of IrImageVariants */
        } image;
    };
};

struct IrBlock {
    uint32_t id; /* its place in the function's `blocks` */
    Location location;
    String name;
    IrValue *first;            /* its phis come before all other instructions */
    IrValue *last;             /* its terminator */
    IrBlockArray predecessors; /* each one once; valid after ir_link_blocks */
    IrBlock *stands_for;       /* during an edit: the block that its successors' phis still name for it */
};

/* A loop over a block's instructions, which declares `value`. */
#define IR_EACH_VALUE(value, block) for (IrValue *value = (block)->first; (value); (value) = (value)->next)

/* ---- Questions ---- */

/* Includes constant expressions and the addresses of globals, none of which has an `id`. */
static inline bool ir_is_constant(const IrValue *value)
{
    return !value->block && value->op != IR_ARGUMENT;
}

/* The pointer through which a load, a store or an atomic goes. */
static inline IrValue *ir_address_of(const IrValue *access)
{
    return access->op == IR_STORE ? access->operands[1] : access->operands[0];
}

/* The successors are `block->last->blocks`. One block may be among them more than once. */
static inline uint32_t ir_successor_count(const IrBlock *block)
{
    const IrValue *terminator = block->last;
    if (terminator->op == IR_BR)
        return terminator->operand_count ? 2 : 1;
    if (terminator->op == IR_SWITCH)
        return terminator->operand_count;
    return 0;
}

/* Whether it must run even if nothing uses its result. */
bool ir_has_effects(const IrValue *value);

/* Whether the call has its callee's types. */
bool ir_call_fits(const IrValue *call);

/* Whether they are one value, or constants that are spelled alike. */
bool ir_same_value(const IrValue *a, const IrValue *b);

/* The kind of error to report on finding this value where a literal is needed. */
DiagnosticKind ir_fault_of_non_literal(const IrValue *value);

/* ---- Making and editing ---- */

/* The bits are cut to the type's width. */
IrValue *ir_constant(Arena *arena, const IrType *type, Uint128 bits);
IrValue *ir_poison(Arena *arena, const IrType *type);
/* A constant of any other kind, with room for its operands. */
IrValue *ir_new_value(Arena *arena, IrOpcode op, const IrType *type, uint32_t operand_count);

/* An instruction with a fresh id, in no block yet. `operands` is copied; NULL leaves them unset.
 * A phi, br or switch gets room for its `blocks`. */
IrValue *ir_new_instruction(IrFunction *function, IrOpcode op, const IrType *type, Location location,
                            uint32_t operand_count, IrValue *const *operands);
/* Puts the value before `before`, or at the block's end if that is NULL. Returns the value. */
IrValue *ir_insert(IrBlock *block, IrValue *before, IrValue *value);
/* The value keeps its `block` and `next`, so a loop may remove the value that it stands on. */
void ir_remove(IrValue *value);

/* An empty block, after the function's other blocks. */
IrBlock *ir_new_block(IrFunction *function, String name, Location location);
/* Ends a block with a branch. `condition` and `if_false` are NULL for a plain jump. */
IrValue *ir_append_branch(IrFunction *function, IrBlock *block, IrValue *condition, IrBlock *if_true,
                          IrBlock *if_false, Location location);
/* Moves `value` and what follows it to a new block, which is returned, and updates the successors' phis.
 * The old block is left without a terminator. */
IrBlock *ir_split_before(IrFunction *function, IrValue *value);
/* Numbers the blocks and recomputes their predecessors. A pass that changes the branches must call it. */
void ir_link_blocks(IrFunction *function);
