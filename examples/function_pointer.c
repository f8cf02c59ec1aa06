/* Calls GPU code from C through an ordinary function pointer, and launches a kernel on host memory. Both run
 * on the simulator. Build it with `cmake --build build --target function-pointer`. */
#include <minigcn_runtime.h>

#include <stdio.h>

static const char source[] = "define i32 @gcd(i32 %x, i32 %y) {\n"
                             "entry:\n"
                             "  br label %loop\n"
                             "loop:\n"
                             "  %a = phi i32 [%x, %entry], [%b, %loop]\n"
                             "  %b = phi i32 [%y, %entry], [%rest, %loop]\n"
                             "  %rest = urem i32 %a, %b\n"
                             "  %done = icmp eq i32 %rest, 0\n"
                             "  br i1 %done, label %exit, label %loop\n"
                             "exit:\n"
                             "  ret i32 %b\n"
                             "}\n"
                             "define amdgpu_kernel void @all(ptr addrspace(1) %numbers, i32 %y) {\n"
                             "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
                             "  %own = getelementptr i32, ptr addrspace(1) %numbers, i32 %id\n"
                             "  %x = load i32, ptr addrspace(1) %own\n"
                             "  %r = call i32 @gcd(i32 %x, i32 %y)\n"
                             "  store i32 %r, ptr addrspace(1) %own\n"
                             "  ret void\n"
                             "}\n";

static bool demonstrate(MinigcnModule *module)
{
    int (*gcd)(int, int) = (int (*)(int, int))minigcn_function(module, "gcd");
    if (!gcd)
        return false;
    printf("gcd(1071, 462) = %d\n", gcd(1071, 462));

    int numbers[4] = {8, 9, 10, 35}, *pointer = numbers, y = 12;
    const uint32_t size[3] = {4, 1, 1};
    if (!minigcn_share(module, numbers, sizeof numbers) ||
        !minigcn_launch(module, "all", size, size, 0, (const void *[]){&pointer, &y}))
        return false;
    printf("with 12: %d %d %d %d\n", numbers[0], numbers[1], numbers[2], numbers[3]);
    return true;
}

int main(void)
{
    MinigcnModule *module = minigcn_load(source, sizeof source - 1, "gcd.ll", NULL);
    bool done = demonstrate(module);
    if (!done)
        fprintf(stderr, "%s\n", minigcn_error(module));
    minigcn_unload(module);
    return !done;
}
