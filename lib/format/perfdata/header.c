#include "format/perfdata/header.h"

#include <stdlib.h>

#include "model/private.h"
#include "symbol/elf_file.h"

#define BUILD_ID_BYTES 20
#define ID_COST 48 /* about what an id takes in a map */

enum {
	FEATURE_BUILD_IDS = 2,
	FEATURE_HOST = 3,
	FEATURE_RELEASE = 4,
	FEATURE_VERSION = 5,
	FEATURE_ARCH = 6,
	FEATURE_COMMAND = 11,
	FEATURE_EVENTS = 12,
	FEATURE_FOLDER = PT_PERFDATA_FEATURE_FOLDER,
	FEATURE_OLD_FILES = 128,
	FEATURE_META = 129,
	FEATURE_FILES = 132,
};

/* Bits of an attr's flags. */
enum {
	FLAG_INHERIT = 1,
	FLAG_EXCLUDE_KERNEL = 5,
	FLAG_FREQUENCY = 10,
	FLAG_SAMPLE_ID_ALL = 18,
};

#define UPDATE_NAME 2

/* The flags are a C bit field, which big-endian compilers fill from the top. */
static bool
has_flag(const struct pt_perfdata_header *h, uint64_t flags, unsigned bit)
{
	return flags >> (h->big_endian ? 63 - bit : bit) & 1;
}

static uint64_t
optional_word(struct pt_cursor *c)
{
	return pt_cursor_left(c) >= 8 ? pt_cursor_u64(c, "an event") : 0;
}

int
pt_perfdata_add_event(struct pt_perfdata_header *h, struct pt_cursor *c)
{
	struct pt_perfdata_event event = {.type = pt_cursor_u32(c, "an event")};
	uint64_t flags;

	pt_cursor_u32(c, "an event");
	event.config = pt_cursor_u64(c, "an event");
	event.period = pt_cursor_u64(c, "an event");
	event.sample_type = pt_cursor_u64(c, "an event");
	event.read_format = pt_cursor_u64(c, "an event");
	flags = pt_cursor_u64(c, "an event");
	event.inherits = has_flag(h, flags, FLAG_INHERIT);
	event.user_only = has_flag(h, flags, FLAG_EXCLUDE_KERNEL);
	event.by_frequency = has_flag(h, flags, FLAG_FREQUENCY);
	event.has_trailer = has_flag(h, flags, FLAG_SAMPLE_ID_ALL);
	pt_cursor_take(c, 16, "an event");
	optional_word(c);
	event.branch_type = optional_word(c);
	event.register_mask = optional_word(c);
	if (c->failed ||
	    PT_DECODER_GROW(
		h->d, h->events, h->events_cap, h->nevents + 1, c->e) == -1)
		return -1;
	h->events[h->nevents++] = event;
	return 0;
}

int
pt_perfdata_add_ids(struct pt_perfdata_header *h, struct pt_cursor *c)
{
	if (!pt_section_charge(h->d->section, pt_cursor_left(c) / 8 * ID_COST))
		return pt_decoder_check(h->d, c->e);
	while (pt_cursor_left(c) >= 8)
		if (pt_map_put(&h->event_of_id, pt_cursor_u64(c, "an id"),
			(uint32_t)h->nevents) == -1)
			return pt_nomem(c->e);
	return 0;
}

static struct pt_str
take_string(struct pt_cursor *c)
{
	struct pt_cursor text = pt_cursor_part(
	    c, pt_cursor_u32(c, "a string's length"), "a string");

	return pt_perfdata_text(&text);
}

uint32_t
pt_perfdata_add_build_id(struct pt_decoder *d, struct pt_str bytes)
{
	pt_add_hex_bytes(&d->scratch, bytes);
	return pt_add_buf(d->section, &d->scratch);
}

/* Old versions give no length, and pad a short id with zeros. */
static int
read_build_id(struct pt_perfdata_header *h, uint16_t misc, struct pt_cursor *c)
{
	const uint8_t *fields = pt_cursor_take(c, 28, "a build id");
	const struct pt_str path = pt_perfdata_text(c);
	const unsigned mode = misc & MISC_MODE;
	struct pt_str id;
	uint32_t text;

	if (fields == NULL || mode > MODE_USER)
		return pt_cursor_status(c);
	id = pt_str(fields + 4, BUILD_ID_BYTES);
	if (misc & MISC_HAS_ID_SIZE)
		id.len = PT_MIN(id.len, fields[4 + BUILD_ID_BYTES]);
	else
		while (id.len > 0 && pt_load32(id.p + id.len - 4) == 0)
			id.len -= 4;
	text = pt_perfdata_add_build_id(h->d, id);
	if (mode == MODE_KERNEL &&
	    (pt_str_starts(path, "[kernel.kallsyms]") ||
		pt_str_starts(pt_str_basename(path), "vmlinux")))
		h->kernel_build_id = text;
	if (pt_ids_set(
		&h->build_ids, pt_add_string(h->d->section, path), text) == -1)
		return pt_nomem(c->e);
	return 0;
}

static int
read_build_ids(struct pt_perfdata_header *h, struct pt_cursor *c)
{
	while (pt_cursor_left(c) > 0) {
		struct pt_cursor body;
		uint16_t misc, size;

		pt_cursor_u32(c, "a build id");
		misc = pt_cursor_u16(c, "a build id");
		size = pt_cursor_u16(c, "a build id");
		body = pt_cursor_part(c,
		    (size_t)PT_MAX(size - PT_PERFDATA_RECORD_HEADER, 0),
		    "a build id");
		if (read_build_id(h, misc, &body) == -1)
			return -1;
	}
	return 0;
}

