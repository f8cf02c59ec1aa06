/* How LLVM's MIR spells an instruction. The printer and the parser both follow this, so they cannot disagree.
 *
 * One row of our table is many opcodes in LLVM, told apart by suffixes. And what we keep in flags and fields,
 * LLVM lists as numbers among the operands. */
#pragma once

#include "mir/text.h"
#include "support/names.h"

/* In the order in which they follow the opcode. */
typedef enum {
    SUFFIX_E32 = 1 << 0,
    SUFFIX_E64 = 1 << 1,
    SUFFIX_DPP = 1 << 2,
    SUFFIX_DPP8 = 1 << 3,
    SUFFIX_DUAL_X = 1 << 4,
    SUFFIX_DUAL_Y = 1 << 5,
    SUFFIX_NSA = 1 << 6,
    SUFFIX_SDWA = 1 << 7,
    SUFFIX_SGPR = 1 << 8,
    SUFFIX_IMM = 1 << 9,
    SUFFIX_SADDR = 1 << 10,
    SUFFIX_SVS = 1 << 11,
    SUFFIX_ST = 1 << 12,
    SUFFIX_TFE = 1 << 13,
    SUFFIX_OFFSET = 1 << 14,
    SUFFIX_OFFEN = 1 << 15,
    SUFFIX_IDXEN = 1 << 16,
    SUFFIX_BOTHEN = 1 << 17,
    SUFFIX_RTN = 1 << 18,
    SUFFIX_ROW = 1 << 19,
    SUFFIX_COMPR = 1 << 20,
    SUFFIX_DONE = 1 << 21,
} Suffix;

/* Whether it is an atomic, which has SUFFIX_RTN if it returns the old value. */
static inline bool syntax_result_is_optional(const InstructionInfo *info)
{
    return info->result_count && info->operands[0].accepts & ACCEPTS_NONE;
}

unsigned syntax_suffixes(const Instruction *instruction);
void syntax_print_opcode(Text *out, Opcode opcode, unsigned suffixes);
NameTable *syntax_opcode_names(Arena *arena);
/* Sets the opcode, and the encoding and modifiers that the suffixes imply. False if there is no such row. */
bool syntax_read_opcode(const NameTable *opcodes, String name, Instruction *instruction, unsigned *suffixes);

typedef enum {
    ITEM_OPERAND,
    ITEM_VCC,   /* an operand that the encoding fixes, and LLVM therefore calls implicit */
    ITEM_FLAGS, /* an operand's source modifiers */
    ITEM_TIED,  /* the value that the result had before */
    /* The rest are numbers that may be left off the end of a line. */
    ITEM_ZERO,
    ITEM_MODIFIERS,
    ITEM_CACHE_POLICY,
    ITEM_OFFSET,
    ITEM_CONTROL,
} ItemKind;

typedef struct {
    uint8_t kind;
    uint8_t index; /* of the operand, or of the number's lowest bit */
    uint8_t bits;
} Item;

/* What is written, in order. The first `result_count` items come before the equals sign. */
typedef struct {
    Item items[24];
    unsigned count;
    unsigned result_count;
} Shape;

Shape syntax_shape(const Instruction *instruction, unsigned suffixes);
int64_t syntax_get_number(const Instruction *instruction, Item item);
/* False if the number does not fit. */
bool syntax_set_number(Instruction *instruction, Item item, int64_t number);
/* The OperandFlags of that operand which the shape's numbers express. */
unsigned syntax_flags_in_numbers(const Instruction *instruction, const Shape *shape, unsigned index);

/* The implicit operands that follow from the row's effects; returns how many there are. */
enum { MAX_IMPLIED_OPERANDS = 6 };
unsigned syntax_implied_operands(const Target *target, const Instruction *instruction,
                                 Operand implied[MAX_IMPLIED_OPERANDS]);

/* Each list ends with NULL. In those of flags, word i is bit i. */
extern const char *const syntax_operand_flags[], *const syntax_memory_flags[];
extern const char *const syntax_relocations[], *const syntax_orderings[], *const syntax_scopes[];
/* The word's place in the list, or -1. */
int syntax_find(const char *const *words, String word);

enum {
    REGISTER_STATES = OPERAND_KILLED | OPERAND_DEAD | OPERAND_UNDEF,
    TARGET_FLAGS =
        OPERAND_NEG | OPERAND_ABS | OPERAND_HIGH | OPERAND_HIGH_FROM_LOW | OPERAND_LITERAL | OPERAND_SEXT,
};

static inline bool syntax_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool syntax_is_word_byte(char byte)
{
    return syntax_is_digit(byte) || ((byte | 32) >= 'a' && (byte | 32) <= 'z') || byte == '_' || byte == '-';
}

/* -1 if it is no hexadecimal digit. */
int syntax_hex_digit(char byte);
/* A decimal or 0x number of up to 64 bits, perhaps negative. */
bool syntax_read_number(String word, int64_t *number);
/* Bare if it can be. If not, in quotes, with `escape` and two hexadecimal digits for each awkward byte. */
void syntax_print_name(Text *out, String name, const char *escape);
