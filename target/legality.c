/* The rules that an instruction's operands must keep in each encoding. The reasons are whole clauses, for
 * the machine verifier to quote. */
#include "target/legality.h"

#include "support/bits.h"
#include "target/cache_policy.h"
#include "target/constant.h"
#include "target/layout.h"
#include "target/legality_operand.h"
#include "target/mfma.h"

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
    if (layout->signed_offset)
        return offset >= -range / 2 && offset < range / 2;
    return offset >= 0 && offset < range;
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
        } else if (i > info->result_count && info->operands[i].slot == SLOT_SOURCE &&
                   !operand_is_physical_vgpr(operand)) {
            return "in this encoding the second source must be a VGPR";
        } else if (operand_is_physical_vgpr(operand) &&
                   operand->index >= REG_VGPR0 + HIGH_HALF_OF_SHORT_VGPR &&
                   instruction_operand_is_half(info, i) && target_selects_halves(target, info)) {
            return "in this encoding a 16-bit operand reaches only v0 to v127";
        }
    }
    return NULL;
}

static bool is_sdwa_control(uint32_t control, Format format)
{
    enum { RESULT_CONTROLS = 0xff, SECOND_SOURCE_CONTROLS = 0xff0000 };
    enum { PART_COUNT = 7, UNUSED_CHOICE_COUNT = 3 };
    uint32_t fields = SDWA_CONTROLS;
    if (format == FORMAT_VOPC)
        fields &= ~(uint32_t)RESULT_CONTROLS;
    if (format == FORMAT_VOP1)
        fields &= ~(uint32_t)SECOND_SOURCE_CONTROLS;
    SdwaControl sdwa = sdwa_control(control);
    return !(control & ~fields) && sdwa.result_part < PART_COUNT && sdwa.unused_bits < UNUSED_CHOICE_COUNT &&
           sdwa.source_parts[0] < PART_COUNT && sdwa.source_parts[1] < PART_COUNT;
}

static const char *check_sdwa(const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    for (unsigned i = 0; i < info->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (info->operands[i].width > 1 && !instruction_unpacks_float8(instruction))
            return "this instruction has no SDWA form";
        if (operand_is_literal(instruction, i))
            return "SDWA leaves no room for a literal";
        if (i && info->operands[i].data == DATA_MASK && operand->index != REG_VCC_LO)
            return "in this encoding a lane mask must be vcc";
    }
    if (instruction_unpacks_float8(instruction) && (uint8_t)instruction->control != SDWA_WHOLE_REGISTER)
        return "this instruction has no dst_sel or dst_unused";
    if (!is_sdwa_control(instruction->control, info->format))
        return "the SDWA control is not one that the hardware has";
    return NULL;
}

/* CDNA can broadcast a lane of 64 bits, and do no other DPP with them. */
static bool is_wide_dpp_pattern(const Target *target, const Instruction *instruction)
{
    const NamedRange *pattern = layout_dpp_pattern(target, instruction);
    return instruction->encoding == ENCODING_DPP16 && pattern && strcmp(pattern->name, "row_newbcast") == 0;
}

static const char *check_dpp(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    unsigned vgpr_sources =
        target_family(target)->has_scalar_dpp_source && info->format != FORMAT_VOP3P ? 1 : 2;
    for (unsigned i = 0; i < info->operand_count; i++) {
        bool is_mask = info->operands[i].data == DATA_MASK;
        if (info->operands[i].width > 1 && !is_wide_dpp_pattern(target, instruction))
            return "this instruction has no DPP form with that pattern";
        if (!is_mask && !(info->operands[i].accepts & ACCEPTS_VGPR))
            return "this instruction has no DPP form";
        if (i - info->result_count < vgpr_sources && !operand_is_physical_vgpr(&instruction->operands[i]))
            return "with DPP this source must be a VGPR";
        if (operand_is_literal(instruction, i))
            return "DPP leaves no room for a literal";
    }
    enum { BETWEEN_PATTERN_AND_MASKS = 0xfe00 };
    bool is_known = instruction->control >> 24 == 0;
    if (encoding_is_dpp16(instruction->encoding))
        is_known &=
            !(instruction->control & BETWEEN_PATTERN_AND_MASKS) && layout_dpp_pattern(target, instruction);
    return is_known ? NULL : "the DPP control is not one that the hardware has";
}

/* ---- The constant bus, over which the VALU reads SGPRs and literals ---- */

