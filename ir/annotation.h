/* Annotations: the attributes, linkages, metadata and flags with which IR says things outside its
 * instructions. ir/annotations.def has a row for each. The parser finds rows by name, and the printer by the
 * field that they set. */
#pragma once

#include "ir/ir.h"

/* Where a name can be written. */
typedef enum {
    IR_PLACE_LINKAGE,
    IR_PLACE_PREEMPTION,
    IR_PLACE_VISIBILITY,
    IR_PLACE_STORAGE,
    IR_PLACE_ADDRESS,
    IR_PLACE_KIND,
    IR_PLACE_SUFFIX,
    IR_PLACE_VARIABLE_SUFFIX,
    IR_PLACE_VALUE, /* a keyword on a parameter or a result */
    IR_PLACE_PARAMETER,
    IR_PLACE_PARAMETER_STRING,
    IR_PLACE_FUNCTION,
    IR_PLACE_STRING,
    IR_PLACE_ATTACHMENT,
    IR_PLACE_NAMED,
    IR_PLACE_FLAG,
    IR_PLACE_RESERVED,
    IR_PLACE_CALL,
    IR_PLACE_SCOPE,
    IR_PLACE_COUNT,
} IrPlace;

/* What follows the name. */
typedef enum {
    IR_SYNTAX_NONE,
    IR_SYNTAX_ANY,

    /* After a keyword */
    IR_SYNTAX_STRING,          /* section "name" */
    IR_SYNTAX_ALIGNMENT,       /* align 8, align(8), or align=8 in an attribute group */
    IR_SYNTAX_STACK_ALIGNMENT, /* alignstack(8), or alignstack=8 in an attribute group */
    IR_SYNTAX_COMDAT,          /* comdat, comdat($name) */
    IR_SYNTAX_TYPE,            /* byval(i32) */
    IR_SYNTAX_RANGE,           /* range(i32 0, 64) */
    IR_SYNTAX_LIST,            /* memory(argmem: read), allocsize(0, 1) */
    IR_SYNTAX_OPTIONAL_LIST,

    /* The value of a string attribute or a module flag */
    IR_SYNTAX_BOOLEAN,
    IR_SYNTAX_ZERO, /* one number, of which only 0 is harmless */
    IR_SYNTAX_ONE,
    IR_SYNTAX_ONE_OR_TWO,
    IR_SYNTAX_TWO,
    IR_SYNTAX_THREE,
    IR_SYNTAX_DENORMALS,

    IR_SYNTAX_NODE, /* a metadata node */
    IR_SYNTAX_COUNT,
} IrSyntax;

/* What becomes of an annotation. For those that are obeyed, it is the field of the IR that they set. */
typedef enum {
    IR_REFUSED,
    IR_DROPPED,

    /* Symbols */
    IR_FIELD_LINKAGE,
    IR_FIELD_DSO_LOCAL,
    IR_FIELD_VISIBILITY,
    IR_FIELD_VARIABLE,
    IR_FIELD_ALIAS,
    IR_FIELD_EXTERNALLY_INITIALIZED,
    IR_FIELD_SECTION,
    IR_FIELD_ALIGNMENT,
    IR_FIELD_ABSOLUTE_ADDRESS,
    IR_FIELD_REGISTER,   /* the name that llvm.read_register is given */
    IR_FIELD_RELOCATION, /* and llvm.amdgcn.reloc.constant */

    /* Parameters and instructions */
    IR_FIELD_PARAMETER_BIT,
    IR_FIELD_DEFINED,
    IR_FIELD_NONNULL,
    IR_FIELD_RANGE,
    IR_FIELD_EXCLUDED_CLASSES,
    IR_FIELD_DEREFERENCEABLE,
    IR_FIELD_INSTRUCTION_FLAG,
    IR_FIELD_EXCLUDED_SPACES,
    IR_FIELD_ACCURACY,
    IR_FIELD_SCOPE,

    /* Functions */
    IR_FIELD_PURE,
    IR_FIELD_ALWAYS_INLINE,
    IR_FIELD_NO_INLINE,
    IR_FIELD_NO_BUILTIN,
    IR_FIELD_CPU,
    IR_FIELD_FEATURES,
    IR_FIELD_DENORMALS,
    IR_FIELD_FLOAT_DENORMALS,
    IR_FIELD_IEEE_MODE,
    IR_FIELD_DX10_CLAMP,
    IR_FIELD_GROUP_SIZE,
    IR_FIELD_WAVES,
    IR_FIELD_VGPR_LIMIT,
    IR_FIELD_AGPRS,
    IR_FIELD_SGPR_LIMIT,
    IR_FIELD_LDS_SIZE,
    IR_FIELD_IMPLICIT_BYTES,
    IR_FIELD_PIXEL_INPUTS,
    IR_FIELD_ADDRESS_HIGH_BITS,
    IR_FIELD_COLOR_EXPORT,
    IR_FIELD_DEPTH_EXPORT,
    IR_FIELD_GIT_ADDRESS_HIGH,
    IR_FIELD_UNIFORM_GROUPS,
    IR_FIELD_GROUP_COUNT,
    IR_FIELD_KERNEL_KIND,
    IR_FIELD_DECLINED_INPUT,
    IR_FIELD_REQUIRED_GROUP_SIZE,
    IR_FIELD_GROUP_SIZE_HINT,
    IR_FIELD_VECTOR_TYPE_HINT,
    IR_FIELD_SOURCE_ARGUMENTS,

    /* The module */
    IR_FIELD_MODULE_FLAGS,
    IR_FIELD_OPENCL_VERSION,
    IR_FIELD_PRINTF_FORMATS,
    IR_FIELD_PAL_MESSAGE_PACK,
    IR_FIELD_PAL_REGISTERS,
    IR_FIELD_CODE_OBJECT_VERSION,
    IR_FIELD_OPENMP,
    IR_FIELD_KEPT_SYMBOLS,
    IR_FIELD_CONSTRUCTORS,
    IR_FIELD_DESTRUCTORS,
} IrField;

/* The linkages that differ in meaning. An IrSymbol keeps what follows from them. */
typedef enum {
    IR_LINKAGE_UNSTATED,
    IR_LINKAGE_EXTERNAL,
    IR_LINKAGE_INTERNAL,
    IR_LINKAGE_WEAK,
    IR_LINKAGE_WEAK_ODR,
    IR_LINKAGE_LINKONCE,
    IR_LINKAGE_LINKONCE_ODR,
    IR_LINKAGE_EXTERN_WEAK,
    IR_LINKAGE_COPY, /* available_externally */
    IR_LINKAGE_APPENDING,
} IrLinkage;

typedef struct {
    char name[45];
    uint8_t place;       /* IrPlace */
    uint8_t syntax;      /* IrSyntax */
    uint8_t field;       /* IrField */
    uint32_t argument;   /* the value or bit that it sets, if the field is shared with other rows */
    const char *refusal; /* why it is refused */
} IrAnnotation;

/* NULL if that place has no row of that name. */
const IrAnnotation *ir_find_annotation(IrPlace place, String name);
/* The name of the first row that sets the field to that argument. Without one, a text that no parser takes.
 */
const char *ir_annotation_name(IrField field, uint32_t argument);
/* The values that a string of that syntax may have, in words. */
const char *ir_syntax_description(IrSyntax syntax);
