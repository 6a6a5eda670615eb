/* Searching for functions by a part of their names, whatever its case. */
#ifndef PT_VIEW_SEARCH_H
#define PT_VIEW_SEARCH_H

#include "view/state.h"

/* Take a key while the text is being typed. */
int pt_search_type(struct pt_view *, int key);
void pt_search_clear(struct pt_view_search *);

/* Count the matches again, after the results have changed. */
int pt_search_count(struct pt_view *);

/* Select the match after the selection in the table, or for -1 the one before.
 */
int pt_search_next(struct pt_view *, int step);

bool pt_search_matches(const struct pt_view_search *, struct pt_str name);

#endif
