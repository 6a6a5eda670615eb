#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"
#include "codec/cursor.h"
#include "format/aotprofile/aotprofile.h"
#include "model/attrs.h"

/* An IMAGE, TYPE or GINST, which later records may refer to. */
struct item {
	enum pt_aotprofile_kind kind;
	uint32_t name, expression; /* strings: for people, and for attrs */
	uint32_t module;
};

struct reader {
	struct pt_decoder *d;
	struct pt_cursor c;
	struct item *items; /* from 1 */
	size_t items_cap;
	struct pt_map ids; /* the file's ids to items */
	struct pt_buf name, expression, attrs;
	struct pt_buf first, second; /* the strings of the current record */
};

static const char *const kind_names[] = {
    "end", "IMAGE", "TYPE", "GINST", "METHOD"};

/* Whether these bytes can start a record or, if not last, another string. */
static bool
can_follow(struct pt_str rest, bool last)
{
	if (rest.len < 5)
		return false;
	if (last)
		return (uint8_t)rest.p[0] <= PT_AOTPROFILE_METHOD;
	return pt_load32(rest.p) <= PT_MAX_NAME && rest.p[4] != '\0';
}

/* Whether the string makes sense only if its length counts UTF-16 units. */
static bool
counts_characters(struct pt_input *in, size_t length, bool last)
{
	const struct pt_str ahead = pt_input_peek(in, 3 * length + 8);
	size_t bytes = 0, n;
	uint32_t c;

	if (ahead.len < length || can_follow(pt_str_from(ahead, length), last))
		return false;
	for (size_t units = 0; units < length; units++) {
		if (bytes == ahead.len ||
		    (n = pt_utf8_next(pt_str_from(ahead, bytes), &c)) == 0)
			return false;
		bytes += n;
		units += c > 0xffff;
	}
	return bytes > length && can_follow(pt_str_from(ahead, bytes), last);
}

/* The last string of a record goes to r->second, and any other to r->first. */
static void
take_string(struct reader *r, const char *what, bool last)
{
	struct pt_buf *to = last ? &r->second : &r->first;
	const uint32_t length = pt_cursor_u32(&r->c, what);

	if (length > PT_MAX_NAME)
		pt_cursor_fail(&r->c, 4,
		    "corrupt: %s has a length of %" PRId32
		    ", and the limit is %zu MiB",
		    what, (int32_t)length, PT_MAX_NAME >> 20);
	else if (counts_characters(r->d->in, length, last))
		pt_cursor_fail(&r->c, 4,
		    "the length of a string counts characters, not bytes: the file is from Mono's old C# writer (aprofutil or aotprofile-tool before 2021), which corrupts non-ASCII names; use the profile as it was recorded");
	to->len = 0;
	pt_buf_add(to, pt_cursor_bytes(&r->c, length, what));
	if (to->failed)
		pt_cursor_check(&r->c, pt_nomem(r->c.e));
}

/* All zeros on failure, and for a GINST that is absent. */
static struct item
take_reference(struct reader *r, enum pt_aotprofile_kind kind)
{
	const uint32_t id = pt_cursor_u32(&r->c, "a record's reference");
	const uint32_t at = pt_map_get(&r->ids, id);

	if (kind == PT_AOTPROFILE_GINST && id == PT_AOTPROFILE_NONE)
		return (struct item){0};
	if (at != 0 && r->items[at].kind == kind)
		return r->items[at];
	pt_cursor_fail(&r->c, 4,
	    "corrupt: no earlier %s record has the id %" PRId32,
	    kind_names[kind], (int32_t)id);
	return (struct item){0};
}

/*
 * Generic arguments share their parts, so a few bytes can spell a long name.
 * Counting each use against the memory limit bounds the work as well.
 */
static void
add_known(struct reader *r, struct pt_buf *to, uint32_t string)
{
	const struct pt_str text = pt_string(r->d->section, string);

	if (to->len <= PT_MAX_NAME &&
	    pt_section_charge(r->d->section, text.len))
		pt_buf_add(to, text);
}

static void
add_quoted(struct pt_buf *to, struct pt_str text)
{
	const struct pt_str special = PT_STR(PT_AOTPROFILE_SPECIAL);

	for (size_t i = 0; i < text.len; i++) {
		const char *at = memchr(special.p, text.p[i], special.len);

		if (at != NULL)
			pt_buf_printf(to, "%%%d", (int)(at - special.p));
		else
			pt_buf_char(to, text.p[i]);
	}
}

