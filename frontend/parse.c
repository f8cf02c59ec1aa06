/* The front end's entry points, which hand the input to the reader of its format. */
#include "frontend/parse.h"

#include "frontend/reader.h"

static IrModule *read_module(Context *c, String source, ReadMode mode)
{
    return text_reader.read_module(c, source, mode);
}

IrModule *frontend_parse(Context *c, String source)
{
    return read_module(c, source, READ_WHOLE);
}

IrModule *frontend_parse_lazily(Context *c, String source)
{
    return read_module(c, source, READ_LAZILY);
}

IrModule *frontend_parse_with_promises(Context *c, String source)
{
    return read_module(c, source, READ_WITH_PROMISES);
}

void frontend_read_body(Context *c, IrFunction *function)
{
    function->module->context = c;
    function->arena = &c->function;
    function->unread->reader->read_body(c, function);
}
