/* How many programs a second one core generates, compiles with every verifier, runs and compares.
 * Usage: fuzz-speed [COUNT [CPU [ATTRIBUTES]]] */
#include "fuzz/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int count, char **arguments)
{
    uint64_t programs = count > 1 ? strtoull(arguments[1], NULL, 10) : 10000, agreed = 0;
    Setup setup = {count > 2 ? arguments[2] : NULL, count > 3 ? arguments[3] : NULL};
    clock_t start = clock();
    for (uint64_t seed = 0; seed < programs; seed++) {
        Result result;
        check_genome(&setup, (Genome){seed}, &result);
        agreed += result.kind == RESULT_AGREED;
    }
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("%.0f programs, of which %.0f agreed, in %.2f s of processor time: %.0f a second\n",
           (double)programs, (double)agreed, seconds, (double)programs / seconds);
    return 0;
}