/* What one instruction, or the two halves of a dual issue, read over it. */
typedef struct {
    uint32_t registers[2 * MAX_ROW_OPERANDS];
    unsigned register_count;
    unsigned literal_sizes; /* a bit for 32 and one for 64: read at both, a literal takes two slots */
    uint32_t literal;
    bool has_address;
    bool has_two_literals;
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
        bus.register_count + bits_count(bus.literal_sizes) > target_bus_limit(target, instruction->opcode))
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
    const Layout *layout = layout_in_family(target, instruction);
    if (opcode_is_mfma(instruction->opcode))
        return 0;
    if (instruction_is_permlane_swap(instruction))
        return instruction->encoding == ENCODING_E64 ? MODIFIER_FETCH_INACTIVE | MODIFIER_BOUND_CTRL : 0;
    if (info->effects & SCOPED && target_has(target, FEATURE_TEMPORAL_HINTS))
        return SCOPE_MODIFIERS;
    if (info->effects & SCOPED)
        return target_has(target, FEATURE_CACHE_SCOPES) ? MODIFIER_GLC | MODIFIER_DLC : 0;
    if (info->format == FORMAT_SMEM && !(info->effects & LOADS))
        return 0;
    uint32_t allowed = 0;
    if (instruction->encoding == ENCODING_SDWA && info->format != FORMAT_VOPC)
        allowed = SDWA_MODIFIERS;
    if (info->operand_count || info->effects & NEEDS_GDS)
        for (unsigned i = 0; i < MAX_MODIFIER_BITS; i++)
            allowed |= layout->modifiers[i].flag;
    bool float_result = info->result_count && data_is_float(info->operands[0].data);
    if (info->effects & CONVERGENT)
        allowed &= ~(uint32_t)MODIFIER_GDS;
    if (!float_result)
        allowed &= ~(uint32_t)(MODIFIER_MUL2 | MODIFIER_MUL4);
    if (!float_result && !(info->effects & CLAMPS) && instruction->encoding != ENCODING_SDWA)
        allowed &= ~(uint32_t)MODIFIER_CLAMP;
    if (info->effects & STORES)
        allowed &= ~(uint32_t)MODIFIER_TFE;
    if (info->effects & STORES && info->effects & LOADS)
        allowed &= ~(MODIFIER_D16 | layout->not_for_atomics);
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
    unsigned components = image_dmask(instruction);
    if (instruction->control >> IMAGE_SHAPE_SHIFT >= IMAGE_SHAPE_COUNT)
        return "the image's dimension is not one that the hardware has";
    bool is_multisampled = image_shape(instruction)->is_multisampled;
    bool has_sampler = info->operands[info->operand_count - 1].slot == SLOT_EXTRA;
    bool is_msaa_load =
        instruction->opcode == M_image_msaa_load || instruction->opcode == M_image_msaa_load_x;
    if (is_multisampled && (has_sampler || info->image & IMAGE_LEVEL))
        return "a multisampled image has no sampler or levels";
    if (is_msaa_load && !is_multisampled)
        return "the image must be multisampled";
    if (info->image & IMAGE_GATHER && bits_count(components) != 1)
        return "a gather's dmask must have one bit set";
    unsigned values = instruction->opcode == M_image_atomic_cmpswap ? 2 : 1;
    bool covers_data = components == bits_low_mask(values) || components == bits_low_mask(2 * values);
    if (info->result_count && info->effects & STORES && !covers_data)
        return "an image atomic's dmask must cover its 32 or 64 bits of data";
    if (instruction->encoding != ENCODING_NSA)
        return NULL;
    unsigned count = layout_nsa_count(target, instruction);
    if (count < 2 || instruction->operand_count < info->operand_count + count - 1)
        return "it has the wrong number of addresses";
    for (unsigned i = 1; i < count; i++) {
        const Operand *address = &instruction->operands[info->operand_count + i - 1];
        if (!operand_is_physical_vgpr(address) ||
            address->width != layout_nsa_width(target, instruction, i) ||
            address->index + address->width > REG_AGPR0)
            return "an image address is not a VGPR of the right width";
    }
    return NULL;
}

static bool offset_fits(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    bool has_sources = info->operand_count > info->result_count;
    bool has_no_address = info->layout == LAYOUT_LDS_DIRECT || (!has_sources && info->format != FORMAT_DS);
    if (has_no_address)
        return instruction->offset == 0;
    bool is_scalar_buffer_load = info->format == FORMAT_SMEM && info->operands[1].width == 4;
    if (is_scalar_buffer_load && instruction->offset < 0)
        return false;
    return target_offset_fits(target, info->format, instruction->offset);
}

