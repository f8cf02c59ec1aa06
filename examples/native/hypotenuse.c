/* The host library for `minigcn-run --native`. hypotenuse.ll is the GPU's version of `hypotenuse`, and
 * leaves `square` to this library.
 *
 *     cc -shared -fPIC -ffp-contract=off examples/native/hypotenuse.c -o hypotenuse.so -lm
 *     minigcn-run --native hypotenuse.so examples/native/hypotenuse.ll 'f32[3,5,8]' '[4,12,15]' '[0,1,2]'
 *     minigcn-run --native hypotenuse.so --compare examples/native/hypotenuse.ll
 */
#include <math.h>

float square(float x);
float hypotenuse(const float *sides, float other, int index);

float square(float x)
{
    return x * x;
}

float hypotenuse(const float *sides, float other, int index)
{
    return sqrtf(square(sides[index]) + square(other));
}
