/* The report of pt-report: one HTML file with its style and script inside. */
#ifndef PT_RENDER_HTML_DOCUMENT_H
#define PT_RENDER_HTML_DOCUMENT_H

#include "render/html/page.h"

int pt_document_write(
    struct pt_output *, const struct pt_page_content *, struct pt_error *);

#endif
