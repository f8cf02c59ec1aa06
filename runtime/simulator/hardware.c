/* The processors that the simulator knows, by their numbers in an object's header. */
#include "runtime/simulator/hardware.h"

static const struct {
    uint8_t machine;
    const Hardware *hardware;
} machines[] = {
    {0x2c, &hardware_gfx900}, /* gfx900 */
    {0x4c, &hardware_gfx942}, /* gfx942 */

    {0x36, &hardware_gfx103}, /* gfx1030 */
    {0x37, &hardware_gfx103}, /* gfx1031 */
    {0x38, &hardware_gfx103}, /* gfx1032 */
    {0x39, &hardware_gfx103}, /* gfx1033 */
    {0x3e, &hardware_gfx103}, /* gfx1034 */
    {0x3d, &hardware_gfx103}, /* gfx1035 */
    {0x45, &hardware_gfx103}, /* gfx1036 */

    {0x41, &hardware_gfx11}, /* gfx1100 */
    {0x46, &hardware_gfx11}, /* gfx1101 */
    {0x47, &hardware_gfx11}, /* gfx1102 */
    {0x44, &hardware_gfx11}, /* gfx1103 */
};

const Hardware *hardware_find(unsigned machine)
{
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (machines[i].machine == machine)
            return machines[i].hardware;
    return NULL;
}
