/* Folded stacks: "main;update;draw 42", one stack a line. */
#ifndef PT_FORMAT_FOLDED_FOLDED_H
#define PT_FORMAT_FOLDED_FOLDED_H

#include "codec/decoder.h"

/* The comment that carries the attr "incomplete". */
#define PT_FOLDED_INCOMPLETE "# incomplete: part of the input was lost"

bool pt_folded_is_count(struct pt_str word);

/*
 * If the trimmed text is something, blanks and a count, cut it down to that
 * something, lend the count and return true.
 */
bool pt_folded_take_count(struct pt_str *text, struct pt_str *count);

/* How many counts end a line: 1 or 2. */
extern const struct pt_format_option pt_folded_options[];

int pt_folded_decode(struct pt_decoder *, struct pt_error *);
struct pt_sink *pt_folded_encoder(
    const struct pt_encode_opts *, struct pt_error *);

#endif
