/* The IR: modules, functions, blocks and values.
 * Constants, arguments and instructions are all IrValues. A constant expression has an instruction's opcode
 * and no block. There are no use lists: a pass that needs them builds them, indexed by `id`. */
#pragma once

#include "ir/properties.h"
#include "ir/type.h"
#include "support/array.h"
#include "support/bits.h"
#include "support/float_mode.h"
#include "support/linkage.h"

typedef struct IrValue IrValue;
typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;
typedef struct IrGlobal IrGlobal;
typedef struct IrModule IrModule;
typedef struct IrUnreadBody IrUnreadBody;

/* Operands are in the order of LLVM's text unless a comment says otherwise. */
typedef enum {
    IR_CONSTANT, /* an integer, a float or a null pointer, in `bits`, zero-extended */
    IR_ZERO,     /* zeroinitializer of a vector or aggregate */
    IR_UNDEF,
    IR_POISON,
    IR_AGGREGATE, /* a constant vector, array or struct: one operand a member */
    IR_BYTES,     /* c"...", in `bytes` */
    IR_GLOBAL,    /* the address of `global` */
    IR_ARGUMENT,  /* parameter number `id` */

    IR_ADD,
    IR_SUB,
    IR_MUL,
    IR_UDIV,
    IR_SDIV,
    IR_UREM,
    IR_SREM,
    IR_SHL,
    IR_LSHR,
    IR_ASHR,
    IR_AND,
    IR_OR,
    IR_XOR,
    IR_FADD,
    IR_FSUB,
    IR_FMUL,
    IR_FDIV,
    IR_FREM,
    IR_FNEG,
    IR_TRUNC,
    IR_ZEXT,
    IR_SEXT,
    IR_FPTRUNC,
    IR_FPEXT,
    IR_FPTOUI,
    IR_FPTOSI,
    IR_UITOFP,
    IR_SITOFP,
    IR_PTRTOINT,
    IR_INTTOPTR,
    IR_BITCAST,
    IR_ADDRSPACECAST,
    IR_ICMP, /* `detail` is an IrIntegerPredicate */
    IR_FCMP, /* `detail` is a set of IrFloatRelations */
    IR_SELECT,
    IR_FREEZE,
    IR_EXTRACTELEMENT,
    IR_INSERTELEMENT,
    IR_SHUFFLEVECTOR, /* two operands, and `indices` with IR_POISON_INDEX for a poison element */
    IR_EXTRACTVALUE,  /* with `indices` */
    IR_INSERTVALUE,   /* with `indices` */
    IR_GETELEMENTPTR, /* over `memory.type` */
    IR_ALLOCA,        /* no operands: a constant count is folded into `memory.type` */
    IR_LOAD,
    IR_STORE,
    IR_ATOMICRMW, /* `detail` is an IrAtomicOperation */
    IR_CMPXCHG,
    IR_FENCE,
    IR_CALL, /* the arguments of `callee`, which has these types; the one at its symbol's index may not */
    IR_INTRINSIC, /* the arguments of `intrinsic` */
    IR_PHI,       /* operand i comes from `blocks[i]`; one entry for each distinct predecessor */

    IR_BR,     /* to `blocks[0]`; or with a condition, to `blocks[0]` if true and `blocks[1]` if not */
    IR_SWITCH, /* operand 0 is tested and `blocks[0]` is the default; operand i leads to `blocks[i]` */
    IR_RET,
    IR_UNREACHABLE,
    IR_OPCODE_COUNT,
} IrOpcode;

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

/* An fcmp predicate is the set of relations for which it is true: `ule` is UNORDERED | LESS | EQUAL. */
typedef enum { IR_EQUAL = 1, IR_GREATER = 2, IR_LESS = 4, IR_UNORDERED = 8 } IrFloatRelation;

typedef enum {
    IR_ATOMIC_XCHG,
    IR_ATOMIC_ADD,
    IR_ATOMIC_SUB,
    IR_ATOMIC_AND,
    IR_ATOMIC_NAND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_MAX,
    IR_ATOMIC_MIN,
    IR_ATOMIC_UMAX,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_FADD,
    IR_ATOMIC_FSUB,
    IR_ATOMIC_FMAX,
    IR_ATOMIC_FMIN,
    IR_ATOMIC_FMAXIMUM,
    IR_ATOMIC_FMINIMUM,
    IR_ATOMIC_UINC_WRAP,
    IR_ATOMIC_UDEC_WRAP,
    IR_ATOMIC_USUB_COND,
    IR_ATOMIC_USUB_SAT,
    IR_ATOMIC_COUNT,
} IrAtomicOperation;

