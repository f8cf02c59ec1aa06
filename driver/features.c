/* The table of LLVM's target features for AMDGPU. docs/command-line.md gives it in short. */
#include "driver/features.h"

#include "support/array.h"

typedef enum {
    UNKNOWN,
    OBEYED,
    HARMLESS,
    ONLY_OFF, /* minigcn cannot do what it asks for */
    ALWAYS_ON /* not minigcn's choice, so -mattr cannot switch it off */
} Treatment;

/* clang-format off */
/* A name may begin or end with *, which stands for anything. The first row that matches counts. */
static const struct {
    Treatment treatment;
    const char *reason, *names;
} rows[] = {
    {OBEYED, NULL, "wavefrontsize32 wavefrontsize64 cumode xnack sramecc"},
    {ONLY_OFF, "no processor has waves of 16 lanes", "wavefrontsize16"},
    {ONLY_OFF, "the code counts on a work-group's waves sharing their caches", "tgsplit"},
    {ONLY_OFF, "the code does not wait after each memory access", "precise-memory"},
    {ONLY_OFF, "stores get only the cache bits that the memory model asks for", "force-store-sc0-sc1"},
    {ONLY_OFF, "VGPRs are allocated at launch, and saved one at a time", "dynamic-vgpr* block-vgpr-csr"},
    {ONLY_OFF, "the processor alone decides where a work-group's ids arrive", "architected-sgprs"},
    {ALWAYS_ON, "the stack is always reached with scratch instructions", "enable-flat-scratch"},
    {ALWAYS_ON, "the runtime sets that up, so it follows from the triple's OS",
     "trap-handler unaligned-access-mode flat-for-global"},
    {HARMLESS, "it tunes one of LLVM's optimisations, or its output",
     "promote-alloca load-store-opt si-scheduler enable-ds128 unsafe-ds-offset-folding real-true16 "
     "max-private-element-size-* relaxed-buffer-oob-mode dumpcode DumpCode assembler-permissive-wavesize "
     "enable-prt-strict-null code-object-v3"},
    {HARMLESS, "it names instructions, and the processor's own row says which it has",
     "*-insts *-inst *-encoding atomic-* flat-* scalar-* sdwa* dpp* vop* permlane* s-mem* "
     "shader-cycles-* minimum3-* min3-* a16 g16 r128-a16 mimg-r128 fp64 fmaf gds gws movrel true16 "
     "salu-float pseudo-scalar-trans packed-fp32-ops vgpr-index-mode 64-bit-literals inv-2pi-inline-imm "
     "no-sdst-cmpx clusters lds-barrier-arrive-atomic point-sample-accel wait-xcnt"},
    {HARMLESS, "it describes the hardware, as the processor's own row does",
     "gfx* *-islands *-bug *-hazard *-support *-rate-64-ops *-prefetch fast-* addressablelocalmemorysize* "
     "localmemorysize* ldsbankcount* max-hard-clause-length-* default-component-* unaligned-* "
     "1024-addressable-vgprs 45-bit-num-records-buffer-resource allocate1_5xvgprs aperture-regs "
     "agent-scope-fine-grained-remote-memory-atomics architected-flat-scratch auto-waitcnt-before-barrier "
     "back-off-barrier d16-write-vgpr32 emulated-system-scope-atomics globally-addressable-scratch "
     "kernarg-preload packed-tid required-export-priority requires-cov6 restricted-soffset "
     "setreg-vgpr-msb-fixup trig-reduced-range unpacked-d16-vmem vgpr-align2 vmem-write-vgpr-in-order vscnt "
     "waits-before-system-scope-stores"},
};
/* clang-format on */

static bool matches(String name, String pattern)
{
    String rest = {pattern.bytes + 1, pattern.length - 1};
    if (pattern.bytes[0] == '*')
        return name.length >= rest.length &&
               string_equal((String){name.bytes + name.length - rest.length, rest.length}, rest);
    if (pattern.bytes[rest.length] == '*')
        return string_starts_with(name, (String){pattern.bytes, rest.length});
    return string_equal(name, pattern);
}

static Treatment treatment_of(String name, const char **reason)
{
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        *reason = rows[row].reason;
        for (String patterns = string_from(rows[row].names); patterns.length;)
            if (matches(name, string_take_field(&patterns, ' ')))
                return rows[row].treatment;
    }
    *reason = "minigcn does not know it; -mattr=help lists those that change the code";
    return UNKNOWN;
}

bool features_take(String *list, FeatureWish *wish)
{
    String word = {0};
    while (list->length && !word.length)
        word = string_take_field(list, ',');
    if (!word.length)
        return false;
    size_t sign_length = word.bytes[0] == '+' || word.bytes[0] == '-';
    *wish = (FeatureWish){{word.bytes + sign_length, word.length - sign_length}, word.bytes[0] != '-'};
    return true;
}

static _Noreturn void refuse(Context *c, FeatureWish wish, Location location, const char *reason)
{
    diag_fail(c, DIAG_UNSUPPORTED, location, "the target feature '%c%.*s' is not supported: %s",
              wish.is_on ? '+' : '-', STRING_ARGUMENTS(wish.name), reason);
}

/* A feature that we do not know is off already. */
bool features_obey_attribute(Context *c, FeatureWish wish, Location location)
{
    const char *reason;
    Treatment treatment = treatment_of(wish.name, &reason);
    if (wish.is_on && (treatment == UNKNOWN || treatment == ONLY_OFF))
        refuse(c, wish, location, reason);
    return treatment == OBEYED;
}

String features_of_option(Context *c, String list)
{
    Text obeyed = {.arena = &c->module};
    for (FeatureWish wish; features_take(&list, &wish);) {
        const char *reason;
        Treatment treatment = treatment_of(wish.name, &reason);
        if (treatment == UNKNOWN || treatment == (wish.is_on ? ONLY_OFF : ALWAYS_ON))
            refuse(c, wish, NO_LOCATION, reason);
        if (treatment == OBEYED)
            text_format(&obeyed, "%c%.*s,", wish.is_on ? '+' : '-', STRING_ARGUMENTS(wish.name));
    }
    return text_view(&obeyed);
}
