/* Telling an input's format by its content. */
#ifndef PT_SOURCE_RECOGNIZE_H
#define PT_SOURCE_RECOGNIZE_H

#include "codec/format.h"
#include "io/input.h"

/*
 * Set *format to the highest bidder, or to NULL. is_member says that the input
 * was found in a folder or archive, where logs and notes lie beside captures.
 * Fails for a format that pt knows but does not read. Consumes nothing.
 */
int pt_recognize(struct pt_input *, bool is_member,
    const struct pt_format **format, struct pt_error *);

/* Fill the error for an input that no format recognises, and return -1. */
int pt_unrecognized(struct pt_input *, struct pt_error *);

/* Whether an input's name is that of a README, notes or the like. */
bool pt_is_documentation(const char *name);

#endif
