/* An event's args: as labels, as a counter's values, or as a CPU profile. */
#include "base/limits.h"
#include "format/chrome/reader.h"
#include "model/attrs.h"

/* A slice's labels may come half from its B and half from its E. */
#define MAX_LABELS (PT_MAX_NAME / 2 - 1)

/* The most that escaping makes of a byte. */
#define ESCAPED_BYTE 4

/* A scalar starts with its kind, and the lengths of its key and text. */
#define SCALAR_HEAD 9

static bool
has_room(const struct pt_buf *b, size_t bytes)
{
	return b->len + ESCAPED_BYTE * bytes + 2 <= MAX_LABELS;
}

/* Args may hold screenshots and scripts, which must not fail the trace. */
void
pt_chrome_add_label(struct pt_chrome_reader *t, struct pt_str key)
{
	const struct pt_str text = t->j.item->text;

	if (key.len > 0 && has_room(&t->args.labels, key.len + text.len))
		pt_label_add(&t->args.labels, key, text);
}

static void
add_scalar(struct pt_buf *b, const struct pt_json_item *item)
{
	const size_t len = SCALAR_HEAD + item->key.len + item->text.len;
	char *p;

	if (!has_room(b, len) || (p = pt_buf_reserve(b, len)) == NULL)
		return;
	p[0] = (char)item->kind;
	pt_store32(p + 1, (uint32_t)item->key.len);
	pt_store32(p + 5, (uint32_t)item->text.len);
	memcpy(p + SCALAR_HEAD, item->key.p, item->key.len);
	memcpy(p + SCALAR_HEAD + item->key.len, item->text.p, item->text.len);
	b->len += len;
}

bool
pt_chrome_next_scalar(struct pt_str *scalars, struct pt_json_item *item)
{
	const char *p = scalars->p;

	if (scalars->len == 0)
		return false;
	item->kind = (enum pt_json_kind)p[0];
	item->key = pt_str(p + SCALAR_HEAD, pt_load32(p + 1));
	item->text = pt_str(item->key.p + item->key.len, pt_load32(p + 5));
	*scalars =
	    pt_str_from(*scalars, SCALAR_HEAD + item->key.len + item->text.len);
	return true;
}

/* Other events use these keys in their own ways, so no kind is refused. */
static void
read_profile_member(struct pt_chrome_reader *t)
{
	struct pt_json *j = &t->j;

	if (pt_json_at(j, "cpuProfile") && pt_json_is(j, PT_JSON_OBJECT))
		pt_v8_read(&t->v8, &t->args.part);
	else if (pt_json_at(j, "timeDeltas") && pt_json_is(j, PT_JSON_ARRAY))
		pt_v8_read_deltas(&t->v8, &t->args.part);
	else if (pt_json_at(j, "startTime"))
		pt_json_parse_time(j->item->text, &t->args.part.start);
}

/* DevTools has what matters one level down: data.url, data.functionName. */
static void
read_nested(struct pt_chrome_reader *t)
{
	struct pt_json *j = &t->j;
	struct pt_buf *key = &t->args.key;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	const bool is_data = pt_json_at(j, "data");
	const size_t prefix = j->item->key.len + 1;

	key->len = 0;
	pt_buf_add(key, j->item->key);
	pt_buf_char(key, '.');
	while (!key->failed && pt_json_next(j, level)) {
		if (pt_json_is(j, PT_JSON_STRING)) {
			key->len = prefix;
			pt_buf_add(key, j->item->key);
			pt_chrome_add_label(t, pt_buf_str(key));
		}
		if (is_data)
			read_profile_member(t);
	}
}

void
pt_chrome_read_args(struct pt_chrome_reader *t, char phase)
{
	struct pt_json *j = &t->j;
	const uint32_t level = j->item->level + 1;
	const bool wants_scalars = phase == 0 || phase == 'C' || phase == 'M';

	if (!pt_json_is(j, PT_JSON_OBJECT))
		return;
	while (pt_json_next(j, level)) {
		const enum pt_json_kind kind = j->item->kind;

		if (kind == PT_JSON_STRING)
			pt_chrome_add_label(t, j->item->key);
		if (kind == PT_JSON_OBJECT)
			read_nested(t);
		else if (wants_scalars && kind != PT_JSON_ARRAY &&
		    kind != PT_JSON_NULL)
			add_scalar(&t->args.scalars, j->item);
	}
}
