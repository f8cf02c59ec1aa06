/* The rules that an instruction's operands must keep in each encoding. The reasons are whole clauses, for
 * the machine verifier to quote. */
#include "target/legality.h"

#include "support/bits.h"
#include "target/constant.h"
#include "target/layout.h"

enum { SELECTORS = OPERAND_HIGH | OPERAND_HIGH_FROM_LOW };

unsigned target_bus_limit(const Target *target, Opcode opcode)
{
    if (instruction_table[opcode].effects & ONE_BUS_SLOT)
        return 1;
    return target_family(target)->bus_limit;
}

bool target_offset_fits(const Target *target, Format format, int64_t offset)
{
    const Layout *layout = layout_get(target, format);
    int64_t range = (int64_t)1 << layout->offset.width;
    return layout->signed_offset ? offset >= -range / 2 && offset < range / 2 : offset >= 0 && offset < range;
}

static bool is_vgpr(const Operand *operand)
{
    return operand->kind == OPERAND_PHYSICAL && operand->index >= REG_VGPR0;
}

/* ---- One operand ---- */

/* Nearly every operand is a plain SGPR or VGPR tuple that fits, and is spared the search for a reason. */
static bool is_fitting_register(const Target *target, const Operand *operand, const OperandInfo *info)
{
    unsigned reg = operand->index, width = operand->width;
    if (operand->kind != OPERAND_PHYSICAL || operand->flags & OPERAND_MODIFIERS || !width ||
        width != info->width)
        return false;
    if (reg >= REG_VGPR0)
        return info->accepts & ACCEPTS_VGPR && reg <= REG_COUNT - width && (width == 1 || !(reg & 1));
    return info->accepts & ACCEPTS_SGPR && reg + width <= target->processor->sgpr_count &&
           !(reg & (width < 3 ? width - 1 : 3));
}

static const char *check_register(const Target *target, const Instruction *instruction, unsigned index)
{
    const InstructionInfo *info = instruction_info(instruction);
    const Operand *operand = &instruction->operands[index];
    unsigned accepts = info->operands[index].accepts;
    Register reg = (Register)operand->index;
    if (operand->index >= REG_COUNT || !register_tuple_exists(reg, operand->width))
        return "an operand names registers that do not exist";
    if (reg == REG_NULL && !(accepts & ACCEPTS_NULL))
        return "null cannot be a descriptor, an address or a VGPR";
    if (operand->width != instruction_operand_width(target, instruction, index))
        return "a register operand has the wrong width";
    if (!register_is_aligned(target, reg, operand->width))
        return "a register tuple is not aligned";
    if (reg >= REG_VGPR0)
        return accepts & ACCEPTS_VGPR ? NULL : "a VGPR stands where the hardware needs a scalar";
    bool means_none =
        reg == REG_NULL && info->format == FORMAT_SMEM && info->operands[index].slot == SLOT_EXTRA;
    if (!means_none && !register_is_present(target, reg, operand->width))
        return "this processor does not have one of the registers";
    if (format_is_vmem(info->format) && info->operands[index].slot == SLOT_BASE &&
        (reg == REG_EXEC_LO || reg == REG_EXEC_HI))
        return "exec cannot be an address";
    if (reg == REG_NULL)
        return NULL;
    if (!(accepts & ACCEPTS_SGPR))
        return "this operand cannot be an SGPR";
    const RegisterInfo *about = register_info(reg);
    bool is_result = index < info->result_count;
    if (!about->writable && is_result)
        return "it writes a read-only register";
    if (!about->writable && !(accepts & ACCEPTS_INLINE))
        return "this operand's field has no room for a read-only register";
    if (is_result && info->format == FORMAT_SMEM && about->special & (SPECIAL_M0 | SPECIAL_EXEC))
        return "a scalar load cannot write m0 or exec";
    if (reg == REG_M0 && format_is_valu(info->format) &&
        (is_result || info->operands[index].data == DATA_MASK))
        return "m0 cannot be a lane mask or the result of a vector instruction";
    return NULL;
}

