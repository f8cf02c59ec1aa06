/* What a code object says about its functions, kernels and variables, apart from the instructions. */
#pragma once

#include "support/array.h"
#include "support/bits.h"
#include "support/float_mode.h"
#include "target/convention.h"
#include "target/instruction.h"

typedef enum {
    ARGUMENT_BY_VALUE,
    ARGUMENT_GLOBAL_BUFFER,
    ARGUMENT_DYNAMIC_SHARED_POINTER,
    ARGUMENT_IMAGE,
    ARGUMENT_SAMPLER,
    ARGUMENT_PIPE,
    ARGUMENT_QUEUE,
} KernelArgumentKind;

typedef enum {
    ARGUMENT_ACCESS_UNSTATED,
    ARGUMENT_READ_ONLY,
    ARGUMENT_WRITE_ONLY,
    ARGUMENT_READ_WRITE
} ArgumentAccess;

typedef struct {
    String name;
    uint32_t offset;
    uint32_t size;
    uint32_t pointee_align; /* of a pointer to LDS */
    uint8_t kind;           /* KernelArgumentKind */
    uint8_t space;          /* AddressSpace, of a pointer */
    uint8_t actual_access;  /* ArgumentAccess: what the kernel does through it */

    /* As the source language declared it. */
    String type_name;
    uint8_t access; /* ArgumentAccess */
    bool is_const;
    bool is_restrict;
    bool is_volatile;
    bool is_pipe;
} KernelArgument;

/* What a runtime sets up for each kernel that lists its hidden argument. That takes time and memory, and some
 * machines have no host calls, so a kernel may decline them. */
typedef enum {
    SERVICE_HOST_CALLS = 1 << 0,
    SERVICE_MULTI_GRID = 1 << 1,
    SERVICE_HEAP = 1 << 2,
    SERVICE_DEFAULT_QUEUE = 1 << 3,
    SERVICE_COMPLETION_ACTION = 1 << 4,
    SERVICE_QUEUE_POINTER = 1 << 5,
    ALL_SERVICES = (1 << 6) - 1,
} RuntimeService;

/* The runtime itself starts the last two, when it loads and unloads the object. */
typedef enum { KERNEL_NORMAL, KERNEL_INIT, KERNEL_FINI } KernelKind;

enum { HIDDEN_ARGUMENTS_SIZE = 256 };

/* What a kernel's descriptor and metadata need beyond its Resources. A number is 0 if it is not given. */
typedef struct {
    ARRAY(KernelArgument) arguments; /* the explicit ones */
    uint32_t arguments_size;         /* of the explicit ones */
    uint32_t arguments_align;
    uint32_t inputs;          /* a bit for each enabled Input */
    uint32_t preloaded_words; /* of the arguments, which arrive in SGPRs */

    bool has_hidden_arguments;
    uint32_t hidden_size; /* 0 for all that the system has */
    bool has_dynamic_lds;
    bool has_printf_buffer;
    uint8_t declined_services; /* RuntimeServices */

    KernelKind kind;
    bool uniform_group_size;
    uint32_t max_group_size;
    uint32_t required_group_size[3];
    uint32_t group_size_hint[3];
    uint32_t max_group_count[3];
    uint32_t opencl_version[2];
    String vector_type_hint;

    /* Only if it was lifted from an object: its descriptor's RSRC3, RSRC1, RSRC2 and properties, which may
     * hold settings that nothing here expresses. */
    uint32_t settings[4];
} Kernel;

static inline KernelInputs kernel_inputs(const Kernel *kernel)
{
    return (KernelInputs){kernel->inputs, kernel->preloaded_words};
}

static inline bool kernel_is_lifted(const Kernel *kernel)
{
    return kernel->settings[1] || kernel->settings[2];
}

typedef struct {
    uint32_t sgpr_count; /* one more than the highest numbered register */
    uint32_t vgpr_count; /* likewise */
    uint32_t accumulator_count;
    uint32_t stack_size; /* bytes a lane */
    bool uses_vcc;
    bool
        unbounded_stack; /* it recurses, has a dynamic stack, or calls code that the module does not settle */
    bool calls_unknown_code;
} Resources;

