#include "format/chrome/args.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"
#include "model/attrs.h"

/* A slice's labels may come half from its B and half from its E. */
#define MAX_LABELS (PT_MAX_NAME / 2 - 1)

/* The most that escaping makes of a byte. */
#define ESCAPED_BYTE 4

/* A scalar starts with its kind, and the lengths of its key and text. */
#define SCALAR_HEAD 9

/* A key with more distinct numbers than this is no label. */
#define FEW_VALUES 256
#define MANY UINT32_MAX

/* Keys with few values each can still combine to make every span differ. */
#define FEW_COMBINATIONS 4096

/* Past this many keys, the numbers of further keys are no labels. */
#define FEW_KEYS 4096

/* pt_attrs_override is quadratic, so longer lists are just appended. */
#define MAX_OVERRIDE 1024

/* Marks kept args as a place in `stored`, in units, and not a label set. */
#define STORED ((uint32_t)1 << 31)
#define STORED_UNIT 4

/* The attrs follow it. */
struct stored_args {
	uint32_t labels, len;
};

static bool
has_room(const struct pt_buf *b, size_t bytes)
{
	return b->len + ESCAPED_BYTE * bytes + 2 <= MAX_LABELS;
}

/* Command lines may hold passwords, and conversions get shared. */
static bool
is_command_line(struct pt_str key)
{
	if (key.len < 4 ||
	    (key.p[key.len - 1] != 'e' && key.p[key.len - 1] != 'v'))
		return false;
	return pt_str_ends(key, "argv") || pt_str_ends(key, "cmdline") ||
	    pt_str_ends(key, "command_line") ||
	    pt_str_ends(key, "command-line") ||
	    pt_str_ends(key, "commandLine") || pt_str_ends(key, "CommandLine");
}

/* Args may hold screenshots and scripts, which must not fail the trace. */
static void
add_label(struct pt_chrome_args *a, struct pt_str key)
{
	const struct pt_str text = a->j->item->text;

	if (is_command_line(key))
		a->command_lines++;
	else if (!has_room(&a->labels, key.len + text.len))
		a->too_long++;
	else if (key.len > 0)
		pt_label_add(&a->labels, key, text);
}

void
pt_chrome_add_category(struct pt_chrome_args *a)
{
	const struct pt_str text = a->j->item->text;

	if (!has_room(&a->labels, text.len)) {
		a->too_long++;
		return;
	}
	if (!pt_str_equal(text, pt_buf_str(&a->last_category))) {
		a->last_category.len = a->category_label.len = 0;
		pt_buf_add(&a->last_category, text);
		pt_label_add(&a->category_label, PT_STR("cat"), text);
		a->labels.failed |= a->category_label.failed;
	}
	pt_attrs_append(&a->labels, pt_buf_str(&a->category_label));
}

static void
add_attr(struct pt_chrome_args *a, struct pt_buf *attrs, struct pt_str key,
    struct pt_str value)
{
	if (!pt_decoder_wants_events(a->j->d))
		return;
	pt_attrs_append(attrs, PT_STR(PT_CHROME_ARG));
	pt_escape_key(attrs, key);
	pt_buf_char(attrs, '=');
	pt_buf_add(attrs, value);
}

/* The id of a key that has had few values so far, or else 0. */
static uint32_t
find_few(struct pt_chrome_args *a, struct pt_str key)
{
	uint32_t *last = &a->last_keys[a->nnumbers++ % PT_CHROME_LAST_KEYS];
	uint32_t id = *last;

	if (!pt_str_equal(key, pt_strings_get(&a->number_keys, id)))
		*last = id = pt_strings_find(&a->number_keys, key);
	if (id == 0 && a->number_keys.count < FEW_KEYS &&
	    key.len < MAX_OVERRIDE)
		a->scratch.failed |=
		    pt_strings_add(&a->number_keys, key, &id) == -1;
	return pt_ids_get(&a->nvalues, id) == MANY ? 0 : id;
}

/*
 * Only integers can be numeric labels. A fraction, true or false is a label as
 * text, and an attr too, which tells the writer that it is no string.
 */
static void
add_number(struct pt_chrome_args *a, struct pt_str key)
{
	const struct pt_str text = a->j->item->text;
	int64_t n;

	if (!has_room(&a->numbers, a->attrs.len + key.len + text.len)) {
		a->too_long++;
		return;
	}
	if (key.len == 0)
		return;
	if (find_few(a, key) != 0) {
		if (pt_parse_int(text, &n)) {
			pt_label_add_number(&a->numbers, key, PT_STR(""), n);
			return;
		}
		pt_label_add(&a->numbers, key, text);
	}
	add_attr(a, &a->attrs, key, text);
}

