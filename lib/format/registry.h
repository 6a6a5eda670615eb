/* The table of all formats. */
#ifndef PT_FORMAT_REGISTRY_H
#define PT_FORMAT_REGISTRY_H

#include "codec/format.h"

/* Ends with NULL. */
extern const struct pt_format *const pt_formats[];

/* These fail with a list of the choices. */
const struct pt_format *pt_format_to_read(const char *name, struct pt_error *);
const struct pt_format *pt_format_to_write(const char *name, struct pt_error *);

/* The format to write that the file's name suggests, or NULL. */
const struct pt_format *pt_format_of_path(const char *path);

#endif
