/* Pixel shaders that take derivatives. Their helper lanes run too, but store nothing that others can see. So
 * what a helper reads back from such memory is not what it wrote, and must not steer it. */
#include "fuzz/generator/generator.h"

unsigned helper_traits(const Generator *g)
{
    return has(g, WITH_DERIVATIVES) ? LOOSE : 0;
}

/* It differs between quads and not within one, so derivatives are defined on both sides of the branch. */
IrValue *quad_condition(Generator *g)
{
    IrValue *quad = BUILD(g, "(lshr x #2)", g->body->item);
    return BUILD(g, "(either (icmp/eq (and x (either #1 #2 #3)) #0) (icmp/ult x #<8))", quad);
}

/* A callee that has helpers must not store, since nothing would tell it which lanes they are. */
bool may_take_derivatives(const Generator *g)
{
    const Body *body = g->body;
    if (g->convention != CONVENTION_PIXEL_SHADER)
        return true;
    bool is_shader = body->function->convention == CONVENTION_PIXEL_SHADER;
    return has(g, WITH_DERIVATIVES) && body->may_converge && (is_shader || !body->output);
}

/* Between two samples, the code must switch the helpers off and on again. */
void add_sample_and_store(Generator *g)
{
    if (!has(g, WITH_IMAGES) || !may_take_derivatives(g))
        return;
    add_sample_with_derivatives(g);
    IrValue *value = pick(g, g->module->i32);
    emit_store(g, value, take_output(g, 4, 4), 4);
}