static inline void
add_value(struct pt_chrome_args *a, struct pt_str key, char phase)
{
	const enum pt_json_kind kind = a->j->item->kind;

	if (phase == 'C' || phase == 'M')
		return;
	if (kind == PT_JSON_STRING)
		add_label(a, key);
	else if (kind == PT_JSON_NUMBER || kind == PT_JSON_BOOL)
		add_number(a, key);
	else if (kind != PT_JSON_NULL)
		a->nested++;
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
read_profile_member(struct pt_chrome_args *a)
{
	struct pt_json *j = a->j;

	if (pt_json_at(j, "cpuProfile") && pt_json_is(j, PT_JSON_OBJECT))
		pt_v8_read(a->v8, &a->part);
	else if (pt_json_at(j, "timeDeltas") && pt_json_is(j, PT_JSON_ARRAY))
		pt_v8_read_deltas(a->v8, &a->part);
	else if (pt_json_at(j, "lines") && pt_json_is(j, PT_JSON_ARRAY))
		pt_v8_read_lines(a->v8, &a->part);
}

/* DevTools has what matters one level down: data.url, data.functionName. */
static void
read_nested(struct pt_chrome_args *a, char phase)
{
	struct pt_json *j = a->j;
	struct pt_buf *key = &a->key;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	const bool is_data = pt_json_at(j, "data");
	const size_t prefix = j->item->key.len + 1;

	key->len = 0;
	pt_buf_add(key, j->item->key);
	pt_buf_char(key, '.');
	while (!key->failed && pt_json_next(j, level)) {
		key->len = prefix;
		pt_buf_add(key, j->item->key);
		add_value(a, pt_buf_str(key), phase);
		if (is_data)
			read_profile_member(a);
	}
}

void
pt_chrome_read_args(struct pt_chrome_args *a, char phase)
{
	struct pt_json *j = a->j;
	const uint32_t level = j->item->level + 1;
	const bool wants_scalars = phase == 0 || phase == 'C' || phase == 'M';

	if (!pt_json_is(j, PT_JSON_OBJECT))
		return;
	while (pt_json_next(j, level)) {
		const enum pt_json_kind kind = j->item->kind;

		if (kind == PT_JSON_OBJECT) {
			read_nested(a, phase);
			continue;
		}
		a->has_average |= pt_json_at(j, "avg ms");
		add_value(a, j->item->key, phase);
		if (wants_scalars && kind != PT_JSON_ARRAY &&
		    kind != PT_JSON_NULL)
			add_scalar(&a->scalars, j->item);
	}
	if (a->scalars.failed || a->key.failed || a->scratch.failed)
		pt_json_check(j, pt_nomem(j->e));
}

void
pt_chrome_args_start_event(struct pt_chrome_args *a)
{
	a->labels.len = a->numbers.len = a->attrs.len = a->scalars.len = 0;
	a->nnumbers = a->nested = a->too_long = a->command_lines = 0;
	a->has_average = false;
	a->part = pt_v8_part(a->v8);
}

static uint32_t
key_of(struct pt_chrome_args *a, const struct pt_attr *label)
{
	return pt_strings_find(
	    &a->number_keys, pt_unescape(&a->scratch, label->key));
}

static int
demote(struct pt_chrome_args *a, uint32_t key)
{
	a->any_demoted = true;
	return pt_ids_set(&a->nvalues, key, MANY);
}

/* Count the values in a new combination, and demote keys that have many. */
static int
count_values(struct pt_chrome_args *a)
{
	struct pt_str numbers = pt_buf_str(&a->numbers);
	uint32_t widest = 0, most = 0, id;
	struct pt_attr label;

	pt_section_charge(a->j->d->section, 2 * numbers.len);
	while (pt_attr_next(&numbers, &label)) {
		const uint32_t key = key_of(a, &label), known = a->values.count;
		uint32_t count = pt_ids_get(&a->nvalues, key);

		if (pt_strings_add(&a->values, label.whole, &id) == -1)
			return -1;
		if (count == MANY)
			continue;
		if ((count += id > known) > most) {
			most = count;
			widest = key;
		}
		if (pt_ids_set(&a->nvalues, key, count) == -1 ||
		    (count > FEW_VALUES && demote(a, key) == -1))
			return -1;
	}
	return a->combinations.count % FEW_COMBINATIONS == 0 ?
	    demote(a, widest) :
	    0;
}

static uint32_t
store(struct pt_chrome_args *a, uint32_t labels, const struct pt_buf *attrs)
{
	const struct stored_args head = {labels, (uint32_t)attrs->len};
	const size_t at = a->stored_len;
	const size_t end = at + sizeof(head) +
	    (attrs->len + STORED_UNIT - 1) / STORED_UNIT * STORED_UNIT;

	if (attrs->failed)
		a->j->d->section->fault = PT_SECTION_NO_MEMORY;
	if (attrs->len == 0)
		return labels;
	if (at / STORED_UNIT >= STORED) {
		a->all_too_long++;
		return labels;
	}
	/* A limit that was met is remembered by the section. */
	if (PT_DECODER_GROW(a->j->d, a->stored, a->stored_cap, end, a->j->e) ==
	    -1) {
		if (a->j->d->section->fault == PT_SECTION_OK)
			a->j->d->section->fault = PT_SECTION_NO_MEMORY;
		return labels;
	}
	memcpy(a->stored + at, &head, sizeof(head));
	memcpy(a->stored + at + sizeof(head), attrs->p, attrs->len);
	a->stored_len = end;
	return STORED | (uint32_t)(at / STORED_UNIT);
}

/* The label set of kept args. */
static uint32_t
load(const struct pt_chrome_args *a, uint32_t kept, struct pt_str *attrs)
{
	struct stored_args head;
	const char *p;

	*attrs = PT_STR("");
	if (!(kept & STORED))
		return kept;
	p = a->stored + (size_t)(kept & ~STORED) * STORED_UNIT;
	memcpy(&head, p, sizeof(head));
	*attrs = pt_str(p + sizeof(head), head.len);
	return head.labels;
}

uint32_t
pt_chrome_keep_args(struct pt_chrome_args *a)
{
	const uint32_t known = a->combinations.count;
	uint32_t id;

	a->all_nested += a->nested;
	a->all_too_long += a->too_long;
	a->all_command_lines += a->command_lines;
	if (a->numbers.len > 0) {
		if (a->numbers.failed ||
		    pt_strings_add(
			&a->combinations, pt_buf_str(&a->numbers), &id) == -1 ||
		    (id > known && count_values(a) == -1))
			pt_json_check(a->j, pt_nomem(a->j->e));
		pt_attrs_append(&a->labels, pt_buf_str(&a->numbers));
	}
	return store(a, pt_add_labels(a->j->d->section, &a->labels), &a->attrs);
}

static void
override(struct pt_buf *b, struct pt_str first, struct pt_str second)
{
	b->len = 0;
	if (second.len <= MAX_OVERRIDE) {
		pt_attrs_override(b, first, second);
	} else {
		pt_attrs_append(b, first);
		pt_attrs_append(b, second);
	}
}

/* An end's args add to its begin's, and replace those with the same key. */
uint32_t
pt_chrome_unite_args(struct pt_chrome_args *a, uint32_t begin, uint32_t end)
{
	struct pt_section *s = a->j->d->section;
	uint32_t first, second;

	a->numbers.len = a->scalars.len = 0;
	first = pt_chrome_describe_args(a, begin, &a->numbers);
	second = pt_chrome_describe_args(a, end, &a->scalars);
	override(&a->labels, pt_labels(s, first), pt_labels(s, second));
	override(&a->attrs, pt_buf_str(&a->numbers), pt_buf_str(&a->scalars));
	return store(a, pt_add_labels(s, &a->labels), &a->attrs);
}

/* Split a label set from before some of its keys were demoted. */
static void
split_labels(struct pt_chrome_args *a, uint32_t labels)
{
	struct pt_section *s = a->j->d->section;
	struct pt_str list = pt_labels(s, labels);
	struct pt_buf *kept = &a->labels, *attrs = &a->attrs;
	struct pt_attr label;

	kept->len = attrs->len = 0;
	while (pt_attr_next(&list, &label)) {
		if (pt_ids_get(&a->nvalues, key_of(a, &label)) != MANY ||
		    pt_strings_find(&a->values, label.whole) == 0)
			pt_attrs_append(kept, label.whole);
		else if (label.numeric)
			add_attr(a, attrs, pt_unescape(&a->scratch, label.key),
			    label.value);
	}
	if (pt_ids_set(&a->kept_labels, labels, pt_add_labels(s, kept) + 1) ==
		-1 ||
	    pt_ids_set(&a->demoted_attrs, labels, pt_add_buf(s, attrs)) == -1 ||
	    a->scratch.failed)
		s->fault = PT_SECTION_NO_MEMORY;
}

uint32_t
pt_chrome_describe_args(
    struct pt_chrome_args *a, uint32_t kept, struct pt_buf *attrs)
{
	const struct pt_section *s = a->j->d->section;
	struct pt_str own;
	uint32_t labels = load(a, kept, &own), demoted;

	if (a->any_demoted && labels != 0) {
		if (pt_ids_get(&a->kept_labels, labels) == 0)
			split_labels(a, labels);
		if (s->fault != PT_SECTION_OK)
			return 0;
		if ((demoted = pt_ids_get(&a->demoted_attrs, labels)) != 0)
			pt_attrs_append(attrs, pt_string(s, demoted));
		labels = a->kept_labels.at[labels] - 1;
	}
	if (own.len > 0)
		pt_attrs_append(attrs, own);
	return labels;
}

void
pt_chrome_args_free(struct pt_chrome_args *a)
{
	pt_buf_free(&a->labels);
	pt_buf_free(&a->numbers);
	pt_buf_free(&a->attrs);
	pt_buf_free(&a->scalars);
	pt_buf_free(&a->key);
	pt_buf_free(&a->last_category);
	pt_buf_free(&a->category_label);
	pt_buf_free(&a->scratch);
	pt_strings_free(&a->number_keys);
	pt_strings_free(&a->values);
	pt_strings_free(&a->combinations);
	pt_ids_free(&a->nvalues);
	pt_ids_free(&a->kept_labels);
	pt_ids_free(&a->demoted_attrs);
	free(a->stored);
}
