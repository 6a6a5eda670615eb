/* Any bytes as safe UTF-8 text, and back. */
#ifndef PT_BASE_TEXT_H
#define PT_BASE_TEXT_H

#include "base/buf.h"

/* Stands for the part of a name that a report had no room for. */
#define PT_ELLIPSIS "…"

/* The length of the character that starts the text, or 0 if it is invalid. */
size_t pt_utf8_next(struct pt_str, uint32_t *code_point);

/* The longest start of at most max bytes that splits no character. */
struct pt_str pt_utf8_cut(struct pt_str, size_t max);

/*
 * Each of these appends to the buffer. All turn invalid UTF-8 into \xHH.
 *
 * pt_escape	the stream's form, which text and tsv reports use too:
 *		\t \n \r \\, and \xHH for other control characters, and
 *		for those that change the direction of text
 * pt_escape_key	the same, and \xHH for = and #
 * pt_escape_tsv	the same, and \x22 for a leading quote, which a reader
 *of CSV would take for the start of a quoted field pt_sanitize	for messages: as
 *pt_escape, but a backslash stays single
 * pt_repair_utf8	nothing more, for formats that must be valid UTF-8
 * pt_quote_json	a JSON string, with its quotes
 */
void pt_escape(struct pt_buf *, struct pt_str);
void pt_escape_key(struct pt_buf *, struct pt_str);
void pt_escape_tsv(struct pt_buf *, struct pt_str);
void pt_sanitize(struct pt_buf *, struct pt_str);
void pt_repair_utf8(struct pt_buf *, struct pt_str);
void pt_quote_json(struct pt_buf *, struct pt_str);

/*
 * Undo pt_escape. The result is the text itself if it has no backslash, else
 * it replaces the contents of scratch. A backslash that starts no escape
 * stands for itself.
 */
struct pt_str pt_unescape(struct pt_buf *scratch, struct pt_str);

/* The terminal columns that escaped text takes. Needs a UTF-8 LC_CTYPE. */
size_t pt_text_width(struct pt_str);

/* Append escaped text in at most width columns, eliding its middle. */
void pt_text_fit(struct pt_buf *, struct pt_str, size_t width);

#endif