static bool is_same_source(const Operand *a, const Operand *b)
{
    return a->kind == b->kind && (a->kind == OPERAND_NONE || (a->index == b->index && a->part == b->part));
}

static const char *check_interpolation(const Instruction *instruction)
{
    enum { LAST_PARAMETER = 2, LAST_ATTRIBUTE = 32 };
    if (instruction->opcode == M_v_interp_mov_f32 &&
        (uint64_t)instruction->operands[1].immediate > LAST_PARAMETER)
        return "there is no such parameter";
    return instruction->control >> 2 > LAST_ATTRIBUTE ? "there is no such attribute" : NULL;
}

static bool has_legal_scratch_address(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    bool has_vgpr = instruction->operands[info->result_count].kind != OPERAND_NONE;
    bool has_base = instruction->operands[info->operand_count - 1].kind != OPERAND_NONE;
    if (has_vgpr && has_base)
        return !target_has(target, FEATURE_SCRATCH_SET_UP);
    return has_vgpr || has_base || !target_scratch_needs_register(target);
}

/* One bit says it of them all. */
static bool mixes_vgprs_with_agprs(const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    bool has_vgpr = false;
    bool has_agpr = false;
    for (unsigned i = 0; i < info->operand_count; i++) {
        if (operand_is_physical_agpr(&instruction->operands[i]))
            has_agpr = true;
        else if (info->operands[i].accepts & ACCEPTS_AGPR && instruction->operands[i].kind != OPERAND_NONE)
            has_vgpr = true;
    }
    return has_vgpr && has_agpr;
}

static bool has_known_hint(const Instruction *instruction)
{
    uint32_t modifiers = instruction_modifiers(instruction);
    return cache_hint_name(instruction_info(instruction), cache_hint(modifiers), cache_scope(modifiers))[0];
}

static const char *check_memory(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    const Operand *operands = instruction->operands;
    if (!offset_fits(target, instruction))
        return "the offset does not fit its field";
    if (target_has(target, FEATURE_ACCUMULATORS) && mixes_vgprs_with_agprs(instruction))
        return "its data and its result must all be VGPRs or all be AGPRs";
    if (target_has(target, FEATURE_TEMPORAL_HINTS) && !has_known_hint(instruction))
        return "this kind of access has no such temporal hint";
    if (info->effects & NEEDS_GDS && !(instruction->modifiers & MODIFIER_GDS))
        return "this instruction needs gds";
    if (info->layout == LAYOUT_LDS_DIRECT &&
        (instruction->control & 0xff) > (instruction->opcode == M_lds_param_load ? 131 : 0))
        return "there is no such attribute";
    if (info->result_count && operands[0].kind == OPERAND_NONE && instruction->modifiers & MODIFIER_GLC)
        return "an atomic with glc needs a result";
    if (info->operands[0].slot == SLOT_ECHO && operand_is_physical_vgpr(&operands[0]) &&
        operands[0].index != operands[1].index)
        return "this atomic's result must start at the register of its data";
    if (info->format == FORMAT_MUBUF && instruction->modifiers & (MODIFIER_OFFEN | MODIFIER_IDXEN) &&
        operands[info->operand_count - 3].kind == OPERAND_NONE)
        return "offen and idxen need an address";
    if (info->format == FORMAT_SCRATCH && !has_legal_scratch_address(target, instruction))
        return "on this processor a scratch address is either a VGPR or an SGPR";
    if (instruction->modifiers & MODIFIER_COMPRESSED &&
        !(is_same_source(&operands[0], &operands[1]) && is_same_source(&operands[2], &operands[3])))
        return "a compressed export names each of its registers twice";
    if (info->format == FORMAT_EXP && !layout_export_target(target, instruction))
        return "the export's target is not one that the hardware has";
    return info->format == FORMAT_MIMG ? check_image(target, instruction) : NULL;
}

