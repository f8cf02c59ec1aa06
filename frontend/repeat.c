/* Repeated instructions. Most differ from an earlier one only in the names and numbers of their operands, so
 * the text around those is remembered with what it meant. Meeting it again costs a comparison for each piece,
 * in place of a token for each word. */
#include "frontend/parser.h"

#include "ir/edit.h"

struct Form {
    IrValue model;
    bool is_named;
    int ending;
    uint32_t hole_count;
    uint32_t operands[MAX_HOLES]; /* that the holes stand for */
    String pieces[MAX_HOLES + 1]; /* the text in front of each hole, and after the last */
};

enum { NO_ENDING };

/* What follows an instruction had a say in where it ended, so a repeat must be followed by the like. */
static int ending_of(const Lexer *lexer)
{
    int kind = lexer->token.kind;
    if (kind == TOKEN_WORD)
        return LEXER_FIND(lexer, ir_opcode_words) >= 0 ? TOKEN_LOCAL : NO_ENDING;
    return kind == TOKEN_LOCAL || kind == ',' || kind == TOKEN_METADATA ? kind : NO_ENDING;
}

Form **parser_form_slot(Parser *p, const char *at)
{
    enum { WORD = sizeof(uint64_t), LONGEST = 64 };
    if (p->lexer.end - at < LONGEST + WORD)
        return &p->forms[0];
    const char *name = memchr(at + WORD, '%', LONGEST - WORD);
    size_t length = name ? (size_t)(name - at) : LONGEST;
    uint64_t key = lexer_hash(lexer_head((String){at, WORD}), 64);
    key = lexer_hash(key + lexer_head((String){at + (length - WORD) / 2, WORD}), 64);
    return &p->forms[lexer_hash(key + lexer_head((String){at + length - WORD, WORD}), FORM_BITS)];
}

IrValue *parse_repeat(Parser *p, const Form *form, const char *at)
{
    Lexer *lexer = &p->lexer;
    Location location = lexer->token.location;
    IrValue *fillings[MAX_HOLES];
    uint32_t count = 0;
    if (form->is_named != (lexer->token.kind == TOKEN_LOCAL) ||
        !lexer_accept_text(lexer, at, form->pieces[0]))
        return NULL;
    bool matches = true;
    for (; matches && count < form->hole_count && parser_at_hole(p); count++) {
        const IrType *type = form->model.operands[form->operands[count]]->type;
        at = lexer->at;
        fillings[count] = lexer->token.kind == TOKEN_LOCAL ? parser_use_value(p, &lexer->token, type)
                                                           : parse_constant(p, type);
        matches = lexer_accept_text(lexer, at, form->pieces[count + 1]);
    }
    if (!matches || count < form->hole_count || ending_of(lexer) != form->ending) {
        lexer_seek(lexer, location);
        return NULL;
    }
    IrValue *value = ir_copy_instruction(p->function, &form->model);
    value->location = location;
    for (uint32_t i = 0; i < count; i++)
        value->operands[form->operands[i]] = fillings[i];
    return value;
}

void parser_remember_form(Parser *p, Form **slot, const char *at, const IrValue *value)
{
    /* These depend on more than their operands' types, or have to be listed for later. */
    if (value->op == IR_ALLOCA || value->op == IR_CALL || value->op >= IR_PHI || p->hole_count > MAX_HOLES)
        return;
    Form form = {*value, p->lexer.start[value->location - 1] == '%', ending_of(&p->lexer), p->hole_count};
    for (uint32_t i = 0; i <= p->hole_count; i++) {
        form.pieces[i] =
            lexer_text_between(at, i < p->hole_count ? p->holes[i].start : lexer_token_start(&p->lexer));
        if (!form.ending || !form.pieces[i].length)
            return;
        if (i < p->hole_count) {
            form.operands[i] = p->holes[i].operand;
            at = p->holes[i].end;
        }
    }
    if (!*slot)
        *slot = ARENA_UNCLEARED(&p->c->scratch, Form, 1);
    **slot = form;
}
