#include "codec/json/sniff.h"

#include "codec/json/json.h"

/* How many elements of an array are searched. Some tracers start with a header.
 */
#define FIRST_FEW 16

/* Longer than the path of any format's key. */
#define PATH_MAX_LEN 64

struct search {
	struct pt_json j;
	const struct pt_format *const *formats;
	const struct pt_format *found;
	char path[PATH_MAX_LEN]; /* of the current item */
	struct pt_strings seen;  /* the paths of keys that the document has */
};

/* Whether the path is a proper prefix of the key's. */
static bool
leads_to(struct pt_str path, const char *key)
{
	return key != NULL && strlen(key) > path.len &&
	    memcmp(key, path.p, path.len) == 0 &&
	    (key[path.len] == '.' || key[path.len] == '[');
}

static bool
has_seen(const struct search *s, const char *path)
{
	return path == NULL || pt_strings_find(&s->seen, pt_cstr(path)) != 0;
}

/* Whether the current item, which has this path, completes the key. */
static bool
completes(struct search *s, struct pt_str path, const struct pt_json_key *key)
{
	uint32_t id;

	if (!pt_str_is(path, key->path) &&
	    (key->other_path == NULL || !pt_str_is(path, key->other_path)))
		return false;
	if (key->value_end != NULL &&
	    !pt_str_ends(s->j.item->text, key->value_end))
		return false;
	return pt_strings_add(&s->seen, path, &id) == 0 &&
	    has_seen(s, key->path) && has_seen(s, key->other_path);
}

/* Try the current item on all keys. Returns whether a key lies inside it. */
static bool
try_item(struct search *s, struct pt_str path)
{
	bool inside = false;

	for (const struct pt_format *const *f = s->formats; *f != NULL; f++) {
		for (const struct pt_json_key *key = (*f)->json_keys;
		     key != NULL && key->path != NULL; key++) {
			if (completes(s, path, key)) {
				s->found = *f;
				return false;
			}
			inside |= leads_to(path, key->path) ||
			    leads_to(path, key->other_path);
		}
	}
	return inside;
}

/* Search the current item, whose path is the first len bytes of s->path. */
static void
search_item(struct search *s, size_t len)
{
	struct pt_json *j = &s->j;
	const uint32_t level = j->item->level + 1;
	const bool is_array = pt_json_is(j, PT_JSON_ARRAY);

	if (pt_json_is(j, PT_JSON_NULL) || !try_item(s, pt_str(s->path, len)) ||
	    (!is_array && !pt_json_is(j, PT_JSON_OBJECT)))
		return;
	for (size_t i = 0; s->found == NULL && (!is_array || i < FIRST_FEW) &&
	     pt_json_next(j, level);
	     i++) {
		const struct pt_str step =
		    is_array ? PT_STR("]") : j->item->key;

		if (step.len == 0 || step.len >= sizeof(s->path) - len)
			continue;
		s->path[len] = is_array ? '[' : '.';
		memcpy(s->path + len + 1, step.p, step.len);
		search_item(s, len + 1 + step.len);
	}
}

static bool
starts_with_bracket(struct pt_str s)
{
	size_t i = 0;

	while (i < s.len && s.p[i] != '\0' && strchr(" \t\r\n", s.p[i]) != NULL)
		i++;
	return i < s.len && (s.p[i] == '{' || s.p[i] == '[');
}

enum pt_bid
pt_json_sniff(const struct pt_format *const *formats, struct pt_str head,
    bool whole, const struct pt_format **format)
{
	/* An input that is at its end never writes to its buffer. */
	struct pt_input in = {.name = "",
	    .p = (char *)head.p,
	    .end = (char *)head.p + head.len,
	    .end_offset = head.len,
	    .eof = true};
	struct search s = {.formats = formats};
	enum pt_bid bid = PT_BID_NO;
	struct pt_error ignored;

	*format = NULL;
	if (!starts_with_bracket(head))
		return PT_BID_NO;
	pt_json_open_input(&s.j, &in, SIZE_MAX, &ignored);
	search_item(&s, 0);
	if ((*format = s.found) != NULL)
		bid = PT_BID_SURE;
	else if (s.j.fault == PT_JSON_CUT_SHORT && !whole)
		bid = PT_BID_MORE;
	pt_json_close(&s.j);
	pt_strings_free(&s.seen);
	return bid;
}