typedef enum {
    IR_NUW = 1 << 0,
    IR_NSW = 1 << 1, /* on getelementptr: nusw, which inbounds also sets */
    IR_EXACT = 1 << 2,
    IR_DISJOINT = 1 << 3,
    IR_NNEG = 1 << 4,
    IR_SAMESIGN = 1 << 5,
    IR_INBOUNDS = 1 << 6,
    IR_NNAN = 1 << 7,
    IR_NINF = 1 << 8,
    IR_NSZ = 1 << 9,
    IR_ARCP = 1 << 10,
    IR_CONTRACT = 1 << 11,
    IR_AFN = 1 << 12,
    IR_REASSOC = 1 << 13,
    IR_RELAXED = 1 << 14, /* !fpmath allows an error of 2.5 ulp or more */
    IR_VOLATILE = 1 << 15,
    IR_WEAK = 1 << 16,
    IR_NONTEMPORAL = 1 << 17,
    IR_INVARIANT = 1 << 18,        /* !invariant.load */
    IR_NO_CLOBBER = 1 << 19,       /* !amdgpu.noclobber: nothing in this kernel has written there yet */
    IR_NO_FINE_GRAINED = 1 << 20,  /* !amdgpu.no.fine.grained.memory */
    IR_NO_REMOTE = 1 << 21,        /* !amdgpu.no.remote.memory */
    IR_IGNORE_DENORMALS = 1 << 22, /* !amdgpu.ignore.denormal.mode */
    IR_INEXACT = 1 << 23,          /* !fpmath allows some error, however small */
    IR_NOT_PRIVATE = 1 << 24, /* !noalias.addrspace says that this flat access is not to private memory */
} IrFlag;

typedef enum {
#define INTRINSIC(id, ...) IR_##id,
#include "ir/intrinsics.def"
#undef INTRINSIC
    IR_INTRINSIC_COUNT
} IrIntrinsic;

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

/* In the hardware's order. */
typedef enum {
    IR_IMAGE_1D,
    IR_IMAGE_2D,
    IR_IMAGE_3D,
    IR_IMAGE_CUBE,
    IR_IMAGE_1D_ARRAY,
    IR_IMAGE_2D_ARRAY,
    IR_IMAGE_2D_MSAA,
    IR_IMAGE_2D_ARRAY_MSAA,
} IrImageDimension;

typedef enum {
    IR_IMAGE_COMPARE = 1,     /* .c */
    IR_IMAGE_CLAMP = 2,       /* .cl */
    IR_IMAGE_BIAS = 4,        /* .b */
    IR_IMAGE_GRADIENT = 8,    /* .d */
    IR_IMAGE_LEVEL = 16,      /* .l or .mip */
    IR_IMAGE_LEVEL_ZERO = 32, /* .lz */
    IR_IMAGE_OFFSET = 64,     /* .o */
} IrImageVariant;

#define IR_POISON_INDEX UINT32_MAX

struct IrValue {
    uint8_t op; /* IrOpcode */
    uint8_t detail;
    uint16_t intrinsic; /* IrIntrinsic */
    uint32_t flags;     /* IrFlags */
    uint32_t id;        /* arguments and instructions: unique in the function and below its `value_count` */
    Location location;
    uint32_t operand_count;
    uint32_t promise; /* see ir_promise_of; 0 for none */
    const IrType *type;
    IrValue **operands;
    IrBlock *block; /* NULL unless an instruction */
    IrValue *previous, *next;
    String name; /* as written, without % and quotes; may be empty */
    union {
        Uint128 bits;
        String bytes;
        IrGlobal *global;
        IrFunction *callee;
        IrBlock **blocks;
        struct {
            uint32_t *items, count;
        } indices;
        struct {
            const IrType *type;
            uint32_t align; /* never 0. memcpy, memmove and memset have the lesser of their pointers' */
            uint8_t ordering, failure_ordering, scope;
        } memory;
        struct {
            uint8_t dimension, variant;
        } image;
    };
};

typedef ARRAY(IrValue *) IrValueArray;
typedef ARRAY(IrBlock *) IrBlockArray;

struct IrBlock {
    uint32_t id; /* its place in the function's `blocks` */
    Location location;
    String name;
    IrValue *first, *last;     /* phis come first, and the last is the terminator */
    IrBlockArray predecessors; /* distinct; valid after ir_link_blocks */
    IrBlock *stands_for;       /* during an edit: the block that its successors' phis still name for it */
};

typedef enum {
    IR_INREG = 1 << 0,
    IR_ZEROEXT = 1 << 1,
    IR_SIGNEXT = 1 << 2,
    IR_BYVAL = 1 << 3,
    IR_BYREF = 1 << 4,
    IR_SRET = 1 << 5,
    IR_NOALIAS = 1 << 6,
    IR_READONLY = 1 << 7,
    IR_WRITEONLY = 1 << 8,
} IrAttribute;

