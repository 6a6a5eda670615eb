#include "format/format.h"

/* Not written yet. */
const struct pt_format pt_format_tsv = {.name = "tsv"};
