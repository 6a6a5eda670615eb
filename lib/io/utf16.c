#include "io/utf16.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

#include "base/array.h"

struct utf16 {
	struct pt_input *in;
	iconv_t converter;
	/* Converted and not yet read: a read may have room for one byte. */
	struct pt_str ready;
	char text[16384];
};

bool
pt_utf16_starts(struct pt_str head)
{
	return pt_str_starts(head, "\xff\xfe") ||
	    pt_str_starts(head, "\xfe\xff");
}

static int
convert_more(struct utf16 *u, struct pt_error *e)
{
	struct pt_input *in = u->in;
	size_t left, room = sizeof(u->text);
	char *to = u->text;

	/* Enough for the mark and a surrogate pair. */
	if (pt_input_fill(in, 6, e) == -1)
		return -1;
	left = pt_input_left(in);
	if (iconv(u->converter, &in->p, &left, &to, &room) == (size_t)-1 &&
	    to == u->text)
		return pt_fail_at_byte(e, in, pt_input_offset(in), "%s",
		    errno == EINVAL ? "the UTF-16 text is cut short" :
				      "invalid UTF-16");
	u->ready = pt_str(u->text, (size_t)(to - u->text));
	return 0;
}

static ssize_t
utf16_read(void *context, void *p, size_t len, struct pt_error *e)
{
	struct utf16 *u = context;

	if (u->ready.len == 0 && convert_more(u, e) == -1)
		return -1;
	len = PT_MIN(len, u->ready.len);
	memcpy(p, u->ready.p, len);
	u->ready = pt_str_from(u->ready, len);
	return (ssize_t)len;
}

static void
utf16_close(void *context)
{
	struct utf16 *u = context;

	iconv_close(u->converter);
	free(u);
}

struct pt_input *
pt_utf16_open(struct pt_input *in, struct pt_error *e)
{
	static const struct pt_input_ops ops = {utf16_read, utf16_close};
	struct utf16 *u = calloc(1, sizeof(*u));

	if (u == NULL ||
	    (intptr_t)(u->converter = iconv_open("UTF-8", "UTF-16")) == -1) {
		pt_fatal(e, "%s: UTF-16: %s", in->name, strerror(errno));
		free(u);
		return NULL;
	}
	u->in = in;
	return pt_input_new(in->name, &ops, u, e);
}
