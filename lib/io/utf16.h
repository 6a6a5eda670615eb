/* UTF-16 text, as Windows PowerShell's > writes it. */
#ifndef PT_IO_UTF16_H
#define PT_IO_UTF16_H

#include "io/input.h"

/* Whether the input starts with a byte-order mark of UTF-16. */
bool pt_utf16_starts(struct pt_str head);

/* The text in UTF-8. The input must outlive it. */
struct pt_input *pt_utf16_open(struct pt_input *, struct pt_error *);

#endif
