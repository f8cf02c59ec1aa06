/* What a code object says about its functions, kernels and variables, apart from the instructions. */
#pragma once

#include "support/array.h"
#include "support/float_mode.h"
#include "target/convention.h"
#include "target/instruction.h"

typedef enum {
    ARGUMENT_BY_VALUE,
    ARGUMENT_GLOBAL_BUFFER,
    ARGUMENT_DYNAMIC_SHARED_POINTER,
} KernelArgumentKind;

typedef struct {
    String name;
    uint32_t offset, size;
    uint32_t pointee_align; /* of a dynamic shared pointer */
    uint8_t kind;           /* KernelArgumentKind */
    uint8_t space;          /* AddressSpace, of a pointer */
} KernelArgument;

enum { HIDDEN_ARGUMENTS_SIZE = 256 };

/* What a kernel's descriptor and metadata need beyond its Resources. */
typedef struct {
    ARRAY(KernelArgument) arguments;          /* the explicit ones */
    uint32_t arguments_size, arguments_align; /* of the explicit ones */
    bool has_hidden_arguments;                /* they start at the next multiple of 8 */
    uint32_t hidden_size;                     /* 0 for all that the code object version has */
    bool has_dynamic_lds;
    bool spurns_runtime_services; /* it uses no host calls, heap, device queues or multi-grid launch */
    bool uniform_group_size;
    uint32_t inputs; /* a bit for each enabled Input */
    uint32_t max_group_size;
    uint32_t required_group_size[3]; /* 0 if there is none */
    /* Only if it was lifted from an object: its descriptor's RSRC3, RSRC1, RSRC2 and properties, which may
     * hold settings that nothing here expresses. */
    uint32_t settings[4];
} Kernel;

typedef struct {
    uint32_t sgpr_count, vgpr_count; /* one more than the highest numbered register */
    uint32_t stack_size;             /* bytes a lane */
    bool uses_vcc;
    bool unbounded_stack; /* it recurses, or calls something outside the module */
} Resources;

typedef struct {
    uint64_t offset;
    uint32_t symbol;
    uint8_t kind; /* RelocationKind */
    int64_t addend;
} Relocation;

typedef enum { SYMBOL_FUNCTION, SYMBOL_CONSTANT, SYMBOL_VARIABLE } SymbolKind;

/* A bit of the MODE register, whose usual value depends on the calling convention. */
typedef enum { MODE_BIT_USUAL, MODE_BIT_OFF, MODE_BIT_ON } ModeBit;

typedef struct {
    String name;
    SymbolKind kind;
    Linkage linkage;
    Visibility visibility;
    bool defined;

    /* Functions */
    CallingConvention convention;
    FloatMode float_mode;
    ModeBit ieee_mode, dx10_clamp;
    IndexArray callees;  /* symbols */
    Resources resources; /* its own after allocation, and with its callees' once the module is finished */
    uint32_t lds_size;   /* entry points */
    uint32_t pixel_inputs_enabled, pixel_inputs_allocated; /* SPI_PS_INPUT_ENA and SPI_PS_INPUT_ADDR */
    Kernel *kernel;                                        /* NULL unless it is a kernel */

    String assembly; /* its instructions, once they are printed */

    /* Constants, variables, and functions once they are encoded */
    uint64_t size;
    uint32_t align;
    const uint8_t *bytes; /* NULL if all are zero */
    ARRAY(Relocation) relocations;
} Symbol;

typedef ARRAY(Symbol) SymbolArray;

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
