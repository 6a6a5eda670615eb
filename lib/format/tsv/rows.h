/* Records as the rows of a table, each of which stands by itself. */
#ifndef PT_FORMAT_TSV_ROWS_H
#define PT_FORMAT_TSV_ROWS_H

#include "io/output.h"
#include "model/record.h"

/*
 * The table has a column for each metric that `header` has when the first
 * record comes. The output and that section are borrowed. It takes no PT_EXTRA.
 */
struct pt_sink *pt_tsv_rows_new(
    struct pt_output *, const struct pt_section *header, struct pt_error *);

#endif
