#include "format/format.h"

/* Neither read nor written yet. */
const struct pt_format pt_format_aotprofile = {.name = "aotprofile"};
