#include "view/list.h"

#include <stdint.h>

#include "base/array.h"
#include "view/event.h"

#define WHEEL_ROWS 3

/* So many rows stay in sight beyond the cursor. */
#define MARGIN 2

static int64_t
distance_of(const struct pt_view_list *list, int key)
{
	const int page = PT_MAX(list->height - 1, 1);

	switch (key) {
	case PT_PRESS_UP:
		return -1;
	case PT_PRESS_DOWN:
		return 1;
	case PT_MOUSE_WHEEL_UP:
		return -WHEEL_ROWS;
	case PT_MOUSE_WHEEL_DOWN:
		return WHEEL_ROWS;
	case PT_PRESS_PAGE_UP:
		return -page;
	case PT_PRESS_PAGE_DOWN:
		return page;
	case PT_PRESS_HOME:
		return -INT32_MAX;
	case PT_PRESS_END:
		return INT32_MAX;
	default:
		return 0;
	}
}

bool
pt_view_list_move(struct pt_view_list *list, int key)
{
	const int64_t distance = distance_of(list, key);
	const int64_t to =
	    PT_MIN((int64_t)list->cursor + distance, (int64_t)list->count - 1);

	list->cursor = (size_t)PT_MAX(to, 0);
	return distance != 0;
}

void
pt_view_list_fit(struct pt_view_list *list, int height)
{
	const size_t rows = (size_t)PT_MAX(height, 1);
	const size_t margin = PT_MIN(MARGIN, (rows - 1) / 2);

	list->height = PT_MAX(height, 0);
	list->cursor = PT_MIN(list->cursor, PT_MAX(list->count, 1) - 1);
	/* After a jump off the screen, the cursor goes in the middle. */
	if (list->cursor + 1 < list->first || list->cursor > list->first + rows)
		list->first = list->cursor - PT_MIN(list->cursor, rows / 2);
	if (list->cursor < list->first + margin)
		list->first = list->cursor - PT_MIN(list->cursor, margin);
	if (list->cursor + margin >= list->first + rows)
		list->first = list->cursor + margin + 1 - rows;
	list->first =
	    PT_MIN(list->first, list->count - PT_MIN(list->count, rows));
}

size_t
pt_view_list_shown(const struct pt_view_list *list)
{
	return PT_MIN(list->count - list->first, (size_t)list->height);
}