typedef struct {
    const IrType *type;
    const IrType *pointee;    /* byval, byref and sret */
    uint32_t attributes;      /* IrAttributes */
    uint32_t align;           /* 0 if not given */
    IrValue *value;           /* NULL for a result, and in a declaration */
    const IrPromise *promise; /* NULL for none */
    IrSourceArgument *source; /* NULL if no !kernel_arg_ list describes it */
} IrParameter;

/* What a function and a variable have in common. */
typedef struct {
    String name;
    Location location;
    uint32_t index; /* its place in the module's `functions` or `globals` */
    Linkage linkage;
    Visibility visibility;
    bool dso_local;
    bool is_odr;         /* weak_odr, linkonce_odr: every definition of this weak symbol means the same */
    bool is_discardable; /* linkonce, linkonce_odr: this weak symbol may be left out if nothing uses it */
    String section;      /* empty for the usual one */
} IrSymbol;

/* Whether the linker may choose a definition that does something else. LLVM calls this interposable. */
static inline bool ir_is_replaceable(const IrSymbol *symbol)
{
    return symbol->linkage == LINKAGE_WEAK && !symbol->is_odr;
}

struct IrFunction {
    IrSymbol symbol;
    IrModule *module;
    Arena *arena; /* where its new values and blocks go */
    CallingConvention convention;
    IrParameter result;
    ARRAY(IrParameter) parameters;
    IrBlockArray blocks;  /* the entry first; empty in a declaration */
    IrUnreadBody *unread; /* set instead until the front end has read them; see frontend/parse.h */
    uint32_t value_count;

    bool always_inline, no_inline;
    bool is_pure;   /* it is said to write no memory; with promises, one call that says so is enough */
    bool is_kept;   /* listed in llvm.used */
    uint32_t align; /* of its code; 0 if not given */
    String target_cpu, target_features;

    /* The mode that it expects. */
    FloatMode float_mode;
    IrSetting ieee_mode, dx10_clamp; /* "amdgpu-ieee", "amdgpu-dx10-clamp" */

    /* How it is launched. A number is 0 if not given, unless its comment says otherwise. */
    bool uniform_group_size;            /* "uniform-work-group-size" */
    uint32_t min_group_size;            /* "amdgpu-flat-work-group-size" */
    uint32_t max_group_size;            /* the same; 1024 if not given */
    uint32_t required_group_size[3];    /* !reqd_work_group_size */
    uint32_t max_group_count[3];        /* "amdgpu-max-num-workgroups" */
    uint32_t pixel_inputs;              /* "InitialPSInputAddr" */
    uint32_t declined_inputs;           /* IrDeclinedInputs */
    IrOptional implicit_argument_bytes; /* "amdgpu-implicitarg-num-bytes" */

    /* What it may use. A number is 0 if not given. */
    uint32_t min_waves, max_waves;   /* "amdgpu-waves-per-eu" */
    uint32_t vgpr_limit, sgpr_limit; /* "amdgpu-num-vgpr", "amdgpu-num-sgpr", as written */
    uint32_t reserved_lds;           /* "amdgpu-lds-size": bytes from address 0 that are already laid out */
    IrOptional max_lds;              /* its second number */

    /* What a runtime is told of a kernel. */
    IrKernelKind kernel_kind;
    uint32_t group_size_hint[3];    /* !work_group_size_hint; 0 if not given */
    const IrType *vector_type_hint; /* !vec_type_hint; NULL if not given */
    bool vector_type_hint_is_signed;
};

struct IrGlobal {
    IrSymbol symbol;
    const IrType *type; /* of what it holds */
    AddressSpace space;
    uint32_t align; /* never 0 */
    bool is_constant;
    bool is_externally_initialized; /* the host may write it before a kernel starts, even if it is constant */
    bool is_kept;                   /* listed in llvm.used */
    IrOptional absolute_address;    /* !absolute_symbol, of a variable in LDS */
    IrValue *initializer;           /* NULL in a declaration */
    IrValue *address;               /* its IR_GLOBAL value */
};

typedef struct IrTypeTable IrTypeTable;

