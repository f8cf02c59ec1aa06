/* Which of a kernel's inputs each intrinsic reads. The module's plan must know that before any function is
 * selected, so this much of the last column of ir/intrinsics.def is read here. */
#include "lower/lower.h"
#include "target/convention.h"

#define INPUT(name) 1 << INPUT_##name
#define FROM_INPUT(name, function) INPUT(name)

/* The other lowerings read none. */
#define NODE(...) 0
#define ELEMENTWISE(...) 0
#define PACKED(...) 0
#define REDUCTION(...) 0
#define INSTRUCTION(...) 0
#define MATRIX(...) 0
#define BUFFER(...) 0
#define BUFFER_ATOMIC(...) 0
#define CUSTOM(...) 0
#define BY(...) 0

uint32_t lower_intrinsic_inputs(IrIntrinsic intrinsic)
{
    static const struct {
        uint16_t set;
    } inputs[IR_INTRINSIC_COUNT] = {
#define INTRINSIC(id, name, properties, signature, ...) [IR_##id] = {__VA_ARGS__},
#include "ir/intrinsics.def"
#undef INTRINSIC
    };
    return inputs[intrinsic].set;
}