static void
read_image(struct reader *r, struct item *image)
{
	struct pt_section *s = r->d->section;
	struct pt_module module;

	take_string(r, "an assembly's name", false);
	take_string(r, "an assembly's MVID", true);
	pt_buf_add(&r->name, pt_buf_str(&r->first));
	add_quoted(&r->expression, pt_buf_str(&r->first));
	pt_buf_char(&r->expression, '|');
	add_quoted(&r->expression, pt_buf_str(&r->second));
	pt_buf_char(&r->expression, '|');
	pt_attr_add(&r->attrs, PT_ATTR_MVID, pt_buf_str(&r->second));
	module.path = pt_add_string(s, pt_buf_str(&r->first));
	module.attrs = pt_add_buf(s, &r->attrs);
	image->module = pt_add_module(s, module);
}

static void
read_type(struct reader *r, struct item *type)
{
	const uint8_t sort = pt_cursor_u8(&r->c, "a type");
	struct item image, arguments;

	if (sort != PT_AOTPROFILE_CLASS)
		pt_cursor_fail(&r->c, 1,
		    "corrupt: a TYPE record is of the sort 0x%02x", sort);
	image = take_reference(r, PT_AOTPROFILE_IMAGE);
	arguments = take_reference(r, PT_AOTPROFILE_GINST);
	take_string(r, "a type's name", true);
	type->module = image.module;
	if (pt_str_starts(pt_buf_str(&r->second), "."))
		add_known(r, &r->name, image.name);
	pt_buf_add(&r->name, pt_buf_str(&r->second));
	add_known(r, &r->name, arguments.name);
	add_known(r, &r->expression, image.expression);
	add_quoted(&r->expression, pt_buf_str(&r->second));
	add_known(r, &r->expression, arguments.expression);
}

static void
read_arguments(struct reader *r)
{
	const uint32_t count =
	    pt_cursor_u32(&r->c, "a count of generic arguments");

	if (count > INT32_MAX)
		pt_cursor_fail(&r->c, 4,
		    "corrupt: a count of generic arguments is negative");
	pt_buf_char(&r->expression, '{');
	for (uint32_t i = 0;
	     i < count && !r->c.failed && r->expression.len <= PT_MAX_NAME;
	     i++) {
		const struct item type = take_reference(r, PT_AOTPROFILE_TYPE);

		pt_buf_add(&r->name, i == 0 ? PT_STR("<") : PT_STR(", "));
		add_known(r, &r->name, type.name);
		pt_buf_repeat(&r->expression, ';', i > 0);
		add_known(r, &r->expression, type.expression);
	}
	pt_buf_repeat(&r->name, '>', count > 0);
	pt_buf_char(&r->expression, '}');
}

/* Where the parenthesis is that matches the last; the length if none does. */
static size_t
find_parameters(struct pt_str signature)
{
	size_t open = 0;

	if (!pt_str_ends(signature, ")"))
		return signature.len;
	for (size_t i = signature.len; i-- > 0;) {
		open += signature.p[i] == ')';
		if (signature.p[i] == '(' && --open == 0)
			return i;
	}
	return signature.len;
}

/* As in "int Shop.Box:Size<System.Int64> (bool)". */
static uint32_t
name_method(
    struct reader *r, const struct item *type, const struct item *arguments)
{
	const struct pt_str signature = pt_buf_str(&r->second);
	const size_t split = find_parameters(signature);

	pt_buf_add(&r->name, pt_str(signature.p, split));
	pt_buf_char(&r->name, ' ');
	add_known(r, &r->name, type->name);
	pt_buf_char(&r->name, ':');
	pt_buf_add(&r->name, pt_buf_str(&r->first));
	add_known(r, &r->name, arguments->name);
	pt_buf_char(&r->name, ' ');
	pt_buf_add(&r->name, pt_str_from(signature, split));
	return pt_add_buf(r->d->section, &r->name);
}

static uint32_t
describe_method(struct reader *r, const struct item *type,
    const struct item *arguments, uint32_t parameters)
{
	struct pt_section *s = r->d->section;

	pt_attr_add(&r->attrs, PT_ATTR_METHOD, pt_buf_str(&r->first));
	pt_attr_add(&r->attrs, PT_ATTR_SIGNATURE, pt_buf_str(&r->second));
	pt_attr_add_int(&r->attrs, PT_ATTR_PARAMETERS, (int32_t)parameters);
	pt_attr_add(&r->attrs, PT_ATTR_TYPE, pt_string(s, type->expression));
	if (arguments->kind == PT_AOTPROFILE_GINST)
		pt_attr_add(&r->attrs, PT_ATTR_ARGUMENTS,
		    pt_string(s, arguments->expression));
	pt_section_charge(s, r->attrs.len);
	return pt_add_buf(s, &r->attrs);
}