static void
name_event(struct pt_perfdata_header *h, size_t index, struct pt_str name)
{
	if (index < h->nevents)
		h->events[index].name = pt_add_string(h->d->section, name);
}

static void
read_event_names(struct pt_perfdata_header *h, struct pt_cursor *c)
{
	const uint32_t count = pt_cursor_u32(c, "the number of events");
	const uint32_t attr_size = pt_cursor_u32(c, "the size of an event");

	for (size_t i = 0; i < count && !c->failed; i++) {
		struct pt_cursor ids;
		struct pt_str name;
		size_t nids, by_id;

		pt_cursor_take(c, attr_size, "an event");
		nids = pt_cursor_u32(c, "the number of an event's ids");
		name = take_string(c);
		ids = pt_cursor_part(c, nids * 8, "an event's ids");
		by_id = pt_map_get(&h->event_of_id, optional_word(&ids));
		name_event(h, by_id != 0 ? by_id - 1 : i, name);
	}
}

static void
read_command(struct pt_perfdata_header *h, struct pt_cursor *c)
{
	const uint32_t count = pt_cursor_u32(c, "the number of arguments");
	struct pt_buf command = {0};

	for (uint32_t i = 0; i < count && !c->failed; i++) {
		pt_buf_repeat(&command, ' ', i > 0);
		pt_buf_add(&command, take_string(c));
	}
	pt_section_set_private(
	    h->d->section, PT_PRIVATE_COMMAND, pt_buf_str(&command));
	h->simpleperf.by_frame_pointers =
	    pt_str_find(pt_buf_str(&command), PT_STR("--call-graph fp")) !=
	    NULL;
	pt_buf_free(&command);
}

static unsigned
machine_named(struct pt_str name)
{
	if (pt_str_is(name, "x86_64"))
		return EM_X86_64;
	if (pt_str_is(name, "aarch64") || pt_str_is(name, "arm64"))
		return EM_AARCH64;
	return EM_NUM;
}

bool
pt_perfdata_needs_feature(uint64_t feature)
{
	return (feature >= FEATURE_BUILD_IDS && feature <= FEATURE_ARCH) ||
	    feature == FEATURE_COMMAND || feature == FEATURE_EVENTS ||
	    feature == FEATURE_FOLDER || feature == FEATURE_OLD_FILES ||
	    feature == FEATURE_META || feature == FEATURE_FILES;
}

int
pt_perfdata_read_feature(
    struct pt_perfdata_header *h, uint64_t feature, struct pt_cursor *c)
{
	struct pt_section *s = h->d->section;

	if (pt_cursor_left(c) == 0)
		return 0;
	switch (feature) {
	case FEATURE_BUILD_IDS:
		return read_build_ids(h, c);
	case FEATURE_HOST:
		pt_section_set_private(s, PT_PRIVATE_HOST, take_string(c));
		break;
	case FEATURE_RELEASE:
		h->kernel_release = pt_add_string(s, take_string(c));
		break;
	case FEATURE_VERSION:
		pt_section_set(s, PT_ATTR_FORMAT_VERSION, take_string(c));
		break;
	case FEATURE_ARCH:
		h->machine = machine_named(take_string(c));
		break;
	case FEATURE_COMMAND:
		read_command(h, c);
		break;
	case FEATURE_EVENTS:
		read_event_names(h, c);
		break;
	case FEATURE_FOLDER:
		h->is_folder = true;
		break;
	case FEATURE_META:
		pt_simpleperf_read_meta(&h->simpleperf, s, c);
		break;
	case FEATURE_OLD_FILES:
	case FEATURE_FILES:
		return pt_simpleperf_read_files(
		    &h->simpleperf, h->d, c, feature == FEATURE_OLD_FILES);
	default:
		break;
	}
	return pt_cursor_status(c);
}

static int
read_attr_record(struct pt_perfdata_header *h, struct pt_cursor *c)
{
	struct pt_cursor ahead = *c, attr;

	pt_cursor_u32(&ahead, "an event");
	attr = pt_cursor_part(
	    c, pt_cursor_u32(&ahead, "the size of an event"), "an event");
	return pt_perfdata_add_event(h, &attr) == -1 ?
	    -1 :
	    pt_perfdata_add_ids(h, c);
}

int
pt_perfdata_header_record(
    struct pt_perfdata_header *h, struct pt_perfdata_record *r)
{
	struct pt_cursor *c = &r->body;
	uint64_t kind;
	size_t event;

	switch (r->type) {
	case RECORD_ATTR:
		return read_attr_record(h, c);
	case RECORD_BUILD_ID:
		return read_build_id(h, r->misc, c);
	case RECORD_FEATURE:
		kind = pt_cursor_u64(c, "a feature's number");
		return c->failed ? -1 : pt_perfdata_read_feature(h, kind, c);
	case RECORD_EVENT_UPDATE:
		kind = pt_cursor_u64(c, "the kind of an update");
		event = pt_map_get(&h->event_of_id, pt_cursor_u64(c, "an id"));
		if (kind == UPDATE_NAME && event != 0)
			name_event(h, event - 1, pt_perfdata_text(c));
		return pt_cursor_status(c);
	default:
		return 0;
	}
}

void
pt_perfdata_header_free(struct pt_perfdata_header *h)
{
	free(h->events);
	pt_map_free(&h->event_of_id);
	pt_ids_free(&h->build_ids);
	pt_simpleperf_free(&h->simpleperf);
}
