/* The intrinsics that ask which segment a pointer is in, and those that keep a counter in LDS. */
#include "fuzz/generator/wave.h"

void add_segment_use(Generator *g)
{
    IrValue *window = find_window(g, NULL, READ_ONLY);
    if (!window)
        return;
    AddressSpace space = window->type->space;
    if (space == SPACE_LDS && g->body->may_converge && chance(g, 60)) {
        offer(g, BUILD(g, "(amdgcn.ds.append|amdgcn.ds.consume/loose:i32 x i1#0)", window));
        return;
    }
    if (space == SPACE_LDS || space == SPACE_PRIVATE || space == SPACE_GLOBAL)
        window = BUILD(g, "(addrspacecast:p0 x)", window);
    if (window->type->space == SPACE_FLAT)
        offer(g, BUILD(g, "(amdgcn.is.shared|amdgcn.is.private:i1 x)", window));
}
