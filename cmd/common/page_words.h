/* pt-report's command line, split into the words that other tools take. */
#ifndef CMD_COMMON_PAGE_WORDS_H
#define CMD_COMMON_PAGE_WORDS_H

#include "render/html/page.h"
#include "runs.h"

/* own is the table of the tool's own flags. */
void page_words_spell(struct pt_page_words *, const struct run *,
    const struct flag *own, const struct runs_sides *);
void page_words_free(struct pt_page_words *);

#endif