static const char *check_constant(const Target *target, const Instruction *instruction, unsigned index)
{
    const Operand *operand = &instruction->operands[index];
    const OperandInfo *info = &instruction_info(instruction)->operands[index];
    if (info->accepts & ACCEPTS_FIELD) {
        if (operand->kind != OPERAND_IMMEDIATE)
            return operand->kind == OPERAND_BLOCK && instruction_has(instruction, BRANCHES)
                       ? NULL
                       : "this operand must be a number";
        bool fits =
            info->slot == SLOT_IMMEDIATE
                ? operand->immediate >= INT16_MIN && operand->immediate <= UINT16_MAX
                : operand->immediate >= 0 &&
                      operand->immediate <= (instruction->opcode == M_s_set_gpr_idx_on ? 15 : UINT8_MAX);
        return fits ? NULL : "an immediate does not fit its field";
    }
    if (!operand_is_literal(instruction, index))
        return info->accepts & ACCEPTS_INLINE ? NULL : "this operand cannot be a constant";
    if (!(info->accepts & ACCEPTS_LITERAL))
        return "this operand cannot be a literal";
    if (!target_has_long_literals(target) &&
        (layout_of(instruction) == FORMAT_VOP3 || layout_of(instruction) == FORMAT_VOP3P))
        return "on this processor a VOP3 instruction cannot have a literal";
    if (operand->kind != OPERAND_IMMEDIATE)
        return info->data == DATA_B32 ? NULL : "an address can stand only in a 32-bit integer operand";
    if (info->data == DATA_F64 && operand->flags & (OPERAND_NEG | OPERAND_ABS))
        return "a 64-bit literal must hold its own sign";
    if (!(operand->flags & OPERAND_LITERAL) && !target_is_literal(operand->immediate, info->data))
        return "a 32-bit literal cannot give this 64-bit constant";
    return NULL;
}

static const char *check_flags(const Target *target, const Instruction *instruction, unsigned index)
{
    const InstructionInfo *info = instruction_info(instruction);
    const Operand *operand = &instruction->operands[index];
    FlagBit places[MAX_OPERAND_BITS];
    unsigned allowed = 0;
    for (unsigned i = layout_operand_bits(target, instruction, index, places); i--;)
        allowed |= places[i].flag;
    if (layout_is_short(layout_of(instruction)) && is_vgpr(operand) &&
        instruction_operand_is_half(info, index) && target_selects_halves(target, info))
        allowed |= OPERAND_HIGH;
    if (instruction->opcode == M_v_cndmask_b16 && !is_vgpr(operand))
        allowed &= ~(unsigned)OPERAND_HIGH;
    if (instruction->opcode == M_v_dot2_f32_f16 && !target_family(target)->has_dot2_op_sel)
        allowed &= ~(unsigned)SELECTORS;
    if (!operand_is_register(operand))
        allowed &= ~(unsigned)OPERAND_SEXT;
    /* Dot products and WMMA choose no halves, except that of a 16-bit matrix result. */
    if (info->format == FORMAT_VOP3P && info->effects & WHOLE_SOURCES)
        allowed &= info->effects & MATRIX && data_is_16_bits(info->operands[index].data)
                       ? ~(unsigned)OPERAND_HIGH_FROM_LOW
                       : ~(unsigned)SELECTORS;
    return operand->flags & OPERAND_MODIFIERS & ~allowed
               ? "an operand has a modifier that this encoding lacks"
               : NULL;
}

static const char *check_operand(const Target *target, const Instruction *instruction, unsigned index)
{
    const Operand *operand = &instruction->operands[index];
    const char *why = operand->flags & OPERAND_MODIFIERS ? check_flags(target, instruction, index) : NULL;
    if (why)
        return why;
    switch (operand->kind) {
    case OPERAND_PHYSICAL: return check_register(target, instruction, index);
    case OPERAND_VIRTUAL: return "a register is still virtual";
    case OPERAND_NONE:
        return instruction_info(instruction)->operands[index].accepts & ACCEPTS_NONE
                   ? NULL
                   : "an operand is missing";
    default: return check_constant(target, instruction, index);
    }
}

/* ---- The VALU's encodings ---- */

static const char *check_short_operands(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    for (unsigned i = 0; i < info->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (info->operands[i].data == DATA_MASK) {
            if (operand->kind != OPERAND_PHYSICAL || operand->index != REG_VCC_LO)
                return "in this encoding a lane mask must be vcc";
        } else if (i > info->result_count && info->operands[i].slot == SLOT_SOURCE && !is_vgpr(operand) &&
                   !(info->operands[i].accepts & ACCEPTS_AGPR)) {
            return "in this encoding the second source must be a VGPR";
        } else if (is_vgpr(operand) && operand->index >= REG_VGPR0 + HIGH_HALF_OF_SHORT_VGPR &&
                   instruction_operand_is_half(info, i) && target_selects_halves(target, info)) {
            return "in this encoding a 16-bit operand reaches only v0 to v127";
        }
    }
    return NULL;
}

