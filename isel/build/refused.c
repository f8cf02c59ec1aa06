/* The rows of ir/intrinsics/refused.def. */
#include "isel/build/wave_intrinsics.h"

DagNode **refuse_global_wave_sync(Builder *b, const IrValue *call)
{
    diag_fail(b->dag->context, DIAG_UNSUPPORTED, call->location,
              "global wave sync (llvm.%s); use a barrier of atomics in memory",
              ir_intrinsic_name(call->intrinsic));
}

DagNode **refuse_unselected(Builder *b, const IrValue *call)
{
    diag_fail(b->dag->context, DIAG_UNSUPPORTED, call->location, "the intrinsic 'llvm.%s'",
              ir_intrinsic_name(call->intrinsic));
}
