/* Read the input as the format that this program is named for: read-pprof. */
#include <stdlib.h>

#include "../unit/support/pipe.h"
#include "format/registry.h"
#include "format/stream/stream.h"
#include "fuzz.h"
#include "source/recognize.h"

static const struct pt_format *format;
static struct pt_output *nowhere;

int
LLVMFuzzerInitialize(int *argc, char ***argv)
{
	const char *name = strrchr(**argv, '-');
	struct pt_error e;

	(void)argc;
	if (name == NULL ||
	    (format = pt_format_to_read(name + 1, &e)) == NULL ||
	    (nowhere = pt_output_open("/dev/null", &e)) == NULL)
		abort();
	return 0;
}

/* Readers take shortcuts for a sink such as that of a table. */
static const struct pt_sink_ops no_ops;
static struct pt_sink indifferent = {&no_ops, .ignores_labels = true,
    .ignores_order = true, .ignores_times = true};

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pt_run_state state = PT_RUN_STATE_EMPTY;
	const struct pt_decode_opts opts = {.run_state = &state,
	    .max_memory = FUZZ_MAX_MEMORY,
	    .keep_going = size % 2 == 0};
	struct pt_input *in = input_of(pt_str(data, size));
	struct pt_error e = {0};
	struct pt_sink *writer = pt_stream_writer_new(nowhere, &e);
	const struct pt_format *guess;

	pt_recognize(in, false, &guess, &e);
	e.text[0] = '\0';
	if (size > 0 &&
	    pt_decode(format, in, &opts, PT_STR(""),
		size % 3 == 0 ? &indifferent : writer, &e) == -1 &&
	    e.text[0] == '\0')
		abort();
	pt_sink_free(writer);
	pt_input_close(in);
	pt_run_state_free(&state);
	return 0;
}