static void
read_method(struct reader *r)
{
	struct pt_section *s = r->d->section;
	const struct item type = take_reference(r, PT_AOTPROFILE_TYPE);
	const struct item arguments = take_reference(r, PT_AOTPROFILE_GINST);
	const uint32_t parameters =
	    pt_cursor_u32(&r->c, "a count of parameters");
	struct pt_frame frame = {0};
	struct pt_sample *sample;
	uint32_t node;

	take_string(r, "a method's name", false);
	take_string(r, "a method's signature", true);
	if (r->c.failed)
		return;
	frame.module = type.module;
	frame.name = pt_module(s, type.module)->path;
	node = pt_add_node(s, 0, pt_add_frame(s, frame));
	frame.name = type.name;
	node = pt_add_node(s, node, pt_add_frame(s, frame));
	frame.name = name_method(r, &type, &arguments);
	frame.attrs = describe_method(r, &type, &arguments, parameters);
	sample = pt_decoder_sample(r->d);
	sample->node = pt_add_node(s, node, pt_add_frame(s, frame));
	sample->values[0] = PT_WEIGHT_ONE;
	pt_cursor_check(&r->c, pt_decoder_push(r->d, r->c.e));
}

static int
define(struct reader *r, uint32_t id, struct item item)
{
	struct pt_section *s = r->d->section;
	const size_t at = r->ids.count + 1;

	item.name = pt_add_buf(s, &r->name);
	item.expression = pt_add_buf(s, &r->expression);
	pt_section_charge(s, 2 * sizeof(*r->ids.slots));
	if (PT_DECODER_GROW(r->d, r->items, r->items_cap, at + 1, r->c.e) == -1)
		return -1;
	r->items[at] = item;
	if (pt_map_put(&r->ids, id, (uint32_t)at) == -1)
		return pt_nomem(r->c.e);
	return pt_decoder_check(r->d, r->c.e);
}

/* 1, 0 after the end record, or -1. */
static int
read_record(struct reader *r)
{
	struct item item = {.kind = pt_cursor_u8(&r->c, "a record")};
	uint32_t id;

	if (item.kind > PT_AOTPROFILE_METHOD)
		return pt_cursor_fail(&r->c, 1,
		    "corrupt: a record is of the unknown kind %d", item.kind);
	/* aprofutil accepts an end record that has no id. */
	if (item.kind == PT_AOTPROFILE_END) {
		pt_cursor_take(
		    &r->c, PT_MIN(pt_input_peek(r->d->in, 4).len, 4), "an id");
		return pt_cursor_status(&r->c);
	}
	id = pt_cursor_u32(&r->c, "a record's id");
	if (pt_map_get(&r->ids, id) != 0)
		return pt_cursor_fail(&r->c, 4,
		    "corrupt: two records have the id %" PRId32, (int32_t)id);
	if (item.kind == PT_AOTPROFILE_IMAGE)
		read_image(r, &item);
	else if (item.kind == PT_AOTPROFILE_TYPE)
		read_type(r, &item);
	else if (item.kind == PT_AOTPROFILE_GINST)
		read_arguments(r);
	else
		read_method(r);
	return r->c.failed || define(r, id, item) == -1 ? -1 : 1;
}

static int
read_header(struct reader *r)
{
	const struct pt_str magic = PT_STR(PT_AOTPROFILE_MAGIC);
	uint32_t version;

	if (!pt_str_equal(
		pt_cursor_bytes(&r->c, magic.len, "the magic number"), magic))
		return pt_cursor_fail(&r->c, magic.len,
		    "the file does not start with " PT_AOTPROFILE_MAGIC);
	if ((version = pt_cursor_u32(&r->c, "the version")) !=
	    PT_AOTPROFILE_VERSION)
		return pt_cursor_fail(&r->c, 4,
		    "the version is %" PRIu32 ".%" PRIu32
		    ", and only 1.0 is known",
		    version >> 16, version & 0xffff);
	pt_section_set(r->d->section, PT_ATTR_FORMAT_VERSION, PT_STR("1.0"));
	return pt_decoder_metric(
	    r->d, PT_STR("methods"), PT_STR("count"), r->c.e);
}

static int
read_profile(struct pt_decoder *d, struct pt_error *e)
{
	struct reader r = {.d = d, .c = pt_cursor_of_input(d->in, e)};
	int status = read_header(&r) == -1 ? -1 : 1;

	while (status == 1)
		status = read_record(&r);
	free(r.items);
	pt_map_free(&r.ids);
	pt_buf_free(&r.name);
	pt_buf_free(&r.expression);
	pt_buf_free(&r.attrs);
	pt_buf_free(&r.first);
	pt_buf_free(&r.second);
	return status;
}

int
pt_aotprofile_decode(struct pt_decoder *d, struct pt_error *e)
{
	return pt_decoder_read_joined(d, PT_AOTPROFILE_MAGIC, read_profile, e);
}