static const char *check_sdwa(const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    for (unsigned i = 0; i < info->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (info->operands[i].width > 1)
            return "this instruction has no SDWA form";
        if (operand_is_literal(instruction, i))
            return "SDWA leaves no room for a literal";
        if (i && info->operands[i].data == DATA_MASK && operand->index != REG_VCC_LO)
            return "in this encoding a lane mask must be vcc";
    }
    uint32_t control = instruction->control;
    uint32_t fields = SDWA_CONTROLS & (info->format == FORMAT_VOPC   ? ~0xffU
                                       : info->format == FORMAT_VOP1 ? 0xffff
                                                                     : ~0U);
    bool known = (control & 7) < 7 && (control >> 3 & 3) < 3 && (control >> 8 & 7) < 7 && control >> 16 < 7;
    return known && !(control & ~fields) ? NULL : "the SDWA control is not one that the hardware has";
}

static const char *check_dpp(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    for (unsigned i = 0; i < info->operand_count; i++) {
        bool is_mask = info->operands[i].data == DATA_MASK;
        if (info->operands[i].width > 1 || (!is_mask && !(info->operands[i].accepts & ACCEPTS_VGPR)))
            return "this instruction has no DPP form";
        if (i - info->result_count < 2 && !is_vgpr(&instruction->operands[i]))
            return "with DPP the first two sources must be VGPRs";
        if (operand_is_literal(instruction, i))
            return "DPP leaves no room for a literal";
    }
    bool known = encoding_is_dpp16(instruction->encoding)
                     ? !(instruction->control & 0xfe00) && layout_dpp_pattern(target, instruction)
                     : true;
    return known && instruction->control >> 24 == 0 ? NULL
                                                    : "the DPP control is not one that the hardware has";
}

/* What one instruction, or the two halves of a dual issue, read over the constant bus. */
typedef struct {
    uint32_t registers[2 * MAX_ROW_OPERANDS];
    unsigned register_count;
    unsigned literal_sizes; /* a bit for 32 and one for 64: read at both, a literal takes two slots */
    uint32_t literal;
    bool has_address, has_two_literals;
} Bus;

static void bus_add_register(Bus *bus, uint32_t key)
{
    for (unsigned i = 0; i < bus->register_count; i++)
        if (bus->registers[i] == key)
            return;
    bus->registers[bus->register_count++] = key;
}

static void bus_add(Bus *bus, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    for (unsigned i = info->result_count; i < info->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_PHYSICAL && operand->index < REG_VGPR0 && operand->index != REG_NULL) {
            /* The assembler gives a dual issue's unwritten vcc a slot of its own. */
            bool is_implied = info->operands[i].data == DATA_MASK && encoding_is_dual(instruction->encoding);
            bus_add_register(bus, operand->index | (is_implied ? 0 : (uint32_t)operand->width << 16));
        } else if (operand_is_literal(instruction, i)) {
            uint32_t literal = operand_literal(instruction, i);
            bus->has_address |= operand->kind != OPERAND_IMMEDIATE;
            bus->has_two_literals |= bus->literal_sizes && (bus->has_address || literal != bus->literal);
            bus->literal_sizes |= data_is_64_bits(info->operands[i].data) ? 2 : 1;
            bus->literal = literal;
        }
    }
    if (info->effects & READS_VCC)
        bus_add_register(bus, REG_VCC_LO);
    if (info->effects & READS_M0)
        bus_add_register(bus, REG_M0 | 1U << 16);
}

static const char *check_bus(const Target *target, const Instruction *instruction, const Instruction *second)
{
    Bus bus = {0};
    bus_add(&bus, instruction);
    if (second)
        bus_add(&bus, second);
    if (instruction->opcode == M_v_writelane_b32 && bus.register_count == 2 &&
        instruction->operands[2].index == REG_M0)
        bus.register_count--; /* the lane select has a path of its own from m0 */
    if (bus.has_two_literals)
        return "it has two different literals";
    if (format_is_valu(instruction_info(instruction)->format) &&
        bus.register_count + (bus.literal_sizes + 1) / 2 > target_bus_limit(target, instruction->opcode))
        return "it reads more SGPRs and literals than the constant bus carries";
    return NULL;
}

