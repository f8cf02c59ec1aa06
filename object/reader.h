/* Reads a code object, relocatable or linked, from any compiler.
 * Nothing in the file is trusted: every index and range in the result has been checked. */
#pragma once

#include "object/kernel_header.h"

enum { NO_SECTION = UINT32_MAX };

/* The most bytes that an object's sections may span in memory. */
#define MAX_IMAGE_SIZE (UINT64_C(1) << 32)

typedef struct {
    String name;
    /* In the image; only for a loaded section. A relocatable object's are laid out in order from 0. */
    uint64_t address;
    uint64_t size;
    uint64_t align;
    const uint8_t *bytes; /* NULL if all are zero; not aligned */
    bool loaded;
    bool writable;
    bool executable;
    bool holds_program; /* code or data, rather than a note or a table for the loader */
} ObjectSection;

typedef struct {
    String name;      /* a section's symbol has the section's name */
    uint32_t section; /* a loaded one, which holds all of the symbol; otherwise NO_SECTION */
    uint64_t address;
    uint64_t size;
    bool is_function;
    bool is_variable;
    bool is_undefined;
    bool repeats_function; /* another symbol names the same code, so one of the two is an alias */
    uint32_t rank;         /* of a function: how many come before it in Mesa's register list */
    bool has_header;       /* a function that is one of Mesa's kernels */
    /* Outside HSA and PAL, some LDS variables are left for the loader to place. Their `address` is their
     * alignment. */
    bool is_lds;
    Linkage linkage;
    Visibility visibility;
} ObjectSymbol;

/* Of a linked object, only those that are left for the loader. */
typedef struct {
    uint32_t section; /* a loaded one, which holds all of the place */
    uint64_t address; /* of the place */
    uint32_t symbol;  /* 0 for RELOCATION_RELATIVE64 */
    RelocationKind kind;
    int64_t addend; /* also where the file keeps it in the place itself: overwrite the place, never add */
} ObjectRelocation;

typedef struct {
    Target target; /* processor, system and code object version */
    bool linked;
    uint64_t image_size;
    ARRAY(ObjectSection) sections;
    ARRAY(ObjectSymbol) symbols;         /* the first is a nameless placeholder */
    ARRAY(ObjectRelocation) relocations; /* in order of address */
    String metadata;                     /* the MessagePack notes of HSA or PAL, as one; may be empty */
} ObjectFile;

bool object_is_elf(String file);
/* Fails with DIAG_INVALID or DIAG_UNSUPPORTED. The result is in the module arena and points into `file`. */
const ObjectFile *object_read(Context *c, String file);

/* The defined symbol of that name, or NULL. */
const ObjectSymbol *object_find_symbol(const ObjectFile *object, String name);
/* Of a symbol that has a section. NULL if all are zero. */
const uint8_t *object_symbol_bytes(const ObjectFile *object, const ObjectSymbol *symbol);
/* The name of the kernel whose descriptor the symbol is; empty if it is none. */
String object_described_kernel(const ObjectFile *object, const ObjectSymbol *symbol);
/* The descriptor of the kernel of that name (without ".kd"), or NULL. Read it with descriptor_get. */
const uint8_t *object_find_descriptor(const ObjectFile *object, String kernel);

/* For a kernel that starts with Mesa's header: gives the descriptor that says the same. Its code is
 * KERNEL_HEADER_SIZE bytes on. False for any other symbol. */
bool object_read_kernel_header(const ObjectFile *object, const ObjectSymbol *symbol,
                               uint8_t descriptor[DESCRIPTOR_SIZE]);

/* What PAL's metadata or Mesa's register list says about a shader. */
typedef struct {
    CallingConvention convention;
    uint32_t wave_size;    /* 0 if it does not say */
    uint32_t vgpr_count;   /* may be rounded up to the hardware's unit */
    uint32_t scratch_size; /* bytes a lane; may be rounded up too */
    uint32_t pixel_inputs_enabled;
    uint32_t pixel_inputs_allocated;
    uint32_t lds_size; /* rounded up; 0 where only the driver knows */
    ModeBit ieee_mode; /* if PAL states it in place of RSRC1 */
    uint32_t rsrc1;    /* 0 if it does not say */
    uint32_t rsrc2;    /* likewise */
} ShaderSettings;

/* False if the object says nothing about that function. */
bool object_find_shader(const ObjectFile *object, const ObjectSymbol *function, ShaderSettings *settings);
/* Returns PAL's map of the functions that a driver may call. They run with the compute stage's `settings`. */
String pal_read_library(const ObjectFile *object, ShaderSettings *settings);
