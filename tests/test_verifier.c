/* The machine verifier, on faults that MIR text cannot spell. */
#include "mir/text.h"
#include "mir/verify.h"

#include <stdarg.h>

#include <cmocka.h>

static bool verifies(Context *c, const MirFunction *function)
{
    if (setjmp(c->diagnostic.unwind))
        return false;
    mir_verify(c, function, DIAG_INTERNAL);
    return true;
}

static void an_instruction_without_an_opcode_is_refused_in_every_form(void **state)
{
    (void)state;
    static const MirForm forms[] = {FORM_SSA, FORM_VIRTUAL, FORM_PHYSICAL, FORM_HARDWARE};
    static const Opcode no_opcodes[] = {M_none, M_COUNT};
    Context *c = context_new();
    String source = STRING("---\nname: f\nbody: |\n  bb.0:\n    S_NOP 0\n    S_ENDPGM 0\n...\n");
    MirFunction *function = mir_parse(c, source, STRING("gfx1100"), STRING(""))->functions.items[0];
    Instruction *nop = &function->blocks.items[0].first->machine;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        function->form = forms[i];
        nop->opcode = M_s_nop;
        assert_true(verifies(c, function));
        for (size_t j = 0; j < COUNT_OF(no_opcodes); j++) {
            nop->opcode = (uint16_t)no_opcodes[j];
            assert_false(verifies(c, function));
            assert_int_equal(c->diagnostic.kind, DIAG_INTERNAL);
            assert_non_null(strstr(c->diagnostic.message, "has no opcode"));
        }
    }
    context_free(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_instruction_without_an_opcode_is_refused_in_every_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
