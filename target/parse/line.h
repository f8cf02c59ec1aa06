/* What the files that read an instruction share. A line is first read into a Line, which holds what was
 * written. instruction.c then fits that to the row, and chooses an encoding. */
#pragma once

#include "target/layout.h"
#include "target/parse/parse.h"

typedef enum {
    WRITTEN_OFF,
    WRITTEN_REGISTER,
    WRITTEN_INTEGER,
    WRITTEN_FLOAT,
    WRITTEN_LATE, /* an expression whose value is not known yet */
} WrittenKind;

typedef struct {
    WrittenKind kind;
    const char *at;
    uint16_t flags; /* OperandFlags */
    AsmRegister reg;
    int64_t integer;
    double real;
    const AsmExpression *late;
} WrittenOperand;

/* A list such as op_sel:[1,0], with the first element in bit 0. */
typedef struct {
    const char *at; /* NULL if it was not written */
    unsigned bits;
} WrittenList;

/* What a suffix or a modifier says of the encoding. */
typedef enum {
    FORM_SHORT = 1 << 0,
    FORM_LONG = 1 << 1,
    FORM_DPP = 1 << 2, /* of either kind */
    FORM_DPP16 = 1 << 3,
    FORM_DPP8 = 1 << 4,
    FORM_SDWA = 1 << 5,
} WrittenForm;

enum { MAX_WRITTEN_ADDRESSES = 16 };

typedef struct {
    AsmScanner *s;
    const InstructionInfo *info;
    Instruction *instruction; /* modifiers go straight to it */
    String mnemonic;
    unsigned forms; /* WrittenForms */

    WrittenOperand operands[MAX_ROW_OPERANDS];
    unsigned operand_count;
    Operand addresses[MAX_WRITTEN_ADDRESSES]; /* an image's, if they were written as a list */
    unsigned address_count;

    WrittenList op_sel, op_sel_hi, neg_lo, neg_hi;
    uint32_t dpp_masks_off; /* the rows and banks that were left out, where `control` has their masks */
    uint32_t sdwa_control;
    bool is_array; /* da */
    bool has_dimension;
} Line;

/* mnemonics.c. Gives M_none for a word that is no mnemonic here, and otherwise adds its suffix to `forms`. */
Opcode asm_find_mnemonic(AsmScanner *s, String word, unsigned *forms);

/* operands.c */
void asm_read_operand(Line *line, WrittenOperand *written);
/* Gives the instruction's operand `index` that value. It must have its flags already. */
void asm_place_constant(const Line *line, const WrittenOperand *written, unsigned index);

/* modifiers.c. Takes one, if one comes next. */
bool asm_accept_modifier(Line *line);

/* immediates.c. Takes a value that is written by the names of its fields, if one comes next. */
bool asm_accept_named_immediate(AsmScanner *s, Opcode opcode, int64_t *value);
/* These come after "offset:swizzle(" and "format:[". */
unsigned asm_read_swizzle(AsmScanner *s);
unsigned asm_read_buffer_format(AsmScanner *s);
/* In a list that ends with an empty name. NULL if it is not there. */
const NamedRange *asm_find_range(const NamedRange *ranges, String name);