/* Makes a caller need all that its callee does, but for the size of the stack. */
static inline void resources_cover_registers(Resources *caller, const Resources *callee)
{
    caller->sgpr_count = MAX(caller->sgpr_count, callee->sgpr_count);
    caller->vgpr_count = MAX(caller->vgpr_count, callee->vgpr_count);
    caller->accumulator_count = MAX(caller->accumulator_count, callee->accumulator_count);
    caller->uses_vcc |= callee->uses_vcc;
    caller->unbounded_stack |= callee->unbounded_stack;
    caller->calls_unknown_code |= callee->calls_unknown_code;
}

typedef struct {
    uint64_t offset;
    uint32_t symbol;
    uint8_t kind; /* RelocationKind */
    int64_t addend;
} Relocation;

typedef enum {
    SYMBOL_FUNCTION,
    SYMBOL_CONSTANT,
    SYMBOL_VARIABLE,
    SYMBOL_LDS, /* never `defined`: the loader makes room for its `size` and `align` */
} SymbolKind;

/* A bit of the MODE register, whose usual value depends on the calling convention. */
typedef enum { MODE_BIT_USUAL, MODE_BIT_OFF, MODE_BIT_ON } ModeBit;

typedef struct {
    String name;
    SymbolKind kind;
    Linkage linkage;
    Visibility visibility;
    bool defined;
    String section;    /* empty for the usual one */
    Location location; /* for messages */

    /* An alias is not `defined`, since it has no contents. It names a place in a symbol that is. */
    bool is_alias;
    uint32_t aliasee;
    int64_t aliasee_offset;

    /* Functions */
    CallingConvention convention;
    bool is_replaceable; /* the linker may choose a definition that does something else */
    /* The module's calls reach this very code, though others' may reach another definition of the weak name.
     */
    bool is_bound_locally;
    bool has_dynamic_stack;
    FloatMode float_mode;   /* at its start */
    bool changes_mode;      /* the source may change the float mode while it runs */
    bool changes_denormals; /* and that includes how denormals are treated */
    ModeBit ieee_mode;
    ModeBit dx10_clamp;
    IndexArray callees;  /* symbols */
    Resources resources; /* its own after allocation, and with its callees' once the module is finished */
    uint32_t lds_size;   /* entry points, and the functions that a PAL driver calls */
    uint32_t max_waves;  /* entry points: the most that should share a SIMD; 0 for any number */
    uint32_t pixel_inputs_enabled;   /* SPI_PS_INPUT_ENA */
    uint32_t pixel_inputs_allocated; /* SPI_PS_INPUT_ADDR */
    bool has_git_address_high;       /* if not, PAL's global information table shares the code's high half */
    uint32_t git_address_high;
    uint32_t lifted_rsrc2; /* of a shader from an object, whose inputs nothing else here expresses */
    Kernel *kernel;        /* NULL unless it is a kernel */

    String assembly; /* its instructions, once they are printed */

    /* Constants, variables, and functions once they are encoded */
    uint64_t size;
    uint32_t align;
    const uint8_t *bytes; /* NULL if all are zero */
    ARRAY(Relocation) relocations;
} Symbol;

typedef ARRAY(Symbol) SymbolArray;

static inline bool symbol_is_reached_locally(const Symbol *symbol, RelocationKind kind)
{
    return symbol->is_bound_locally && symbol->defined && symbol->kind == SYMBOL_FUNCTION &&
           (kind == RELOCATION_REL32_LO || kind == RELOCATION_REL32_HI);
}

/* What a front end tells the runtime about the whole module. It passes through to the metadata. */
typedef struct {
    ARRAY(String) printf_formats;
    String pal_metadata; /* MessagePack */
} FrontEndNotes;

/* Whether the function runs with signalling NaNs treated as IEEE 754 says. */
static inline bool symbol_ieee_mode(const Symbol *function)
{
    if (function->ieee_mode == MODE_BIT_USUAL)
        return !convention_is_shader(function->convention);
    return function->ieee_mode == MODE_BIT_ON;
}

/* Whether the clamp modifier turns a NaN into 0. */
static inline bool symbol_dx10_clamp(const Symbol *function)
{
    return function->dx10_clamp != MODE_BIT_OFF;
}
