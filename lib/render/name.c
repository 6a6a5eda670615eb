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

void
pt_name_fit(struct pt_buf *to, struct pt_str name, size_t width)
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
