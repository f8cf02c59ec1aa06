/* MFMA and SMFMAC: D = A * B + C in one or more independent *blocks*, whatever exec says.
 *
 * A lane holds a piece of one row of A, and of one column of B. Consecutive lanes go through the rows of a
 * block, then through the blocks, and then on to the rows' next pieces. So for 32x32x8 with one block:
 *
 *     lanes  0 to 31    rows 0 to 31, elements 0 to 3
 *     lanes 32 to 63    rows 0 to 31, elements 4 to 7
 *
 * C and D have a column in each lane, and four consecutive rows in four registers. The products are summed as
 * doubles and rounded once, which is more exact than hardware. */
#include "runtime/simulator/mfma.h"

#include "runtime/simulator/lanes.h"
#include "target/mfma.h"

#include <stdlib.h>

enum { LANES = 64, MOST_ELEMENTS = 32 * LANES, MOST_RESULTS = 32, SCALED_RUN = 32 };

/* ---- Factors ---- */

/* gfx90a flushes the 16-bit types and their sums. Floats follow the mode, and the rest are kept. */
static bool flushes(const Wave *wave, const Factor *factor, Mode keeps_floats)
{
    if (factor->kind == FACTOR_FLOAT)
        return !(wave->mode & keeps_floats);
    return factor->kind == FACTOR_SMALL && wave->hardware->matrix_core == CDNA2;
}

static f64 flushed(f64 value, f64 least)
{
    return fabs(value) < least ? copysign(0, value) : value;
}

static f64 element_value(const Wave *wave, const Factor *factor, u64 bits)
{
    enum { XF32_DROPS = 13 };
    if (factor->kind == FACTOR_BYTE)
        return (int8_t)bits;
    if (factor->kind == FACTOR_DOUBLE)
        return double_from_bits(bits);
    if (factor->kind == FACTOR_XF32)
        return float_from_bits((u32)bits >> XF32_DROPS << XF32_DROPS);
    f64 value = factor->format ? small_float_value(factor->format, (u32)bits) : float_from_bits((u32)bits);
    if (!flushes(wave, factor, MODE_FLOAT_DENORMALS_IN))
        return value;
    return flushed(value, factor->format == SMALL_HALF ? 0x1p-14 : 0x1p-126);
}

/* Anything but a VGPR gives its exponent as a float, whichever byte is chosen (LLVM pull request 158117). */
static f64 scale_of(const Wave *wave, const Factor *factor, unsigned lane)
{
    unsigned shift = operand_is_vgpr(&factor->scale) ? 8 * factor->scale_byte : 23;
    return small_float_scale((uint8_t)(wave_read_lane(wave, &factor->scale, lane) >> shift));
}

/* The lane whose registers stand in for those of `lane`. */
static unsigned source_lane(const MfmaPlan *plan, const Factor *factor, unsigned lane)
{
    static const uint8_t rows_of_pattern[8][4] = {{0, 1, 2, 3}, {0, 1, 0, 1}, {2, 3, 2, 3}, {1, 2, 3, 0},
                                                  {0, 0, 0, 0}, {1, 1, 1, 1}, {2, 2, 2, 2}, {3, 3, 3, 3}};
    if (factor == &plan->b)
        return rows_of_pattern[plan->blgp][lane / 16] * 16u + lane % 16;
    unsigned block_bits = ((1u << plan->cbsz) - 1) * plan->side % LANES;
    return (lane & ~block_bits) | (plan->abid * plan->side & block_bits);
}

/* Fills in all rows of A or columns of B, each with `depth` elements, block after block. A lane's second 128
 * bits come after the first 128 of all other lanes, except with 6-bit floats. */
static void read_factor(const Wave *wave, const MfmaPlan *plan, const Factor *factor, unsigned depth,
                        f64 *values)
{
    unsigned lines = plan->side * plan->blocks, count = depth * lines / LANES;
    unsigned piece = factor->operand.width == 8 ? count / 2 : count;
    for (unsigned lane = 0; lane < LANES; lane++) {
        unsigned line = lane % lines, from = source_lane(plan, factor, lane);
        for (unsigned i = 0; i < count; i++) {
            unsigned k = i / piece * (depth / 2) + lane / lines * piece + i % piece;
            f64 value = element_value(
                wave, factor,
                wave_read_field(wave, &factor->operand, from, i * factor->width, factor->width));
            if (factor->scale.kind != OPERAND_NONE)
                value *= scale_of(wave, factor, k / SCALED_RUN * plan->side + line);
            values[line * depth + k] = plan->negates[factor == &plan->b] ? -value : value;
        }
    }
}

/* For each element of A, the element of B's columns that it meets. A sparse A has two of every four, and two
 * bits in the same lane say which. */
