#include "format/pprof/threads.h"

#include "base/array.h"
#include "base/text.h"
#include "model/attrs.h"

/* The best first, which is also the one that is written. */
static const char *const name_keys[] = {
    "thread", "thread name", "thread_name", "thread.name", NULL};
static const char *const id_keys[] = {
    "thread_id", "thread native id", "thread id", "thread.id", NULL};

/* Attrs of a thread that are labels of the same name. */
static const char *const process_keys[] = {PT_ATTR_PID, PT_ATTR_PROCESS};

static struct pt_str
first_value(struct pt_str labels, const char *const *keys)
{
	struct pt_str value = {0};

	for (; *keys != NULL && value.len == 0; keys++)
		value = pt_attr_get(labels, *keys);
	return value;
}

static bool
is_among(struct pt_str key, const char *const *keys)
{
	while (*keys != NULL && !pt_str_is(key, *keys))
		keys++;
	return *keys != NULL;
}

bool
pt_is_thread_label(struct pt_str key)
{
	return is_among(key, name_keys) || is_among(key, id_keys);
}

static void
add_escaped(struct pt_buf *list, const char *key, struct pt_str value)
{
	if (value.len == 0)
		return;
	pt_attr_add(list, key, PT_STR(""));
	pt_buf_add(list, value);
}

struct pt_thread
pt_thread_of_labels(struct pt_section *s, struct pt_str labels)
{
	struct pt_thread thread = {0};
	struct pt_buf text = {0};
	struct pt_str name, id;

	if (pt_str_find(labels, PT_STR("thread")) == NULL)
		return thread;
	name = first_value(labels, name_keys);
	id = first_value(labels, id_keys);
	if (name.len > 0)
		thread.name = pt_add_string(s, pt_unescape(&text, name));
	else if (id.len == 0)
		return thread;
	text.len = 0;
	add_escaped(&text, PT_ATTR_TID, id);
	for (size_t i = 0; i < PT_COUNT(process_keys); i++)
		add_escaped(&text, process_keys[i],
		    pt_attr_get(labels, process_keys[i]));
	thread.attrs = pt_add_buf(s, &text);
	pt_buf_free(&text);
	return thread;
}

void
pt_labels_with_thread(struct pt_buf *b, const struct pt_section *s,
    uint32_t labels, uint32_t thread)
{
	const struct pt_thread *t = &s->threads[thread];
	struct pt_str set = pt_labels(s, labels),
		      attrs = pt_string(s, t->attrs);

	pt_attrs_append(b, set);
	if (thread == 0 || first_value(set, name_keys).len > 0)
		return;
	if (t->name != 0)
		pt_attr_add(b, name_keys[0], pt_string(s, t->name));
	if (first_value(set, id_keys).len == 0)
		add_escaped(b, id_keys[0], pt_attr_get(attrs, PT_ATTR_TID));
	for (size_t i = 0; i < PT_COUNT(process_keys); i++)
		if (pt_attr_get(set, process_keys[i]).p == NULL)
			add_escaped(b, process_keys[i],
			    pt_attr_get(attrs, process_keys[i]));
}
