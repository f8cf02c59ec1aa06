"""Where minigcn's objects may differ from llc's, and why. Any other difference is a fault.

A row has a pattern for the path of a field, a condition, and the reason. A field that is absent is None.
"""
import re
from collections import namedtuple

Difference = namedtuple("Difference", "path ours theirs our_fields their_fields module")

# Their entry points must set up flat_scratch themselves.
SET_UP_SCRATCH = ("gfx900", "gfx90a", "gfx1030")


def always(_):
    return True


def neighbour(fields, difference, name):
    """The field of that name in the same descriptor, header, kernel or argument."""
    return fields.get(f"{difference.path.rpartition('/')[0]}/{name}")


def owner(difference):
    """PAL's registers name no function. A kernel has the compute stage's."""
    return "kernel" if difference.path.startswith("pal/cs") else difference.path.split("/")[1]


def both_present(difference):
    return difference.ours is not None and difference.theirs is not None


def is_a_little_smaller(difference):
    """By up to 16 bytes a lane. Mesa's register counts the bytes of a whole wave, in units, from bit 12."""
    most = 4 << 12 if difference.path.startswith("mesa") else 16
    return both_present(difference) and difference.ours > 0 and 0 < difference.theirs - difference.ours <= most


def only_llc_sets_up_scratch(difference):
    return difference.module.target.cpu in SET_UP_SCRATCH and difference.theirs - difference.ours in (1, 2)


def is_unread_input(difference):
    return owner(difference) in difference.module.declines_nothing and (
        difference.ours is None or difference.ours < difference.theirs or difference.path.endswith("user_sgprs"))


def calls_weak_definition(difference):
    return f"symbol/{owner(difference)}.callee/section" in difference.our_fields


def is_larger(difference):
    return (difference.ours or 0) > (difference.theirs or 0)


def is_absent(difference):
    return difference.ours is None


def only_we_have_it(difference):
    return difference.theirs is None


def is_preloaded_outside_hsa(difference):
    target = difference.module.target
    preloads = target.cpu in ("gfx90a", "gfx942", "gfx950")
    return preloads and target.system != "hsa" and difference.ours < difference.theirs


ALLOWED = [
    (r"[sv]gpr_count$|sgpr_blocks$|^(?!.*few_waves).*vgpr_blocks$", both_present,
     "Each compiler allocates registers in its own way."),
    (r"^descriptor/.*accum_offset_or_prefetch$", always,
     "Where accumulators start follows from the VGPRs, and minigcn gives no hint for the instruction prefetcher."),
    (r"_ptr$|dispatch_id$|_ids$|user_sgprs$|kernarg_(segment_)?(size|align)$|/.args/", is_unread_input,
     "minigcn enables the inputs that the code reads; llc all that the kernel has not declined."),
    (r"^descriptor/.*preload.length$", lambda difference: owner(difference) in difference.module.declines_nothing
     and is_larger(difference),
     "With fewer inputs enabled there is room to preload more arguments."),
    (r"[.]agpr_count$", is_larger,
     "A callee in another module may use AGPRs. llc counts only those of the kernel's own module."),
    (r"lds_blocks$|extra_lds$", lambda difference: difference.module.target.cpu == "gfx950" and is_larger(difference),
     "gfx950 allots LDS in blocks of 1,280 bytes. llc 22 divides by 2,048, which later versions have mended."),
    (r"_spill_count$", is_absent,
     "The counts of spills are optional, and only inform."),
    (r"(scratch_size|scratch_memory_size|private_segment_fixed_size|stack_size|stack_frame_size_in_bytes)$",
     is_a_little_smaller,
     "llc keeps a word of each frame for its register scavenger."),
    (r"(scratch_size|private_segment_fixed_size|dynamic_stack|rsrc2.scratch)$",
     lambda difference: calls_weak_definition(difference) and is_larger(difference),
     "llc trusts the stack size of a weak callee, which the linker may replace."),
    (r"^descriptor/.*dynamic_stack$",
     lambda difference: difference.our_fields["elf/version"] == 2 and not difference.ours,
     "AMDGPUUsage has this bit only from code object version 5 on."),
    (r"(flat_scratch_init|rsrc2.user_sgprs)$",
     lambda difference: both_present(difference) and only_llc_sets_up_scratch(difference),
     "Where scratch is set up, llc asks for its address even where there is no stack."),
    (r"^pal/cs.rsrc2.user_sgprs$",
     lambda difference: difference.module.target.cpu in SET_UP_SCRATCH and is_larger(difference),
     "PAL has no convention for kernels. llc reads the table's address from s0, which holds another input."),
    (r"^descriptor/.*rsrc2.scratch$",
     lambda difference: difference.module.target.cpu in SET_UP_SCRATCH and is_larger(difference),
     "There a kernel of minigcn's that calls sets up its stack, even if no callee turns out to need one."),
    (r"/SCRATCH_RSRC_DWORD[01]/", only_we_have_it,
     "With no system, a shader there finds its stack by these symbols, as llc's does without flat scratch."),
    (r"cs.rsrc2.user_sgprs$|^header/.*user_sgprs$", is_preloaded_outside_hsa,
     "Outside HSA llc preloads kernel arguments, though nothing there can tell the driver to."),
    (r"^mesa/amdgpu_cs/cs.rsrc2.user_sgprs$", lambda difference: difference.ours == 0,
     "The driver counts a shader's user SGPRs; llc counts the implicit buffer pointer but not the arguments."),
    (r"^mesa/.*/[eghlpv]s.rsrc(1|2.scratch)|^mesa/.*/[eghlv]s.rsrc2", lambda difference: not difference.theirs,
     "Of a graphics stage llc tells Mesa only the register counts; minigcn adds the mode and scratch as for PAL."),
    (r"^mesa/.*/ps_input_ena$",
     lambda difference: difference.ours & difference.theirs == difference.theirs
     and not difference.ours & ~neighbour(difference.our_fields, difference, "ps_input_addr"),
     "A pixel shader must enable one interpolation. llc leaves that to Mesa; minigcn does it as for PAL."),
    (r"^pal/0xb800$|/.wavefront_size$",
     lambda difference: difference.module.target.system == "pal" and only_we_have_it(difference),
     "llc leaves the wave size to PAL's front end, for kernels, ls and es, and from metadata version 3 on."),
    (r"^reference/.*[.]odr/", is_absent,
     "A call to an _odr function stays in its module, since another's copy may have other needs."),
    (r"^symbol/.*/section$",
     lambda difference: both_present(difference) and difference.ours[0].startswith(".data.")
     and difference.ours[:2] == difference.theirs[:2],
     "A section named .data.* is writable even if it holds only constants, as the assembler makes it."),
]


def reason_for(difference):
    for pattern, condition, reason in ALLOWED:
        if re.search(pattern, difference.path) and condition(difference):
            return reason
    return None