static void find_partners(const Wave *wave, const MfmaPlan *plan, unsigned depth, uint8_t *partners)
{
    unsigned count = depth * plan->side / LANES;
    for (unsigned lane = 0; lane < LANES; lane++) {
        u32 indices = (u32)wave_read_lane(wave, &plan->indices, lane) >> plan->index_shift;
        for (unsigned i = 0; i < count; i++) {
            unsigned k = lane / plan->side * count + i;
            partners[lane % plan->side * depth + k] = (uint8_t)(k / 2 * 4 + bit_field(indices, 2 * i, 2));
        }
    }
}

/* ---- Results ---- */

/* The row, counted through all blocks, of that element of a lane's result. */
static unsigned result_row(const MfmaPlan *plan, unsigned lane, unsigned element)
{
    if (plan->pipe == PIPE_DGEMM)
        return (plan->side == 4 ? lane & 12 : 4 * element) + lane / 16;
    return element / 4 * (4 * LANES / plan->side) + lane / plan->side * 4 + element % 4;
}

static f64 read_addend(const Wave *wave, const MfmaPlan *plan, unsigned lane, unsigned element)
{
    unsigned width = plan->pipe == PIPE_DGEMM ? 64 : 32;
    unsigned first = operand_is_vgpr(&plan->addend) ? element * width : 0; /* a constant serves them all */
    u64 bits = wave_read_field(wave, &plan->addend, lane, first, width);
    if (plan->a.kind == FACTOR_BYTE)
        return (i32)bits;
    if (plan->a.kind == FACTOR_DOUBLE)
        return plan->negates[2] ? -double_from_bits(bits) : double_from_bits(bits);
    f64 value = float_from_bits((u32)bits);
    return flushes(wave, &plan->a, MODE_FLOAT_DENORMALS_IN) ? flushed(value, 0x1p-126) : value;
}

static void write_sum(Wave *wave, const MfmaPlan *plan, unsigned lane, unsigned element, f64 sum)
{
    if (plan->a.kind == FACTOR_DOUBLE) {
        wave_lanes(wave, plan->result.index + 2 * element)[lane] = (u32)double_to_bits(sum);
        wave_lanes(wave, plan->result.index + 2 * element + 1)[lane] = (u32)(double_to_bits(sum) >> 32);
        return;
    }
    if (flushes(wave, &plan->a, MODE_FLOAT_DENORMALS_OUT))
        sum = flushed(sum, 0x1p-126);
    wave_lanes(wave, plan->result.index + element)[lane] =
        plan->a.kind == FACTOR_BYTE ? (u32)(i64)sum : float_to_bits((f32)sum);
}

static f64 add_products(const MfmaPlan *plan, f64 sum, const f64 *row, const f64 *column)
{
    if (plan->pipe == PIPE_DGEMM)
        for (unsigned k = 0; k < plan->depth; k++)
            sum = fma(row[k], column[k], sum);
    else
        for (unsigned k = 0; k < plan->depth; k++)
            sum += row[k] * column[k];
    return sum;
}

static void multiply(Wave *wave, const Step *step)
{
    const MfmaPlan *plan = step->mfma;
    bool is_sparse = plan->indices.kind != OPERAND_NONE;
    unsigned a_depth = is_sparse ? plan->depth / 2 : plan->depth;
    f64 a[MOST_ELEMENTS], b[MOST_ELEMENTS];
    uint8_t partners[MOST_ELEMENTS];
    read_factor(wave, plan, &plan->a, a_depth, a);
    read_factor(wave, plan, &plan->b, plan->depth, b);
    if (is_sparse)
        find_partners(wave, plan, a_depth, partners);

    unsigned count = plan->side * plan->side * plan->blocks / LANES;
    for (unsigned lane = 0; lane < LANES; lane++) {
        f64 sums[MOST_RESULTS];
        for (unsigned i = 0; i < count; i++) {
            size_t row = result_row(plan, lane, i), column = row - row % plan->side + lane % plan->side;
            const f64 *a_row = &a[row * a_depth], *b_column = &b[column * plan->depth];
            sums[i] = read_addend(wave, plan, lane, i);
            if (!is_sparse)
                sums[i] = add_products(plan, sums[i], a_row, b_column);
            for (unsigned k = 0; is_sparse && k < a_depth; k++)
                sums[i] += a_row[k] * b_column[partners[row * a_depth + k]];
        }
        for (unsigned i = 0; i < count; i++)
            write_sum(wave, plan, lane, i, sums[i]);
    }
}

/* ---- Planning ---- */

static Factor small_factor(SmallFloat format)
{
    return (Factor){FACTOR_SMALL, format, small_float_width(format)};
}

static Factor factor_named(const Wave *wave, const char *name)
{
    if (strcmp(name, "i8") == 0)
        return (Factor){FACTOR_BYTE, .width = 8};
    if (strcmp(name, "f32") == 0)
        return (Factor){FACTOR_FLOAT, .width = 32};
    if (strcmp(name, "xf32") == 0)
        return (Factor){FACTOR_XF32, .width = 32};
    if (strcmp(name, "f64") == 0)
        return (Factor){FACTOR_DOUBLE, .width = 64};
    return small_factor(small_float_named(name, wave->hardware->has_fnuz_floats));
}

