/* Telling an input's format by its content. */
#ifndef PT_SOURCE_RECOGNIZE_H
#define PT_SOURCE_RECOGNIZE_H

#include "codec/format.h"
#include "io/input.h"

/*
 * Set *format to the highest bidder that bids at least `least`, or to NULL.
 * Fails for a format that pt knows but does not read. Consumes nothing.
 */
int pt_recognize(struct pt_input *, enum pt_bid least,
    const struct pt_format **format, struct pt_error *);

#endif
