/* Repeated instructions. Most differ from an earlier one only in the names and numbers of their operands, so
 * the text around those is remembered with what it meant. Meeting it again costs a comparison for each piece,
 * in place of a token for each word. */
#include "frontend/text/parser.h"

enum { MAX_FORM_OPERANDS = 8 };

struct Form {
    IrValue model;
    const IrFunction *function; /* a phi's text names blocks, and so means the same only there */
    bool is_named;
    int ending;
    uint32_t hole_count;
    String first_piece;
    struct {
        const IrType *type;
        String next_piece;
        uint32_t operand;
    } holes[MAX_HOLES];
    IrValue *operands[MAX_FORM_OPERANDS]; /* all but the holes are constants, which outlive any function */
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

SCAN_INLINE Flags local_sigils(Bytes b)
{
    return (Flags)(b == '%');
}

Form **parser_form_slot(Parser *p, const char *at)
{
    enum { WORD = sizeof(uint64_t), LONGEST = WORD + 3 * sizeof(Bytes) };
    if (p->lexer.end - at < LONGEST)
        return &p->forms[0];
    size_t length = (size_t)(scan_until(at + WORD, at + LONGEST, local_sigils) - at);
    uint64_t key = lexer_head((String){at, WORD}) * 33 + lexer_head((String){at + (length - WORD) / 2, WORD});
    return &p->forms[lexer_hash(key * 33 + lexer_head((String){at + length - WORD, WORD}), FORM_BITS)];
}

/* Gives NULL unless a name or number is there. One that has been met before needs no token. */
static inline IrValue *fill_hole(Parser *p, const IrType *type, const char **at)
{
    Lexer *lexer = &p->lexer;
    const char *start = *at;
    if (*start == '%') {
        ScannedName name = scan_name(start + 1, lexer->end);
        IrValue *value = name.length ? parser_find_value(p, start + 1, name) : NULL;
        *at = start + 1 + name.length;
        if (value && value->type == type)
            return value;
    } else {
        ScannedName number = scan_number(start, lexer->end);
        const Phrase *phrase = parser_number_phrase(p, type, number.head);
        *at = start + number.length;
        if (phrase_is_number(phrase, type, (String){start, number.length}, number.head))
            return phrase->constant;
    }
    lexer->at = start;
    lexer_next(lexer);
    *at = lexer->at;
    return parser_at_hole(p) ? parse_value(p, type) : NULL;
}

IrValue *parse_repeat(Parser *p, const Form *form, const char *at)
{
    Lexer *lexer = &p->lexer;
    Location location = lexer->token.location;
    bool is_phi = form->model.op == IR_PHI;
    if (form->is_named != (lexer->token.kind == TOKEN_LOCAL) || (is_phi && form->function != p->function) ||
        !scan_repeats(at, lexer->end, form->first_piece))
        return NULL;
    at += form->first_piece.length;
    IrValue *fillings[MAX_HOLES];
    uint32_t count = 0;
    for (; count < form->hole_count; at += form->holes[count++].next_piece.length) {
        fillings[count] = fill_hole(p, form->holes[count].type, &at);
        if (!fillings[count] || !scan_repeats(at, lexer->end, form->holes[count].next_piece))
            break;
    }
    if (count == form->hole_count) {
        lexer->at = at;
        lexer_next(lexer);
    }
    if (count < form->hole_count || ending_of(lexer) != form->ending) {
        lexer_seek(lexer, location);
        return NULL;
    }
    IrValue *value = ir_new_like(p->function, &form->model);
    value->location = location;
    for (uint32_t i = 0; count < value->operand_count && i < value->operand_count; i++)
        value->operands[i] = form->operands[i];
    for (uint32_t i = 0; i < count; i++)
        value->operands[form->holes[i].operand] = fillings[i];
    if (is_phi)
        value->blocks = memcpy(ARENA_UNCLEARED(p->function->arena, IrBlock *, value->operand_count),
                               value->blocks, value->operand_count * sizeof(IrBlock *));
    return value;
}

void parser_remember_form(Parser *p, Form **slot, const char *at, const IrValue *value)
{
    /* These depend on more than their operands' types, or have to be listed for later. */
    if (value->op == IR_ALLOCA || value->op == IR_CALL || value->op > IR_PHI || p->hole_count > MAX_HOLES ||
        value->operand_count > MAX_FORM_OPERANDS)
        return;
    int ending = ending_of(&p->lexer);
    String pieces[MAX_HOLES + 1];
    for (uint32_t i = 0; i <= p->hole_count; i++) {
        pieces[i] = lexer_text_between(i ? p->holes[i - 1].end : at,
                                       i < p->hole_count ? p->holes[i].start : lexer_token_start(&p->lexer));
        if (!ending || !pieces[i].length)
            return;
    }
    Form *form = *slot = *slot ? *slot : ARENA_UNCLEARED(&p->c->module, Form, 1);
    form->model = *value;
    form->function = p->function;
    form->is_named = p->lexer.start[value->location - 1] == '%';
    form->ending = ending;
    form->hole_count = p->hole_count;
    form->first_piece = pieces[0];
    for (uint32_t i = 0; i < p->hole_count; i++) {
        form->holes[i].operand = p->holes[i].operand;
        form->holes[i].type = value->operands[p->holes[i].operand]->type;
        form->holes[i].next_piece = pieces[i + 1];
    }
    for (uint32_t i = 0; i < value->operand_count; i++)
        form->operands[i] = value->operands[i];
}
