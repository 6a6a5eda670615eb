#include "render/name.h"

#include "base/text.h"
#include "transform/simplify.h"

/* Bracketed text up to this long is kept whole; longer text is elided. */
#define LEAST_INSIDE 12

/* Append the name with at most so many columns in each outer pair. */
static void
abridge(struct pt_buf *to, struct pt_str name, size_t inside)
{
	struct pt_str group;

	while ((group = pt_next_brackets(name)).len > 0) {
		const struct pt_str within = pt_str(group.p + 1, group.len - 2);

		pt_buf_add(to, pt_str(name.p, (size_t)(within.p - name.p)));
		if (within.len <= LEAST_INSIDE)
			pt_buf_add(to, within);
		else
			pt_text_fit(
			    to, within, inside < LEAST_INSIDE ? 1 : inside);
		name =
		    pt_str_from(name, (size_t)(within.p - name.p) + within.len);
	}
	pt_buf_add(to, name);
}

static bool
fits(struct pt_buf *scratch, struct pt_str name, size_t inside, size_t width)
{
	scratch->len = 0;
	abridge(scratch, name, inside);
	return pt_text_width(pt_buf_str(scratch)) <= width;
}

static void
fit_brackets(struct pt_buf *to, struct pt_str name, size_t width)
{
	struct pt_buf shorter = {0};
	size_t low = 1, high = width;

	/* In "[kernel.kallsyms]", what is in brackets is all there is. */
	if (name.len <= width || pt_text_width(name) <= width ||
	    pt_next_brackets(name).len == name.len) {
		pt_text_fit(to, name, width);
		return;
	}
	while (low < high) {
		const size_t middle = high - (high - low) / 2;

		if (fits(&shorter, name, middle, width))
			low = middle;
		else
			high = middle - 1;
	}
	fits(&shorter, name, low, width);
	pt_text_fit(to, pt_buf_str(&shorter), width);
	to->failed |= shorter.failed;
	pt_buf_free(&shorter);
}

static bool
is_slash(char c)
{
	return c == '/' || c == '\\';
}

/*
 * The directories of the path that ends the name, as in "f /src/a.c:3", without
 * the last slash. A backslash is doubled in escaped text.
 */
static struct pt_str
directories_of(struct pt_str name)
{
	size_t end = name.len, start;

	while (end > 0 && name.p[end - 1] != '/' &&
	    !pt_str_ends(pt_str(name.p, end), "\\\\"))
		if (strchr(" <>", name.p[--end]) != NULL)
			return pt_str(name.p, 0);
	while (end > 0 && is_slash(name.p[end - 1]))
		end--;
	for (start = end;
	     start > 0 && strchr(" <>()[]", name.p[start - 1]) == NULL;)
		start--;
	return pt_str(name.p + start, end - start);
}

/* Append the name without as many outer directories as it must lose to fit. */
static void
drop_directories(struct pt_buf *to, struct pt_str name,
    struct pt_str directories, size_t width)
{
	const size_t start = (size_t)(directories.p - name.p);
	const size_t excess = pt_text_width(name) + 1 - width;
	size_t cut = 0, saved = 0;

	while (cut < directories.len && saved < excess) {
		const size_t from = cut;

		while (cut < directories.len && is_slash(directories.p[cut]))
			cut++;
		while (cut < directories.len && !is_slash(directories.p[cut]))
			cut++;
		saved +=
		    pt_text_width(pt_str(directories.p + from, cut - from));
	}
	pt_buf_add(to, pt_str(name.p, start));
	pt_buf_add(to, PT_STR(PT_ELLIPSIS));
	pt_buf_add(to, pt_str_from(name, start + cut));
}

void
pt_name_fit(struct pt_buf *to, struct pt_str name, size_t width)
{
	struct pt_buf shorter = {0};
	struct pt_str directories;

	if (name.len > width && pt_text_width(name) > width &&
	    (directories = directories_of(name)).len > 1) {
		drop_directories(&shorter, name, directories, width);
		name = pt_buf_str(&shorter);
	}
	fit_brackets(to, name, width);
	to->failed |= shorter.failed;
	pt_buf_free(&shorter);
}
