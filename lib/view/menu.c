#include "view/menu.h"

#include "view/actions.h"

static int
add_item(struct pt_view *v, struct pt_str name, pt_weight weight, bool checked)
{
	struct pt_view_menu *m = &v->menu;
	struct pt_view_item item = {.weight = weight, .checked = checked};

	if (pt_view_add_name(v, name, &item.name) == -1)
		return -1;
	if (PT_GROW(m->items, m->cap, m->list.count + 1) == -1)
		return pt_nomem(&v->e);
	m->items[m->list.count++] = item;
	m->whole += pt_weight_abs(weight);
	return 0;
}

static int
list_threads(struct pt_view *v)
{
	struct pt_by by;
	struct pt_flat threads = {.by = &by};
	struct pt_flat_order order = {.flat = &threads};
	int status = pt_by_parse(&by, "thread", &v->e);

	if (status == 0 &&
	    (status = pt_results_threads(&v->results, &threads, &v->e)) == 0)
		status = pt_flat_order_make(&order, &v->e);
	for (size_t i = 0; status == 0 && i < order.nrows; i++) {
		const struct pt_str name =
		    pt_flat_key(&threads, order.rows[i], 0);

		status = add_item(v, name, order.rows[i]->self,
		    pt_query_keeps_thread(&v->query, name));
	}
	pt_flat_order_free(&order);
	pt_flat_free(&threads);
	return status;
}

static int
list_metrics(struct pt_view *v)
{
	const struct pt_metric_choice *choice = pt_results_choice(&v->results);

	for (uint32_t id = 1; id <= choice->choices.count; id++) {
		const struct pt_str name = choice->choices.at[id];
		const bool chosen =
		    pt_str_equal(name, pt_buf_str(&choice->name));

		if (chosen)
			v->menu.list.cursor = id - 1;
		if (add_item(v, name, 0, chosen) == -1)
			return -1;
	}
	return 0;
}

int
pt_menu_open(struct pt_view *v, enum pt_query_kind kind)
{
	struct pt_view_menu *m = &v->menu;
	const bool threads = kind == PT_QUERY_THREAD;

	*m = (struct pt_view_menu){kind, m->items, .cap = m->cap};
	if ((threads ? list_threads(v) : list_metrics(v)) == -1)
		return -1;
	if (m->list.count > 1)
		v->mode = PT_MODE_MENU;
	else
		pt_view_say(v, "the capture has no other %s",
		    threads ? "thread" : "metric");
	return 0;
}

static size_t
count_checked(const struct pt_view_menu *m)
{
	size_t count = 0;

	for (size_t i = 0; i < m->list.count; i++)
		count += m->items[i].checked;
	return count;
}

static int
add_items(struct pt_view *v, enum pt_query_kind kind, bool checked)
{
	const struct pt_view_menu *m = &v->menu;

	for (size_t i = 0; i < m->list.count; i++)
		if (m->items[i].checked == checked &&
		    pt_query_add(&v->query, kind,
			pt_strings_get(&v->names, m->items[i].name),
			&v->e) == -1)
			return -1;
	return 0;
}

/* The pipeline names the threads to keep or those to drop, whichever are fewer.
 */
static int
apply(struct pt_view *v)
{
	struct pt_view_menu *m = &v->menu;

	for (size_t i = 0; i < m->list.count && !m->toggled; i++)
		m->items[i].checked = i == m->list.cursor;
	if (count_checked(m) == 0) {
		pt_view_say(v, "check at least one thread");
		return 0;
	}
	v->mode = PT_MODE_VIEW;
	if (pt_view_begin_action(v, false) == -1)
		return -1;
	if (2 * count_checked(m) <= m->list.count)
		return add_items(v, m->kind, true);
	if (pt_query_add(&v->query, m->kind, pt_str(NULL, 0), &v->e) == -1)
		return -1;
	return add_items(v, PT_QUERY_EXCLUDE_THREAD, false);
}

/* Check all threads or, if all are checked, none. */
static void
toggle_all(struct pt_view_menu *m)
{
	const bool checked = count_checked(m) < m->list.count;

	for (size_t i = 0; i < m->list.count; i++)
		m->items[i].checked = checked;
	m->toggled = true;
}

int
pt_menu_event(struct pt_view *v, const struct pt_view_event *event)
{
	struct pt_view_menu *m = &v->menu;
	const bool threads = m->kind == PT_QUERY_THREAD;
	int key = event->key;

	if (key == PT_MOUSE_CLICK && event->target.kind == PT_TARGET_ROW &&
	    event->target.index < m->list.count) {
		m->list.cursor = event->target.index;
		key = ' ';
	}
	if (key == PT_PRESS_ENTER || (key == ' ' && !threads))
		return apply(v);
	if (key == ' ') {
		m->items[m->list.cursor].checked ^= true;
		m->toggled = true;
	} else if (key == 'a' && threads) {
		toggle_all(m);
	} else if (key == PT_PRESS_ESC || key == 'q' ||
	    key == (threads ? 't' : 'm')) {
		v->mode = PT_MODE_VIEW;
	} else {
		pt_view_list_move(&m->list, key);
	}
	return 0;
}
