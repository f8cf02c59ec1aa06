/* Dual issue: which two VALU instructions can go as one. */
#pragma once

#include "target/instruction.h"

/* What one half would take of the register file and the constant bus. */
typedef struct {
    uint16_t ports;         /* a bit for each bank of each port that it uses */
    uint16_t swapped_ports; /* the same with its sources exchanged; every bit if they cannot be */
    uint8_t sgpr;           /* one more than the scalar register that it reads as data, or 0 */
    bool reads_vcc;
    bool has_literal;
    bool can_lead; /* it can be the first half */
    uint32_t literal;
} Half;

/* For a row that has a dual-issue opcode. False if its operands or encoding rule that out. */
bool pairing_describe(const Target *target, const Instruction *machine, unsigned source_banks, Half *half);
/* Whether the two fit together, apart from any dependence between them. */
bool pairing_fits(const Half *a, const Half *b);
/* Exchanges sources as needed, and gives the two their encodings. `x` must be able to lead. */
void pairing_join(Instruction *x, const Half *x_half, Instruction *y, const Half *y_half);
