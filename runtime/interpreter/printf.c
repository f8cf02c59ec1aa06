/* A call of OpenCL's printf that nothing has lowered. It hands its values straight to the host, so the record
 * and the metadata that a compiler makes of them are checked too. */
#include "runtime/interpreter/shadow.h"
#include "runtime/model/host/format.h"

#include <math.h>

/* OpenCL takes nothing but literals, for the format and for %s. */
static String read_literal(Machine *m, const IrValue *operand, const Scalar *value)
{
    Scalar pointer = *value;
    const IrGlobal *global =
        pointer.doubt == DOUBT_ADDRESS ? machine_object(m, pointer.object)->global : NULL;
    if (!ir_is_constant(operand) || !global || !global->is_constant)
        machine_stop(m, ENDING_UNDEFINED, "printf is given a string that is no literal");
    Text text = {.arena = m->arena};
    for (;; pointer.bits++) {
        char character = (char)shadow_peek(m, place_of(m, &pointer, operand->type->space, 1, 1));
        if (!character)
            return text_view(&text);
        text_char(&text, character);
    }
}

static bool suits(const Conversion *conversion, const IrType *type)
{
    const IrType *element = ir_type_scalar(type);
    if (ir_type_is_aggregate(type) || type->scalar_count != conversion->elements || conversion->letter == 'n')
        return false;
    if (format_is_float(conversion))
        return ir_type_is_float(element) && element->kind != IR_TYPE_BFLOAT;
    if (element->bits < 8 || element->bits > 64 || !bits_is_power_of_two(element->bits))
        return false;
    bool wants_pointer = conversion->letter == 'p' || conversion->letter == 's';
    return element->kind == (wants_pointer ? IR_TYPE_POINTER : IR_TYPE_INTEGER);
}

/* A lone half is widened, as C widens a float, and that may flush a denormal. */
static const Scalar *as_widened(Machine *m, const IrType *type, const Scalar *elements)
{
    if (ir_type_scalar(type)->kind != IR_TYPE_HALF || type->scalar_count > 1 ||
        m->frame->float_mode.other.operands == DENORMALS_KEPT)
        return elements;
    double size = fabs(float_value(IR_TYPE_HALF, elements->bits));
    if (size == 0 || !(size < float_formats[IR_TYPE_HALF].smallest_normal))
        return elements;
    Scalar *open = ARENA_NEW(m->arena, Scalar);
    *open = scalar_unknown(elements->bits, elements->doubt);
    return open;
}

void rule_printf(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrValue *call = step->value;
    String format = read_literal(m, call->operands[0], in[0]), rest = format;
    PrintfArgument *arguments = ARENA_ARRAY(m->arena, PrintfArgument, call->operand_count);
    Text unused = {.arena = m->arena};
    Conversion conversion;
    uint32_t count = 0;
    for (; format_next(&rest, &unused, &conversion); count++) {
        const IrValue *operand = count + 1 < call->operand_count ? call->operands[count + 1] : NULL;
        if (!operand || !suits(&conversion, operand->type))
            machine_stop(m, ENDING_UNDEFINED, "printf has no value of the right type for its %%%c",
                         conversion.letter);
        arguments[count] = (PrintfArgument){as_widened(m, operand->type, in[count + 1]),
                                            ir_type_scalar(operand->type)->bits};
        if (conversion.letter == 's')
            arguments[count].string = read_literal(m, operand, in[count + 1]);
    }
    printf_call(m->host, launch_item(&m->trial->launch, m->group_id, machine_item(m)), format, arguments,
                count);
    *out = scalar_exact(0);
}
