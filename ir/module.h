/* Modules, and the functions and variables in them. ir/ir.h includes this, and describes a function's body.
 * Most fields keep what an attribute or metadata said, for the one pass that obeys it. A first reader needs
 * only the first group of fields in IrFunction, and IrModule's two lists. */
#pragma once

#include "ir/promise.h"
#include "ir/properties.h"
#include "ir/type.h"
#include "support/float_mode.h"
#include "support/linkage.h"

typedef struct IrValue IrValue;
typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;
typedef struct IrGlobal IrGlobal;
typedef struct IrUnreadBody IrUnreadBody;

typedef ARRAY(IrValue *) IrValueArray;
typedef ARRAY(IrBlock *) IrBlockArray;

/* The attributes of a parameter or a result. */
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
    IrValue *aliasee;    /* of an alias, which is otherwise a declaration: the address that it stands for */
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
    uint32_t value_count; /* the next `id` for an instruction */

    bool has_expanded_intrinsics; /* it calls one that is rewritten as plain IR */
    /* See ir/calls.h. */
    IrValue *address; /* its IR_FUNCTION value; NULL unless its address is taken */
    bool is_indirect;
    bool is_variadic;
    uint32_t fixed_count;

    /* What the front end has seen in its body, so that no pass has to search for it. */
    bool handles_variable_arguments;
    bool has_dynamic_stack;
    bool reads_return_address;

    bool always_inline;
    bool no_inline;
    bool is_no_builtin;  /* its name has no meaning; see ir/library.h */
    bool is_pure;        /* it is said to write no memory; with promises, one call that says so is enough */
    bool is_kept;        /* listed in llvm.used */
    bool switches_lanes; /* it has an intrinsic that switches lanes on or off; lowering finds that out */
    uint32_t align;      /* of its code; 0 if not given */
    String target_cpu;
    String target_features;

    /* The mode that it expects. */
    FloatMode float_mode;
    IrSetting ieee_mode;  /* "amdgpu-ieee" */
    IrSetting dx10_clamp; /* "amdgpu-dx10-clamp" */

    /* How it is launched. A number is 0 if not given, unless its comment says otherwise. */
    bool uniform_group_size;            /* "uniform-work-group-size" */
    uint32_t min_group_size;            /* "amdgpu-flat-work-group-size" */
    uint32_t max_group_size;            /* the same; 1024 if not given */
    uint32_t required_group_size[3];    /* !reqd_work_group_size */
    uint32_t max_group_count[3];        /* "amdgpu-max-num-workgroups" */
    uint32_t pixel_inputs;              /* "InitialPSInputAddr" */
    uint32_t declined_inputs;           /* IrDeclinedInputs */
    IrOptional implicit_argument_bytes; /* "amdgpu-implicitarg-num-bytes" */

    /* What a driver says of a shader. */
    IrOptional color_export;     /* "amdgpu-color-export"; a pixel shader has one unless this is 0 */
    IrOptional depth_export;     /* "amdgpu-depth-export" */
    IrOptional git_address_high; /* "amdgpu-git-ptr-high" */

    /* What it may use. A number is 0 if not given. */
    uint32_t min_waves;    /* "amdgpu-waves-per-eu" */
    uint32_t max_waves;    /* its second number */
    uint32_t vgpr_limit;   /* "amdgpu-num-vgpr", as written */
    uint32_t min_agprs;    /* "amdgpu-agpr-alloc" */
    IrOptional max_agprs;  /* its second number */
    uint32_t sgpr_limit;   /* "amdgpu-num-sgpr", as written */
    uint32_t reserved_lds; /* "amdgpu-lds-size": bytes from address 0 that are already laid out */
    IrOptional max_lds;    /* its second number */

    uint32_t address_high_bits; /* "amdgpu-32bit-address-high-bits" */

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

/* A function that runs when the code is loaded, or unloaded. */
typedef struct {
    IrValue *function;
    uint32_t priority;
    uint32_t place; /* in the list as it was written */
} IrConstructor;

typedef ARRAY(IrConstructor) IrConstructorArray;
enum { IR_USUAL_PRIORITY = 65535 };

typedef struct IrTypeTable IrTypeTable;

struct IrModule {
    ARRAY(IrFunction *) functions; /* without intrinsics */
    ARRAY(IrGlobal *) globals;     /* the variables, without llvm.used and its like */

    IrFunction *any_callee;          /* NULL unless there are indirect calls; see ir/calls.h */
    IrConstructorArray constructors; /* by priority, which is the order in which they run */
    IrConstructorArray destructors;  /* by priority too, and they run from last to first */

    Context *context; /* of the thread that may add types */
    IrTypeTable *types;
    const IrType *void_type, *i1, *i8, *i16, *i32, *i64;
    bool has_fat_pointers;  /* some type is one; see ir/fat_pointer.h */
    bool has_wide_integers; /* a type of more than 128 bits has been made */

    bool has_library_controls; /* these two are for ir/library.h */
    bool is_openmp;

    String triple; /* as written; empty if there is none */
    Location triple_location;
    uint32_t code_object_version; /* from the module flag, as 4, 5 or 6; 0 if not given */
    Location code_object_version_location;
    ARRAY(String) printf_formats; /* !llvm.printf.fmts */
    bool has_printf_formats;      /* even an empty list asks for the buffer */
    uint32_t opencl_version[2];   /* !opencl.ocl.version: major and minor; 0 if not given */
    IrPalMetadata pal;
    ARRAY(const IrPromise *) promises;
};

/* An empty module in the context's module arena. */
IrModule *ir_new_module(Context *c);

static inline bool ir_is_defined(const IrFunction *function)
{
    return function->blocks.count || function->unread;
}
