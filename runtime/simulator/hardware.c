/* The processors that the simulator knows, by their numbers in an object's header. */
#include "runtime/simulator/hardware.h"

static const struct {
    uint8_t machine;
    const Hardware *hardware;
} machines[] = {
    {0x2c, &hardware_gfx900}, /* gfx900 */
    {0x51, &hardware_gfx900}, /* gfx9-generic */
    {0x3f, &hardware_gfx90a}, /* gfx90a */
    {0x4c, &hardware_gfx942}, /* gfx942 */
    {0x4f, &hardware_gfx950}, /* gfx950 */
    {0x5f, &hardware_gfx94_generic},

    {0x36, &hardware_gfx103}, /* gfx1030 */
    {0x37, &hardware_gfx103}, /* gfx1031 */
    {0x38, &hardware_gfx103}, /* gfx1032 */
    {0x39, &hardware_gfx103}, /* gfx1033 */
    {0x3e, &hardware_gfx103}, /* gfx1034 */
    {0x3d, &hardware_gfx103}, /* gfx1035 */
    {0x45, &hardware_gfx103}, /* gfx1036 */
    {0x53, &hardware_gfx103}, /* gfx10-3-generic */

    {0x41, &hardware_gfx11},   /* gfx1100 */
    {0x46, &hardware_gfx11},   /* gfx1101 */
    {0x47, &hardware_gfx11},   /* gfx1102 */
    {0x44, &hardware_gfx11},   /* gfx1103 */
    {0x43, &hardware_gfx1150}, /* gfx1150 */
    {0x4a, &hardware_gfx1150}, /* gfx1151 */
    {0x55, &hardware_gfx1150}, /* gfx1152 */
    {0x58, &hardware_gfx1153}, /* gfx1153 */
    {0x54, &hardware_gfx11_generic},

    {0x48, &hardware_gfx12}, /* gfx1200 */
    {0x4e, &hardware_gfx12}, /* gfx1201 */
    {0x59, &hardware_gfx12}, /* gfx12-generic */
};

const Hardware *hardware_find(unsigned machine)
{
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (machines[i].machine == machine)
            return machines[i].hardware;
    return NULL;
}
