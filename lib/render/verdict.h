/*
 * A comparison and a gate's verdict as plain sentences, for any report. Each
 * function appends whole lines, in which names are already made safe.
 */
#ifndef PT_RENDER_VERDICT_H
#define PT_RENDER_VERDICT_H

#include "analysis/gate.h"

#define PT_NO_STATISTICS \
	"with one run a side the gate is a plain threshold, and cannot tell noise from change"

/* What is compared: "self wall, medians of 10 and 10 runs". */
void pt_compare_title(struct pt_buf *, const struct pt_compare *);
/* How long each side's runs lasted, and their main loop, as far as known. */
void pt_compare_extent(struct pt_buf *, const struct pt_compare *);

/* "The gate fails: 1 of the 10 rows tested grew by more than 5%." */
void pt_verdict_headline(struct pt_buf *, const struct pt_gate *);
/* Why a row failed, in numbers: "Shadows: +39.5 (+19.3%)". */
void pt_verdict_failure(struct pt_buf *, const struct pt_gate *, size_t row);
/* The rows that grew but did not fail, and other reasons for doubt. */
void pt_verdict_caveats(struct pt_buf *, const struct pt_gate *);
/* "b takes the place of a (+2.0%)", for a row that replaces one. */
void pt_verdict_replacement(
    struct pt_buf *, const struct pt_gate *, size_t row);

/* Append a row's name, made safe and cut to a length that suits a sentence. */
void pt_sentence_name(struct pt_buf *, const struct pt_runs *, size_t row);

#endif
