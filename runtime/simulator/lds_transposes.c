/* gfx950's transposing reads of LDS. Each lane loads from its own address, as usual. What 16 lanes have
 * loaded, laid end to end, is a matrix of 16 columns, and each of 16 lanes then gets one column. */
#include "runtime/simulator/access.h"

enum { LANES = 64, COLUMNS = 16, MOST_ROWS = 16 };

/* The matrix that a lane loads a piece of, times 16, plus the number of that piece. With 6-bit elements, the
 * lanes of a half of the wave change matrices after every four. */
static unsigned piece_of(unsigned lane, unsigned width)
{
    if (width != 6)
        return lane;
    return (lane & 32) | (lane & 4) << 2 | (lane & 24) >> 1 | (lane & 3);
}

static void check_lanes(Wave *wave, const AccessPlan *plan)
{
    if (wave_exec(wave) != UINT64_MAX)
        wave_fault(wave, "a transposing read needs all lanes or none");
    for (unsigned lane = 0; lane < LANES && plan->size == 8; lane++)
        if ((wave_lanes(wave, plan->address.index)[lane] + (uint32_t)plan->offset) % plan->size)
            wave_fault(wave, "lane %u has a misaligned address", lane);
}

void access_transposed_lds(Wave *wave, const Step *step)
{
    const AccessPlan *plan = step->access;
    if (!wave_exec(wave))
        return;
    check_lanes(wave, plan);
    access_plain(wave, step);

    unsigned width = plan->type.bits, rows = 8 * plan->size / width;
    uint16_t columns[LANES][MOST_ROWS];
    for (unsigned lane = 0; lane < LANES; lane++) {
        unsigned piece = piece_of(lane, width);
        for (unsigned i = 0; i < rows; i++) {
            unsigned place = piece % COLUMNS * rows + i;
            columns[piece - piece % COLUMNS + place % COLUMNS][place / COLUMNS] =
                (uint16_t)wave_read_field(wave, &plan->result, lane, i * width, width);
        }
    }
    for (unsigned lane = 0; lane < LANES; lane++)
        for (unsigned row = 0; row < rows; row++)
            wave_write_field(wave, &plan->result, lane, row * width, width, columns[lane][row]);
}
