/* Maps IR types to libffi's. */
#include "runtime/host/foreign.h"

static ffi_type *foreign_type(const IrParameter *parameter)
{
    const IrType *type = parameter->type;
    bool is_signed = !(parameter->attributes & IR_ZEROEXT);
    switch (type->kind) {
    case IR_TYPE_VOID: return &ffi_type_void;
    case IR_TYPE_FLOAT: return &ffi_type_float;
    case IR_TYPE_DOUBLE: return &ffi_type_double;
    case IR_TYPE_POINTER: return type->bits == 64 && !parameter->pointee ? &ffi_type_pointer : NULL;
    case IR_TYPE_INTEGER: break;
    default: return NULL;
    }
    switch (type->bits) {
    case 1: return &ffi_type_uint8;
    case 8: return is_signed ? &ffi_type_sint8 : &ffi_type_uint8;
    case 16: return is_signed ? &ffi_type_sint16 : &ffi_type_uint16;
    case 32: return &ffi_type_sint32;
    case 64: return &ffi_type_sint64;
    default: return NULL;
    }
}

const char *foreign_signature(Arena *arena, const IrFunction *function, ffi_cif *signature)
{
    uint32_t count = function->parameters.count;
    ffi_type **types = ARENA_ARRAY(arena, ffi_type *, count + 1); /* the result's comes last */
    Text refusal = {.arena = arena};
    for (uint32_t i = 0; i <= count; i++) {
        const IrParameter *parameter = i < count ? &function->parameters.items[i] : &function->result;
        if ((types[i] = foreign_type(parameter)))
            continue;
        text_format(&refusal, "@%.*s cannot be called from C or call it: it %s ",
                    STRING_ARGUMENTS(function->symbol.name), i < count ? "takes" : "returns");
        ir_print_type(&refusal, parameter->pointee ? parameter->pointee : parameter->type);
        return text_terminated(&refusal);
    }
    return ffi_prep_cif(signature, FFI_DEFAULT_ABI, count, types[count], types) == FFI_OK
               ? NULL
               : "libffi refuses the signature";
}