/* Nearly every operand is a plain SGPR or VGPR tuple that fits, and is spared the search for a reason. */
static bool is_fitting_register(const Target *target, const Operand *operand, const OperandInfo *info)
{
    unsigned reg = operand->index;
    unsigned width = operand->width;
    if (operand->kind != OPERAND_PHYSICAL || operand->flags & OPERAND_MODIFIERS || !width ||
        width != info->width)
        return false;
    if (reg >= REG_VGPR0)
        return info->accepts & ACCEPTS_VGPR && reg <= REG_AGPR0 - width && (width == 1 || reg % 2 == 0);
    unsigned alignment = width <= 2 ? width : 4;
    return info->accepts & ACCEPTS_SGPR && reg + width <= target->processor->sgpr_count &&
           !(reg & (alignment - 1));
}

static const char *check_operands(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    bool has_row_widths =
        !(info->effects & (MATRIX | CONVERGENT)) && !(instruction->modifiers & MODIFIER_TFE);
    for (unsigned i = 0; i < info->operand_count; i++) {
        if (has_row_widths && is_fitting_register(target, &instruction->operands[i], &info->operands[i]))
            continue;
        const char *why = legality_check_operand(target, instruction, i);
        if (why)
            return why;
    }
    return NULL;
}

/* No fewer than read over the constant bus. */
static unsigned count_scalar_sources(const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    unsigned count = info->effects & (READS_VCC | READS_M0) ? 1 : 0;
    for (unsigned i = info->result_count; i < info->operand_count; i++)
        if (!operand_is_physical_vgpr(&instruction->operands[i]))
            count++;
    return count;
}

/* An SWMMAC's index VGPR has room for the indices of this many instructions. */
static unsigned count_index_keys(const Target *target, Opcode opcode)
{
    if (opcode == M_v_swmmac_i32_16x16x64_iu4)
        return target->mask_width;
    return opcode == M_v_swmmac_i32_16x16x32_iu4 ? 2 : 2U * target->mask_width;
}

static const char *check_part_selectors(const Target *target, const Instruction *instruction)
{
    if (instruction_is_swmmac(instruction) &&
        instruction->control >= count_index_keys(target, instruction->opcode))
        return "the index has no such key";
    if (instruction->control & ~(uint32_t)instruction_info(instruction)->op_sel)
        return "this op_sel does not fit the instruction's operands";
    if (instruction->control && layout_is_short(layout_of(instruction)))
        return "this encoding has no op_sel";
    return NULL;
}

static const char *check_encoding(const Target *target, const Instruction *instruction)
{
    const char *why = layout_why_no_encoding(target, instruction);
    if (why)
        return why;
    if (instruction->encoding == ENCODING_SDWA)
        return check_sdwa(instruction);
    if (layout_is_short(layout_of(instruction)))
        return check_short_operands(target, instruction);
    return NULL;
}

const char *target_why_illegal(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (info->format == FORMAT_PSEUDO)
        return NULL;
    if (instruction->operand_count < info->operand_count)
        return "it has too few operands";
    const char *why = check_encoding(target, instruction);
    if (!why)
        why = check_operands(target, instruction);
    if (!why && instruction->modifiers && instruction->modifiers & ~allowed_modifiers(target, instruction))
        why = "it has a modifier that this instruction or encoding lacks";
    if (!why && encoding_is_dpp(instruction->encoding))
        why = check_dpp(target, instruction);
    if (why)
        return why;
    if (info->format == FORMAT_SMEM || format_is_vector_io(info->format))
        return check_memory(target, instruction);
    if (layout_interpolates_from_lds(info->layout))
        return check_interpolation(instruction);
    if (opcode_is_mfma(instruction->opcode))
        return mfma_why_illegal(instruction);
    if (info->op_sel)
        why = check_part_selectors(target, instruction);
    if (!why && count_scalar_sources(instruction) > 1)
        why = check_bus(target, instruction, NULL);
    return why;
}

/* ---- Dual issue ---- */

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
    const Operand *x = port_operand(first, port);
    const Operand *y = port_operand(second, port);
    return x && y && operand_is_physical_vgpr(x) && operand_is_physical_vgpr(y) &&
           x->index % banks == y->index % banks;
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
    if (!why)
        why = target_why_illegal(target, second);
    if (why)
        return why;
    if (first->operands[0].index % 2 == second->operands[0].index % 2)
        return "a dual issue needs one even and one odd result";
    if (first->opcode == M_v_mov_b32 && second->opcode == M_v_mov_b32 &&
        target_family(target)->dual_moves_share_banks)
        return check_bus(target, first, second);
    if (share_bank(first, second, 0, 4) || share_bank(first, second, 1, 4) || share_bank(first, second, 2, 2))
        return "the halves of a dual issue read the same VGPR bank";
    return check_bus(target, first, second);
}
