#include "analysis/key.h"

#include <inttypes.h>

#include "base/array.h"
#include "base/text.h"
#include "model/attrs.h"

#define LABEL "label:"

static int
parse_key(struct pt_key *key, struct pt_str word, struct pt_error *e)
{
	static const char *const names[] = {"function", "line", "address",
	    "file", "module", "thread", "source"};
	size_t kind = 0;

	while (kind < PT_COUNT(names) && !pt_str_is(word, names[kind]))
		kind++;
	if (kind == PT_KEY_LABEL &&
	    (!pt_str_starts(word, LABEL) || word.len == strlen(LABEL) ||
		word.len >= sizeof(key->name)))
		return pt_fatal(e,
		    "unknown key '%.*s'; choose from: function, line, address, file, module, thread, source, label:KEY",
		    PT_STR_ARG(word));
	*key = (struct pt_key){.kind = (enum pt_key_kind)kind};
	memcpy(key->name, word.p, word.len);
	return 0;
}

int
pt_by_parse(struct pt_by *by, const char *list, struct pt_error *e)
{
	struct pt_str rest = pt_cstr(list), word;

	for (by->count = 0; pt_str_split(&rest, ',', &word); by->count++) {
		if (by->count == PT_MAX_KEYS)
			return pt_fatal(e, "more than %d keys", PT_MAX_KEYS);
		if (parse_key(&by->at[by->count], word, e) == -1)
			return -1;
		for (size_t i = 0; i < by->count; i++)
			if (pt_str_is(word, by->at[i].name))
				return pt_fatal(e,
				    "the key '%s' is given twice",
				    by->at[i].name);
	}
	return 0;
}

bool
pt_by_has(const struct pt_by *by, enum pt_key_kind kind)
{
	for (size_t i = 0; i < by->count; i++)
		if (by->at[i].kind == kind)
			return true;
	return false;
}

struct pt_stack_totals_opts
pt_by_totals_opts(const struct pt_by *by, struct pt_metric_choice *choice)
{
	struct pt_stack_totals_opts opts = {.choice = choice,
	    .by_thread = pt_by_has(by, PT_KEY_THREAD),
	    .by_labels = pt_by_has(by, PT_KEY_LABEL),
	    .needs_lines = pt_by_has(by, PT_KEY_LINE)};

	for (size_t i = 0; i < by->count; i++)
		if (by->at[i].kind == PT_KEY_LABEL)
			opts.label_keys[opts.nlabel_keys++] =
			    by->at[i].name + strlen(LABEL);
	return opts;
}

struct pt_str
pt_key_of_node(enum pt_key_kind kind, const struct pt_section *s, uint32_t node,
    struct pt_buf *scratch)
{
	const struct pt_frame *f = pt_node_frame(s, node);
	struct pt_str path;
	int64_t column;

	if (node == 0 || kind == PT_KEY_FUNCTION)
		return pt_node_name(s, node);
	if (kind == PT_KEY_FILE)
		return f->file != 0 ? pt_string(s, f->file) :
				      PT_STR("[no file]");
	if (kind == PT_KEY_MODULE) {
		path = pt_string(s, pt_module(s, f->module)->path);
		return path.len > 0 ? pt_str_basename(path) :
				      PT_STR("[no module]");
	}
	scratch->len = 0;
	if (kind == PT_KEY_ADDRESS && f->address != 0)
		pt_buf_printf(scratch, "0x%" PRIx64 " ", f->address);
	pt_buf_add(scratch, pt_node_name(s, node));
	if (kind == PT_KEY_LINE && f->file != 0) {
		pt_buf_char(scratch, ' ');
		pt_buf_add(scratch, pt_string(s, f->file));
	}
	if (kind == PT_KEY_LINE && f->line != 0)
		pt_buf_printf(scratch, ":%" PRId64, f->line);
	/* A reader sets this only where minified functions share a line. */
	if (kind == PT_KEY_LINE &&
	    (column = pt_attr_int(
		 pt_string(s, f->attrs), PT_ATTR_START_COLUMN, 0)) > 0)
		pt_buf_printf(scratch, ":%" PRId64, column);
	return pt_buf_str(scratch);
}

/*
 * Join the values of a repeated key into one text, so that rows still add up.
 */
static struct pt_str
label_values(struct pt_str labels, const char *key, struct pt_buf *scratch)
{
	struct pt_buf plain = {0};
	struct pt_attr attr;
	size_t found = 0;

	scratch->len = 0;
	while (pt_attr_next(&labels, &attr)) {
		if (!pt_str_is(pt_unescape(&plain, attr.key), key))
			continue;
		pt_buf_repeat(scratch, ',', found++ > 0);
		pt_buf_add(scratch, pt_unescape(&plain, attr.value));
	}
	scratch->failed |= plain.failed;
	pt_buf_free(&plain);
	return found > 0 ? pt_buf_str(scratch) : PT_STR("[no label]");
}

struct pt_str
pt_key_of_context(const struct pt_key *key, const struct pt_section *s,
    struct pt_context context, struct pt_buf *scratch)
{
	if (key->kind == PT_KEY_THREAD)
		return pt_thread_name(s, context.thread, scratch);
	if (key->kind == PT_KEY_SOURCE)
		return pt_cstr(pt_section_source(s));
	return label_values(
	    pt_labels(s, context.labels), key->name + strlen(LABEL), scratch);
}
