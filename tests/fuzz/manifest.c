/* Parse the input as a bundle's sums and as its manifest, and print it again.
 */
#include <stdlib.h>

#include "fuzz.h"
#include "io/manifest.h"

static void
add_sum(struct pt_buf *sums, struct pt_checksum sum, struct pt_str path)
{
	char digits[PT_CHECKSUM_DIGITS + 1];

	pt_checksum_format(sum, digits);
	pt_buf_printf(sums, "%s  ", digits);
	pt_buf_add(sums, path);
	pt_buf_char(sums, '\n');
}

/* Sums that fit the text, which no fuzzer could guess. */
static void
make_sums(struct pt_buf *sums, struct pt_str text)
{
	struct pt_str line, path;

	add_sum(sums, pt_checksum_of(text), PT_STR(PT_MANIFEST_NAME));
	pt_str_split(&text, '\n', &line);
	while (text.len > 0 && pt_str_split(&text, '\n', &line) &&
	    pt_str_split(&line, '\t', &path))
		add_sum(sums, pt_checksum_of(path), path);
}

/* What is printed must parse, and print the same again. */
static void
round_trip(struct pt_manifest *m)
{
	struct pt_manifest again = {0};
	struct pt_error e;

	if (pt_manifest_print(m, &e) == -1)
		abort();
	pt_buf_add(&again.text, pt_buf_str(&m->text));
	pt_buf_add(&again.sums, pt_buf_str(&m->sums));
	if (pt_manifest_parse(&again, &e) == -1 ||
	    pt_manifest_print(&again, &e) == -1 ||
	    !pt_str_equal(pt_buf_str(&again.sums), pt_buf_str(&m->sums)))
		abort();
	pt_manifest_free(&again);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct pt_str text = pt_str(data, size);
	struct pt_manifest m = {0};
	struct pt_error e;

	pt_buf_add(&m.sums, text);
	pt_manifest_parse(&m, &e);
	pt_manifest_free(&m);

	pt_buf_add(&m.text, text);
	make_sums(&m.sums, text);
	if (pt_manifest_parse(&m, &e) == 0)
		round_trip(&m);
	pt_manifest_free(&m);
	return 0;
}