/* ---- The whole instruction ---- */

static bool data_is_float(DataKind data)
{
    return data == DATA_F16 || data == DATA_F32 || data == DATA_F64 || data == DATA_PACKED_F16;
}

static uint32_t allowed_modifiers(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    const Layout *layout = layout_get(target, layout_of(instruction));
    if (info->effects & SCOPED)
        return MODIFIER_GLC | MODIFIER_DLC;
    uint32_t allowed = instruction->encoding == ENCODING_SDWA && info->format != FORMAT_VOPC
                           ? MODIFIER_CLAMP | MODIFIER_MUL2 | MODIFIER_MUL4
                           : 0;
    for (unsigned i = 0; (info->operand_count || info->effects & NEEDS_GDS) && i < MAX_MODIFIER_BITS; i++)
        allowed |= layout->modifiers[i].flag;
    bool float_result = info->result_count && data_is_float(info->operands[0].data);
    if (info->effects & CONVERGENT)
        allowed &= ~(uint32_t)MODIFIER_GDS;
    if (!float_result)
        allowed &= ~(uint32_t)(MODIFIER_MUL2 | MODIFIER_MUL4);
    if (!float_result && !(info->effects & CLAMPS) && instruction->encoding != ENCODING_SDWA)
        allowed &= ~(uint32_t)MODIFIER_CLAMP;
    if (info->effects & STORES)
        allowed &= ~(uint32_t)(MODIFIER_TFE | (info->effects & LOADS ? MODIFIER_D16 : 0));
    if (instruction->opcode == M_image_get_lod || instruction->opcode == M_image_get_resinfo ||
        (info->image & IMAGE_GATHER && instruction->modifiers & MODIFIER_TFE))
        allowed &= ~(uint32_t)MODIFIER_D16;
    if (encoding_is_dpp(instruction->encoding))
        allowed |= MODIFIER_FETCH_INACTIVE;
    if (encoding_is_dpp16(instruction->encoding) || instruction_is_permlane16(instruction))
        allowed |= MODIFIER_FETCH_INACTIVE | MODIFIER_BOUND_CTRL;
    return allowed & ~target_family(target)->lacking_modifiers;
}

static const char *check_image(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    unsigned components = instruction->control & 15;
    if (instruction->control >> 7)
        return "the image's dimension is not one that the hardware has";
    if ((info->operands[info->operand_count - 1].slot == SLOT_EXTRA || info->image & IMAGE_LEVEL) &&
        instruction->control >> 4 >= 6)
        return "a multisampled image has no sampler or levels";
    if (instruction->opcode == M_image_msaa_load && instruction->control >> 4 < 6)
        return "the image must be multisampled";
    if (info->image & IMAGE_GATHER && bits_count(components) != 1)
        return "a gather's dmask must have one bit set";
    unsigned word = instruction->opcode == M_image_atomic_cmpswap ? 3 : 1;
    if (info->result_count && info->effects & STORES && components != word && components != word * (word + 2))
        return "an image atomic's dmask must cover its 32 or 64 bits of data";
    if (instruction->encoding != ENCODING_NSA)
        return NULL;
    unsigned count = layout_nsa_count(target, instruction);
    if (count < 2 || instruction->operand_count < info->operand_count + count - 1)
        return "it has the wrong number of addresses";
    for (unsigned i = 1; i < count; i++) {
        const Operand *address = &instruction->operands[info->operand_count + i - 1];
        if (!is_vgpr(address) || address->width != layout_nsa_width(target, instruction, i) ||
            address->index + address->width > REG_COUNT)
            return "an image address is not a VGPR of the right width";
    }
    return NULL;
}

