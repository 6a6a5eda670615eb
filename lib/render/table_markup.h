/* How each style of table spells its text, and the tags of one in HTML. */
#ifndef PT_RENDER_TABLE_MARKUP_H
#define PT_RENDER_TABLE_MARKUP_H

#include "render/table.h"

/* The most columns of one name that HTML holds. */
#define PT_HTML_NAME 240

/* Append any bytes so that they stay text in that style. */
void pt_style_escape(
    struct pt_buf *, enum pt_style, struct pt_str, struct pt_buf *scratch);

/* Cells and rows have no end tags, which HTML does not need. */
void pt_html_table_start(
    struct pt_buf *, const struct pt_column *, size_t count);
#define PT_HTML_TABLE_END "</table></div>\n"
/* The number, unless it is "", is what the cell is sorted by. */
void pt_html_cell_start(struct pt_buf *, const struct pt_column *,
    enum pt_color, const char *number);
void pt_html_paragraph(struct pt_buf *, enum pt_color, struct pt_str text);

#endif
