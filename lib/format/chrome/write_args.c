/* Writing labels and attrs as an event's cat and args. */
#include <ctype.h>
#include <inttypes.h>

#include "base/text.h"
#include "format/chrome/keys.h"
#include "format/chrome/writer.h"
#include "model/attrs.h"

static void
add_escaped(struct pt_chrome_writer *w, struct pt_str escaped)
{
	pt_quote_json(&w->text, pt_unescape(&w->scratch, escaped));
}

/* Take the first byte if it is one of these. */
static bool
take(struct pt_str *text, const char *bytes)
{
	if (text->len == 0 || *text->p == '\0' ||
	    strchr(bytes, *text->p) == NULL)
		return false;
	*text = pt_str_from(*text, 1);
	return true;
}

static bool
take_digits(struct pt_str *text)
{
	const size_t len = text->len;

	while (text->len > 0 && isdigit((unsigned char)*text->p))
		*text = pt_str_from(*text, 1);
	return text->len < len;
}

/* Anyone can write a stream, so an attr is checked before it goes unquoted. */
static bool
is_json_literal(struct pt_str text)
{
	if (pt_str_is(text, "true") || pt_str_is(text, "false"))
		return true;
	take(&text, "-");
	if ((!take(&text, "0") && !take_digits(&text)) ||
	    (take(&text, ".") && !take_digits(&text)))
		return false;
	if (take(&text, "eE")) {
		take(&text, "+-");
		if (!take_digits(&text))
			return false;
	}
	return text.len == 0;
}

/* Add a key and its colon. A repeated key is numbered. */
static void
add_key(struct pt_chrome_writer *w, struct pt_str key, size_t *count)
{
	const uint32_t known = w->keys.count;
	uint32_t id = 0;

	pt_buf_add(
	    &w->text, (*count)++ == 0 ? PT_STR(",\"args\":{") : PT_STR(","));
	w->text.failed |= pt_strings_add(&w->keys, key, &id) == -1;
	add_escaped(w, key);
	if (id != 0 && id <= known && !w->text.failed) {
		w->text.len--;
		pt_buf_printf(&w->text, " %zu\"", *count);
	}
	pt_buf_char(&w->text, ':');
}

void
pt_chrome_write_category(struct pt_chrome_writer *w, struct pt_str labels)
{
	const struct pt_str category = pt_attr_get(labels, "cat");

	if (category.p == NULL)
		return;
	pt_buf_add(&w->text, PT_STR(",\"cat\":"));
	add_escaped(w, category);
}

void
pt_chrome_write_args(
    struct pt_chrome_writer *w, struct pt_str labels, struct pt_str attrs)
{
	const struct pt_str category = pt_attr_get(labels, "cat");
	const bool one_list = labels.p == attrs.p;
	uint32_t from_attrs, id;
	struct pt_attr attr;
	size_t count = 0;
	int64_t number;

	pt_chrome_write_category(w, labels);
	while (pt_attr_next(&attrs, &attr)) {
		if (!pt_str_starts(attr.key, PT_CHROME_ARG))
			continue;
		add_key(
		    w, pt_str_from(attr.key, strlen(PT_CHROME_ARG)), &count);
		if (is_json_literal(attr.value))
			pt_buf_add(&w->text, attr.value);
		else
			add_escaped(w, attr.value);
	}
	from_attrs = w->keys.count;
	while (pt_attr_next(&labels, &attr)) {
		/* A fraction may be both an attr and, as text, a label. */
		id = pt_strings_find(&w->keys, attr.key);
		if ((id != 0 && id <= from_attrs) ||
		    (category.p != NULL && attr.value.p == category.p) ||
		    (one_list && pt_str_starts(attr.key, PT_CHROME_ARG)))
			continue;
		add_key(w, attr.key, &count);
		if (attr.numeric && pt_parse_int(attr.value, &number))
			pt_buf_printf(&w->text, "%" PRId64, number);
		else
			add_escaped(w, attr.value);
	}
	pt_buf_repeat(&w->text, '}', count > 0);
	pt_strings_free(&w->keys);
}