static const char *check_memory(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    const Operand *operands = instruction->operands;
    bool is_buffer = info->format == FORMAT_SMEM && info->operands[1].width == 4;
    if (!target_offset_fits(target, info->format, instruction->offset) ||
        (is_buffer && instruction->offset < 0) ||
        (instruction->offset &&
         (info->layout == LAYOUT_LDS_DIRECT || (!info->operand_count && info->format != FORMAT_DS))))
        return "the offset does not fit its field";
    if (info->effects & NEEDS_GDS && !(instruction->modifiers & MODIFIER_GDS))
        return "this instruction needs gds";
    if (info->layout == LAYOUT_LDS_DIRECT &&
        (instruction->control & 0xff) > (instruction->opcode == M_lds_param_load ? 131 : 0))
        return "there is no such attribute";
    if (info->result_count && operands[0].kind == OPERAND_NONE && instruction->modifiers & MODIFIER_GLC)
        return "an atomic with glc needs a result";
    if (info->operands[0].slot == SLOT_ECHO && is_vgpr(&operands[0]) &&
        operands[0].index != operands[1].index)
        return "this atomic's result must start at the register of its data";
    if (info->format == FORMAT_MUBUF && instruction->modifiers & (MODIFIER_OFFEN | MODIFIER_IDXEN) &&
        operands[info->operand_count - 3].kind == OPERAND_NONE)
        return "offen and idxen need an address";
    if (info->format == FORMAT_SCRATCH && target_has(target, FEATURE_SCRATCH_SET_UP) &&
        (operands[info->result_count].kind == OPERAND_NONE) ==
            (operands[info->operand_count - 1].kind == OPERAND_NONE))
        return "on this processor a scratch address is either a VGPR or an SGPR";
    if (info->format == FORMAT_EXP && !layout_export_target(target, instruction))
        return "the export's target is not one that the hardware has";
    return info->format == FORMAT_MIMG ? check_image(target, instruction) : NULL;
}

const char *target_why_illegal(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (info->format == FORMAT_PSEUDO)
        return NULL;
    if (instruction->operand_count < info->operand_count)
        return "it has too few operands";
    const char *why = layout_why_no_encoding(target, instruction);
    if (!why && layout_is_short(layout_of(instruction)))
        why = instruction->encoding == ENCODING_SDWA ? check_sdwa(instruction)
                                                     : check_short_operands(target, instruction);
    bool has_row_widths = !(info->effects & MATRIX) && !(instruction->modifiers & MODIFIER_TFE);
    unsigned bus_users = !!(info->effects & (READS_VCC | READS_M0));
    for (unsigned i = 0; !why && i < info->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (!has_row_widths || !is_fitting_register(target, operand, &info->operands[i]))
            why = check_operand(target, instruction, i);
        bus_users += i >= info->result_count && !is_vgpr(operand);
    }
    if (!why && instruction->modifiers && instruction->modifiers & ~allowed_modifiers(target, instruction))
        why = "it has a modifier that this instruction or encoding lacks";
    if (!why && encoding_is_dpp(instruction->encoding))
        why = check_dpp(target, instruction);
    if (why)
        return why;
    if (info->format == FORMAT_SMEM || format_is_vector_io(info->format))
        return check_memory(target, instruction);
    return bus_users > 1 ? check_bus(target, instruction, NULL) : NULL;
}

/* The operand that a half of a dual issue reads through one of the three ports, or NULL. */
static const Operand *port_operand(const Instruction *instruction, unsigned port)
{
    if (port == 2 && instruction_has(instruction, READS_RESULT))
        return &instruction->operands[0];
    return port + 1 < instruction_info(instruction)->operand_count ? &instruction->operands[port + 1] : NULL;
}

/* Whether the halves read two VGPRs through that port whose numbers agree modulo `banks`. */
static bool share_bank(const Instruction *first, const Instruction *second, unsigned port, unsigned banks)
{
    const Operand *x = port_operand(first, port), *y = port_operand(second, port);
    return x && y && is_vgpr(x) && is_vgpr(y) && x->index % banks == y->index % banks;
}

bool target_pair_loses_interlock(const Target *target, const Instruction *first, const Instruction *second)
{
    unsigned banks = target_dual_source_banks(target);
    return share_bank(first, second, 0, banks) || share_bank(first, second, 1, banks);
}

const char *target_why_illegal_pair(const Target *target, const Instruction *first, const Instruction *second)
{
    if (!target_has(target, FEATURE_DUAL_ISSUE) || target->wave_size != 32)
        return "this target has no dual issue";
    if (first->encoding != ENCODING_DUAL_X || second->encoding != ENCODING_DUAL_Y)
        return "the halves of a dual issue must come as a pair";
    const char *why = target_why_illegal(target, first);
    why = why ? why : target_why_illegal(target, second);
    if (why)
        return why;
    if (!((first->operands[0].index ^ second->operands[0].index) & 1))
        return "a dual issue needs one even and one odd result";
    if (share_bank(first, second, 0, 4) || share_bank(first, second, 1, 4) || share_bank(first, second, 2, 2))
        return "the halves of a dual issue read the same VGPR bank";
    return check_bus(target, first, second);
}
