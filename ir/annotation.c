/* Searching the table of annotations. */
#include "ir/annotation.h"

static const IrAnnotation rows[] = {
#define OBEYED(place, name, syntax, field, argument, effect)                                                 \
    {name, IR_PLACE_##place, IR_SYNTAX_##syntax, IR_FIELD_##field, argument},
#define DROPPED(place, name, syntax, reason) {name, IR_PLACE_##place, IR_SYNTAX_##syntax, IR_DROPPED},
#define REFUSED(place, name, reason) {name, IR_PLACE_##place, IR_SYNTAX_ANY, IR_REFUSED, 0, reason},
#include "ir/annotations.def"
#undef OBEYED
#undef DROPPED
#undef REFUSED
};

/* A byte for each row, made of its place and its name's length, so that memchr finds the few to compare. */
#define KEY(place, length) ((uint8_t)((size_t)(length)*IR_PLACE_COUNT + (place)))

static const uint8_t keys[] = {
#define OBEYED(place, name, ...) KEY(IR_PLACE_##place, sizeof(name) - 1),
#define DROPPED OBEYED
#define REFUSED OBEYED
#include "ir/annotations.def"
};

const IrAnnotation *ir_find_annotation(IrPlace place, String name)
{
    if (name.length >= sizeof rows[0].name)
        return NULL;
    const uint8_t *end = keys + COUNT_OF(keys);
    for (const uint8_t *key = keys; (key = memchr(key, KEY(place, name.length), (size_t)(end - key)));
         key++) {
        const IrAnnotation *row = &rows[key - keys];
        if (row->place == place && string_equal(name, (String){row->name, name.length}))
            return row;
    }
    return NULL;
}

const char *ir_annotation_name(IrField field, uint32_t argument)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].field == field && rows[i].argument == argument)
            return rows[i].name;
    return "<no row>";
}

const char *ir_syntax_description(IrSyntax syntax)
{
    static const char descriptions[IR_SYNTAX_COUNT][80] = {
        [IR_SYNTAX_NONE] = "no value",
        [IR_SYNTAX_BOOLEAN] = "true or false",
        [IR_SYNTAX_ZERO] = "only 0",
        [IR_SYNTAX_ONE] = "a number",
        [IR_SYNTAX_ONE_OR_TWO] = "one or two numbers",
        [IR_SYNTAX_TWO] = "two numbers",
        [IR_SYNTAX_THREE] = "three numbers",
        [IR_SYNTAX_DENORMALS] = "ieee, preserve-sign or dynamic, and positive-zero for results alone",
    };
    return descriptions[syntax];
}
