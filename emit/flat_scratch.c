/* flat_scratch holds the address of a wave's stack memory. Some families can name it as an operand, and in
 * the others it is a pair of hardware registers. */
#include "emit/flat_scratch.h"

#include "target/hardware_registers.h"

static void add_offset(Cursor *at, Operand sum, Operand base, Operand offset)
{
    CURSOR_ADD(at, M_s_add_u32, operand_part(sum, 0, 1), operand_part(base, 0, 1), offset);
    CURSOR_ADD(at, M_s_addc_u32, operand_part(sum, 1, 1), operand_part(base, 1, 1), operand_immediate(0));
}

static void set_hardware_register(Cursor *at, unsigned number, Operand value)
{
    HardwareField whole = {number, .first_bit = 0, .bit_count = 32};
    CURSOR_ADD(at, M_s_setreg_b32, operand_immediate(hardware_field_immediate(whole)), value);
}

void flat_scratch_set(Cursor *at, Operand base, Operand offset)
{
    if (register_is_present(at->function->target, REG_FLAT_SCRATCH_LO, 2)) {
        add_offset(at, operand_physical(REG_FLAT_SCRATCH_LO, 2), base, offset);
        return;
    }
    add_offset(at, base, base, offset);
    set_hardware_register(at, HWREG_FLAT_SCRATCH_LO, operand_part(base, 0, 1));
    set_hardware_register(at, HWREG_FLAT_SCRATCH_HI, operand_part(base, 1, 1));
}
