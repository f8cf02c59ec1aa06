/* Reading and printing the names of image intrinsics. One row of ir/intrinsics.def serves every variant and
 * dimension of an operation:
 *
 *     amdgcn.image.sample  .c.lz    .2d        .nortn
 *     operation            variant  dimension  the end of the operation's name, if it has one */
#include "ir/image_name.h"

/* clang-format off */
static const char *const dimensions[] = {
    [IR_IMAGE_1D]       = ".1d",      [IR_IMAGE_2D]            = ".2d",
    [IR_IMAGE_3D]       = ".3d",      [IR_IMAGE_CUBE]          = ".cube",
    [IR_IMAGE_1D_ARRAY] = ".1darray", [IR_IMAGE_2D_ARRAY]      = ".2darray",
    [IR_IMAGE_2D_MSAA]  = ".2dmsaa",  [IR_IMAGE_2D_ARRAY_MSAA] = ".2darraymsaa",
};

enum { LEVEL_CHOICES = IR_IMAGE_BIAS | IR_IMAGE_GRADIENT | IR_IMAGE_LEVEL | IR_IMAGE_LEVEL_ZERO };

typedef enum { OF_SAMPLES = 1, OF_GATHERS = 2, OF_TEXELS = 4 } VariantSet;

/* In the order in which a name holds them. */
static const struct {
    const char *name;
    uint8_t sets; /* VariantSets */
    uint8_t variant, excludes;
} variants[] = {
    {".c",   OF_SAMPLES | OF_GATHERS, IR_IMAGE_COMPARE},
    {".b",   OF_SAMPLES | OF_GATHERS, IR_IMAGE_BIAS},
    {".cd",  OF_SAMPLES,              IR_IMAGE_GRADIENT | IR_IMAGE_COARSE, LEVEL_CHOICES},
    {".d",   OF_SAMPLES,              IR_IMAGE_GRADIENT,                   LEVEL_CHOICES},
    {".l",   OF_SAMPLES | OF_GATHERS, IR_IMAGE_LEVEL,                      LEVEL_CHOICES},
    {".lz",  OF_SAMPLES | OF_GATHERS, IR_IMAGE_LEVEL_ZERO,                 LEVEL_CHOICES},
    {".cl",  OF_SAMPLES | OF_GATHERS, IR_IMAGE_CLAMP,                      IR_IMAGE_LEVEL | IR_IMAGE_LEVEL_ZERO},
    {".o",   OF_SAMPLES | OF_GATHERS, IR_IMAGE_OFFSET},
    {".mip", OF_TEXELS,               IR_IMAGE_LEVEL},
};
/* clang-format on */

/* Sets of dimensions. */
enum {
    ANY_DIMENSION = 0xff,
    MULTISAMPLED = 1 << IR_IMAGE_2D_MSAA | 1 << IR_IMAGE_2D_ARRAY_MSAA,
    PLANES = 1 << IR_IMAGE_2D | 1 << IR_IMAGE_CUBE | 1 << IR_IMAGE_2D_ARRAY,
};

/* The names that an operation has. */
typedef struct {
    unsigned variants; /* a VariantSet, or 0 */
    unsigned dimensions;
    const char *ending;
} Names;

static Names names_of(IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IR_amdgcn_image_sample: return (Names){OF_SAMPLES, ~MULTISAMPLED, ""};
    case IR_amdgcn_image_sample_nortn: return (Names){OF_SAMPLES, ~MULTISAMPLED, ".nortn"};
    case IR_amdgcn_image_gather4: return (Names){OF_GATHERS, PLANES, ""};
    case IR_amdgcn_image_getlod: return (Names){0, ~MULTISAMPLED, ""};
    case IR_amdgcn_image_msaa_load:
    case IR_amdgcn_image_msaa_load_x: return (Names){0, MULTISAMPLED, ""};
    case IR_amdgcn_image_load:
    case IR_amdgcn_image_store: return (Names){OF_TEXELS, ANY_DIMENSION, ""};
    default: return (Names){0, ANY_DIMENSION, ""};
    }
}

/* The row's name without its ending. */
static String operation_of(IrIntrinsic intrinsic)
{
    String name = string_from(ir_intrinsic_name(intrinsic));
    name.length -= strlen(names_of(intrinsic).ending);
    return name;
}

static bool take_prefix(String *name, String prefix)
{
    if (!string_starts_with(*name, prefix) ||
        (name->length > prefix.length && name->bytes[prefix.length] != '.'))
        return false;
    *name = (String){name->bytes + prefix.length, name->length - prefix.length};
    return true;
}

bool ir_take_name_parts(String *name, const char *parts)
{
    return name->length && name->bytes[0] == parts[0] && take_prefix(name, string_from(parts));
}

bool ir_take_image_name(String *name, IrIntrinsicName *found)
{
    Names names = names_of(found->intrinsic);
    if (!take_prefix(name, operation_of(found->intrinsic)))
        return false;
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        if (variants[i].sets & names.variants && !(found->variant & variants[i].excludes) &&
            ir_take_name_parts(name, variants[i].name))
            found->variant |= variants[i].variant;
    if (found->variant) /* a multisampled image has no levels */
        names.dimensions &= ~MULTISAMPLED;
    for (size_t i = 0; i < COUNT_OF(dimensions); i++) {
        if (names.dimensions >> i & 1 && ir_take_name_parts(name, dimensions[i])) {
            found->dimension = (uint8_t)i;
            return take_prefix(name, string_from(names.ending));
        }
    }
    return false;
}

void ir_print_image_name(Text *out, const IrValue *call)
{
    Names names = names_of(call->intrinsic);
    text_format(out, "%.*s", STRING_ARGUMENTS(operation_of(call->intrinsic)));
    unsigned left = call->image.variant;
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        if (variants[i].sets & names.variants && (left & variants[i].variant) == variants[i].variant) {
            text_put(out, variants[i].name);
            left &= ~variants[i].variant;
        }
    }
    text_put(out, dimensions[call->image.dimension]);
    text_put(out, names.ending);
}
