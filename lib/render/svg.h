/* Any bytes as the text of an element or attribute, in SVG or HTML. */
#ifndef PT_RENDER_SVG_H
#define PT_RENDER_SVG_H

#include "base/buf.h"

/* The most columns of one name that a picture holds. */
#define PT_SVG_NAME 500

/*
 * Append the text in at most so many columns, eliding its middle. Control
 * characters and invalid UTF-8 are spelled as in messages. Returns the columns.
 */
size_t pt_svg_text(struct pt_buf *, struct pt_str, size_t columns);

/* The same with nothing elided. */
void pt_svg_whole_text(struct pt_buf *, struct pt_str);

/*
 * The same for a function in a narrow place. This gives up first the packages
 * and classes at the start of its name, and then the end.
 */
void pt_svg_label(struct pt_buf *, struct pt_str, size_t columns);

/* Where the last word of "a/b.(*C).d" or "a::b::d<e::f>(g)" starts: at d. */
size_t pt_name_stem(struct pt_str);

#endif