struct IrModule {
    Context *context; /* of the thread that may add types */
    String triple;    /* as written; empty if there is none */
    Location triple_location;
    uint32_t code_object_version; /* from the module flag, as 4, 5 or 6; 0 if not given */
    Location code_object_version_location;
    ARRAY(String) printf_formats; /* !llvm.printf.fmts */
    bool has_printf_formats;      /* even an empty list asks for the buffer */
    uint32_t opencl_version[2];   /* !opencl.ocl.version: major and minor; 0 if not given */
    IrPalMetadata pal;
    ARRAY(const IrPromise *) promises;
    ARRAY(IrFunction *) functions; /* without intrinsics */
    ARRAY(IrGlobal *) globals;     /* without llvm.used and its like */
    IrTypeTable *types;
    const IrType *void_type, *i1, *i8, *i16, *i32, *i64;
};

#define IR_EACH_VALUE(value, block) for (IrValue *value = (block)->first; (value); (value) = (value)->next)

/* Includes constant expressions and the addresses of globals, none of which has an `id`. */
static inline bool ir_is_constant(const IrValue *value)
{
    return !value->block && value->op != IR_ARGUMENT;
}

/* LLVM folds a constant expression to a literal where it can. minigcn does not, so it is "unsupported" and
 * not "invalid" to find one where a literal is needed. */
static inline DiagnosticKind ir_fault_of_non_literal(const IrValue *value)
{
    return ir_is_constant(value) && value->op >= IR_ADD ? DIAG_UNSUPPORTED : DIAG_INVALID;
}

static inline uint32_t ir_successor_count(const IrBlock *block)
{
    const IrValue *last = block->last;
    return last->op == IR_BR ? last->operand_count + 1 : last->op == IR_SWITCH ? last->operand_count : 0;
}

static inline bool ir_is_defined(const IrFunction *function)
{
    return function->blocks.count || function->unread;
}

/* What the IR promises of an instruction's result, or NULL. Those of parameters are in IrParameter. */
static inline const IrPromise *ir_promise_of(const IrModule *module, const IrValue *value)
{
    return value->promise ? module->promises.items[value->promise - 1] : NULL;
}

/* Whether it must run even if nothing uses its result. */
bool ir_has_effects(const IrValue *value);

/* Whether the call has its callee's types. */
bool ir_call_fits(const IrValue *call);

/* The same value, or constants that are spelled alike. */
bool ir_same_value(const IrValue *a, const IrValue *b);

/* An empty module in the context's module arena. */
IrModule *ir_new_module(Context *c);

/* ---- Types. Making one changes the module, so per-function passes use only those that exist. ---- */

const IrType *ir_type_integer(IrModule *module, uint32_t bits);
const IrType *ir_type_float(IrModule *module, IrTypeKind kind);
const IrType *ir_type_pointer(IrModule *module, AddressSpace space);
const IrType *ir_type_vector(IrModule *module, const IrType *element, uint32_t count);
const IrType *ir_type_array(IrModule *module, const IrType *element, uint32_t count);
const IrType *ir_type_struct(IrModule *module, const IrType *const *fields, uint32_t count, bool packed);

/* ---- Editing ---- */

IrValue *ir_constant(Arena *arena, const IrType *type, Uint128 bits);
IrValue *ir_poison(Arena *arena, const IrType *type);
/* A constant of any other kind, with room for its operands. */
IrValue *ir_new_value(Arena *arena, IrOpcode op, const IrType *type, uint32_t operand_count);
/* An instruction with a fresh id, in no block yet. `operands` is copied; NULL leaves them unset.
 * A phi, br or switch gets room for its `blocks`. */
IrValue *ir_new_instruction(IrFunction *function, IrOpcode op, const IrType *type, Location location,
                            uint32_t operand_count, IrValue *const *operands);
/* A copy of all of an instruction but its id and operands, which are left unset. */
static inline IrValue *ir_new_like(IrFunction *function, const IrValue *model)
{
    IrValue *value =
        arena_allocate_uncleared(function->arena, sizeof *value + model->operand_count * sizeof(IrValue *));
    *value = *model;
    value->id = function->value_count++;
    value->operands = (IrValue **)(value + 1);
    return value;
}

/* Appended to the function's blocks. */
IrBlock *ir_new_block(IrFunction *function, String name, Location location);
/* Before `before`, or at the block's end if that is NULL. Returns the value. */
IrValue *ir_insert(IrBlock *block, IrValue *before, IrValue *value);
void ir_remove(IrValue *value);
/* Ends a block with a branch; `condition` and `if_false` are NULL for a jump. */
IrValue *ir_append_branch(IrFunction *function, IrBlock *block, IrValue *condition, IrBlock *if_true,
                          IrBlock *if_false, Location location);
/* Moves `value` and what follows it to a new block, which is returned, and updates the successors' phis.
 * The old block is left without a terminator. */
IrBlock *ir_split_before(IrFunction *function, IrValue *value);
/* Numbers the blocks and recomputes their predecessors. */
void ir_link_blocks(IrFunction *function);
