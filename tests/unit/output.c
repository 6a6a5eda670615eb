/* Output to a pipe, which is given pages and not copies. */
#include "io/output.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "base/array.h"
#include "base/bytes.h"
#include "support/check.h"

#define WORDS ((uint64_t)3 << 20)
/* A page is passed on from each of a few stretches of the bytes. */
#define KEPT 6
#define STRETCH (WORDS * 8 / KEPT)
#define PAGE 4096

/* Each word holds its own index. */
static void *
write_words(void *output)
{
	struct pt_output *out = output;
	struct pt_error e;

	for (uint64_t i = 0; i < WORDS; i++) {
		pt_store64(pt_output_reserve(out, 8), i);
		out->p += 8;
		/* A short write sends it back to its own buffer. */
		if (i % 700000 == 1000 || i % 700000 == 2000)
			pt_output_flush(out);
	}
	CHECK(pt_output_commit(out, &e) == 0);
	pt_output_close(out);
	return NULL;
}

static bool
has_words(int fd, uint64_t offset, uint64_t bytes)
{
	char words[PAGE];
	ssize_t n = 0;

	for (uint64_t done = 0; done < bytes; done += (uint64_t)n) {
		if ((n = pt_os_read(fd, words, PT_MIN(bytes - done, PAGE))) <=
		    0)
			return false;
		for (ssize_t i = 0; i < n; i += 8)
			if (pt_load64(words + i) !=
			    (offset + done + (uint64_t)i) / 8)
				return false;
	}
	return true;
}

/* As pv does, the reader passes pages on to another pipe without a copy. */
static void
bytes_that_a_reader_passes_on_never_change(void)
{
	int first[2] = {-1, -1}, second[2] = {-1, -1};
	uint64_t kept[KEPT];
	struct pt_output *out;
	struct pt_error e;
	pthread_t writer;
	char path[32];

	if (!CHECK(pipe(first) == 0 && pipe(second) == 0))
		return;
	snprintf(path, sizeof(path), "/dev/fd/%d", first[1]);
	out = pt_output_open(path, &e);
	close(first[1]);
	if (!CHECK(out != NULL &&
		pthread_create(&writer, NULL, write_words, out) == 0))
		return;
	for (uint64_t i = 0; i < PT_COUNT(kept); i++) {
		const ssize_t n =
		    splice(first[0], NULL, second[1], NULL, PAGE, 0);

		kept[i] = CHECK(n > 0) ? (uint64_t)n : 0;
		CHECK(has_words(
		    first[0], i * STRETCH + kept[i], STRETCH - kept[i]));
	}
	close(first[0]);
	close(second[1]);
	pthread_join(writer, NULL);
	for (uint64_t i = 0; i < PT_COUNT(kept); i++)
		CHECK(has_words(second[0], i * STRETCH, kept[i]));
	close(second[0]);
}

int
main(void)
{
	RUN(bytes_that_a_reader_passes_on_never_change);
	return 0;
}