/* From a mnemonic such as v_mfma_f32_32x32x4_2b_f16 or v_smfmac_f32_16x16x64_bf8_fp8. */
static void plan_shape(const Wave *wave, const char *mnemonic, MfmaPlan *plan)
{
    char *rest;
    plan->side = (unsigned)strtoul(strchr(mnemonic, 'x') + 1, &rest, 10);
    plan->depth = (unsigned)strtoul(rest + 1, &rest, 10);
    plan->blocks = (unsigned)strtoul(rest + 1, NULL, 10);
    if (plan->blocks)
        rest = strchr(rest + 1, '_');
    plan->blocks = MAX(plan->blocks, 1);
    plan->a = factor_named(wave, rest + 1);
    plan->b = factor_named(wave, strrchr(rest, '_') + 1);
}

static void plan_controls(const Wave *wave, const Instruction *instruction, MfmaPlan *plan)
{
    MfmaControl control = mfma_control(instruction->control);
    if (mnemonic_has(instruction, "f8f6f4")) {
        plan->a = small_factor(small_float_numbered(control.cbsz));
        plan->b = small_factor(small_float_numbered(control.blgp));
        plan->a.scale_byte = control.scale_bytes[0];
        plan->b.scale_byte = control.scale_bytes[1];
    } else if (mnemonic_has(instruction, "smfmac")) {
        unsigned set_bits = plan->depth * plan->side / LANES;
        plan->index_shift = control.cbsz % 4 ? 0 : control.abid * set_bits % 32;
    } else if (plan->a.kind == FACTOR_DOUBLE) {
        for (unsigned i = 0; i < 3 && wave->hardware->matrix_core >= CDNA3; i++)
            plan->negates[i] = control.blgp >> i & 1;
    } else {
        plan->cbsz = control.cbsz;
        plan->abid = control.abid;
        plan->blgp = control.blgp;
    }
}

/* A pass gives two rows of the result. From CDNA 3 on it gives four, if the factors are small and there is
 * one block. */
static void plan_timing(const Wave *wave, const Instruction *instruction, MfmaPlan *plan)
{
    MatrixCore core = wave->hardware->matrix_core;
    if (plan->a.kind == FACTOR_DOUBLE) {
        plan->pipe = PIPE_DGEMM;
        plan->passes = plan->side == 4 ? 4 : core == CDNA4 ? 16 : 8;
        return;
    }
    plan->pipe = plan->a.kind == FACTOR_FLOAT && core >= CDNA3 ? PIPE_SGEMM : PIPE_XDL;
    bool has_wide_bytes = mnemonic_has(instruction, "f8f6f4") && (plan->a.width == 8 || plan->b.width == 8);
    bool is_fast = core >= CDNA3 && plan->pipe == PIPE_XDL && plan->blocks == 1 && !has_wide_bytes;
    plan->passes = plan->side / (is_fast ? 4 : 2);
}

static void plan_operands(Wave *wave, Step *step, MfmaPlan *plan)
{
    const Instruction *instruction = step->instruction;
    const Operand *operands = instruction->operands;
    plan->result = operands[0];
    plan->a.operand = operands[1];
    plan->b.operand = operands[2];
    plan->addend = operands[3];
    if (mnemonic_has(instruction, "smfmac")) {
        plan->indices = operands[3];
        plan->addend = plan->result;
        step_add_use(wave, step, &plan->addend, (Use){0});
    }
    if (mnemonic_has(instruction, "scale")) {
        plan->a.scale = operands[4];
        plan->b.scale = operands[5];
    }
    for (unsigned i = 0; i < instruction->operand_count; i++)
        step_add_use(wave, step, &operands[i], (Use){.writes = i == 0});
}

/* A result of more than four registers is written while the addend is still being read. */
static void check_overlap(Wave *wave, const MfmaPlan *plan)
{
    Use result = operand_use(&plan->result), addend = operand_use(&plan->addend);
    if (result.count > 4 && uses_overlap(&result, &addend) && addend.first != result.first)
        wave_hazard(wave, "hazard: its result overlaps a part of the addend");
}

void mfma_prepare(Wave *wave, Step *step)
{
    const Instruction *instruction = step->instruction;
    if (!mnemonic_has(instruction, "mfma") && !mnemonic_has(instruction, "smfmac"))
        return;
    MfmaPlan *plan = ARENA_NEW(wave->group->simulation->program->arena, MfmaPlan);
    plan_shape(wave, instruction_info(instruction)->mnemonic, plan);
    plan_controls(wave, instruction, plan);
    if (!plan->a.width || !plan->b.width)
        return;
    plan_timing(wave, instruction, plan);
    plan_operands(wave, step, plan);
    check_overlap(wave, plan);
    step->is_mfma = true;
    step->mfma = plan;
    step->execute = multiply;
}
