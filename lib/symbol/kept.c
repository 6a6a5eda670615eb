#include "symbol/kept.h"

#include <inttypes.h>

#include "base/bytes.h"
#include "base/number.h"
#include "base/text.h"
#include "symbol/elf_file.h"

/* The first fields of the lines. */
enum {
	STRING = 'S',
	BINARY = 'B',
	MODULE = 'M',
	PLACE = 'A',
	RULE = 'U',
};

/* The answer for a place has three 32-bit numbers for each call. */
#define CALL_BYTES 12

struct question {
	uint64_t address;
	uint32_t binary, kind;
};

static uint32_t
intern(struct pt_kept_names *k, struct pt_strings *set, struct pt_str text)
{
	uint32_t id = 0;

	k->failed |= pt_strings_add(set, text, &id) == -1;
	return id;
}

static void
module_key(struct pt_buf *key, struct pt_str capture, struct pt_str module)
{
	key->len = 0;
	pt_buf_add(key, capture);
	pt_buf_char(key, '\0');
	pt_buf_add(key, module);
}

static void
set_module(struct pt_kept_names *k, struct pt_str capture, struct pt_str module,
    uint32_t binary)
{
	module_key(&k->scratch, capture, module);
	k->failed |=
	    pt_ids_set(&k->binary_of_module,
		intern(k, &k->modules, pt_buf_str(&k->scratch)), binary) == -1;
}

uint32_t
pt_kept_add_module(struct pt_kept_names *k, const char *capture,
    struct pt_str module, struct pt_str identity)
{
	const uint32_t binary = intern(k, &k->binaries, identity);

	set_module(k, pt_cstr(capture), module, binary);
	return binary;
}

bool
pt_kept_find_module(const struct pt_kept_names *k, const char *capture,
    struct pt_str module, uint32_t *binary)
{
	struct pt_buf key = {0};
	uint32_t id;

	module_key(&key, pt_cstr(capture), module);
	id = pt_strings_find(&k->modules, pt_buf_str(&key));
	pt_buf_free(&key);
	*binary = pt_ids_get(&k->binary_of_module, id);
	return id != 0;
}

static void
add_answer(struct pt_kept_names *k, struct question q, struct pt_str answer)
{
	uint32_t id;

	if (answer.len > 0 && q.binary != 0)
		k->failed |=
		    pt_keys_add(&k->questions, &q, sizeof(q), &id) == -1 ||
		    pt_ids_set(&k->answer_of_question, id,
			intern(k, &k->answers, answer)) == -1;
}

static struct pt_str
find_answer(const struct pt_kept_names *k, struct question q)
{
	return pt_strings_get(&k->answers,
	    pt_ids_get(&k->answer_of_question,
		pt_keys_find(&k->questions, &q, sizeof(q))));
}

static void
add_number(struct pt_buf *answer, uint32_t number)
{
	char bytes[4];

	pt_store32(bytes, number);
	pt_buf_add(answer, pt_str(bytes, sizeof(bytes)));
}

void
pt_kept_add_place(struct pt_kept_names *k, uint32_t binary, uint64_t address,
    const struct pt_place *place)
{
	k->scratch.len = 0;
	for (size_t i = 0; i < place->count; i++) {
		const struct pt_call *call = &place->calls[i];

		add_number(&k->scratch, intern(k, &k->strings, call->symbol));
		add_number(&k->scratch, intern(k, &k->strings, call->file));
		add_number(&k->scratch, call->line);
	}
	add_answer(k, (struct question){address, binary, PLACE},
	    pt_buf_str(&k->scratch));
}

void
pt_kept_find_place(const struct pt_kept_names *k, uint32_t binary,
    uint64_t address, struct pt_place *place)
{
	const struct pt_str answer =
	    find_answer(k, (struct question){address, binary, PLACE});

	place->count = answer.len / CALL_BYTES;
	for (size_t i = 0; i < place->count; i++) {
		const char *call = answer.p + i * CALL_BYTES;

		place->calls[i] = (struct pt_call){
		    pt_strings_get(&k->strings, pt_load32(call)),
		    pt_strings_get(&k->strings, pt_load32(call + 4)),
		    pt_load32(call + 8)};
	}
}

void
pt_kept_add_rule(struct pt_kept_names *k, uint32_t binary, uint64_t address,
    struct pt_str rule)
{
	add_answer(k, (struct question){address, binary, RULE}, rule);
}

struct pt_str
pt_kept_find_rule(
    const struct pt_kept_names *k, uint32_t binary, uint64_t address)
{
	return find_answer(k, (struct question){address, binary, RULE});
}

static void
print_set(struct pt_buf *out, char kind, const struct pt_strings *set)
{
	for (uint32_t id = 1; id <= set->count; id++) {
		pt_buf_printf(out, "%c\t", kind);
		pt_escape(out, set->at[id]);
		pt_buf_char(out, '\n');
	}
}

static void
print_answer(struct pt_buf *out, struct question q, struct pt_str answer)
{
	pt_buf_printf(out, "%c\t%" PRIu32 "\t%" PRIx64, (char)q.kind, q.binary,
	    q.address);
	if (q.kind == RULE) {
		pt_buf_char(out, '\t');
		pt_add_hex_bytes(out, answer);
	}
	for (size_t i = 0; q.kind == PLACE && i < answer.len; i += 4)
		pt_buf_printf(out, "\t%" PRIu32, pt_load32(answer.p + i));
	pt_buf_char(out, '\n');
}

int
pt_kept_print(
    const struct pt_kept_names *k, struct pt_buf *out, struct pt_error *e)
{
	const struct question *questions = k->questions.at;

	if (k->failed || k->scratch.failed)
		return pt_nomem(e);
	print_set(out, STRING, &k->strings);
	print_set(out, BINARY, &k->binaries);
	for (uint32_t id = 1; id <= k->modules.count; id++) {
		struct pt_str module = k->modules.at[id], capture;

		pt_str_split(&module, '\0', &capture);
		pt_buf_printf(out, "%c\t%" PRIu32 "\t", MODULE,
		    pt_ids_get(&k->binary_of_module, id));
		pt_escape(out, capture);
		pt_buf_char(out, '\t');
		pt_escape(out, module);
		pt_buf_char(out, '\n');
	}
	for (uint32_t id = 1; id <= k->questions.count; id++)
		print_answer(out, questions[id], find_answer(k, questions[id]));
	return out->failed ? pt_nomem(e) : 0;
}

static bool
take_number(struct pt_str *line, uint32_t max, uint32_t *number)
{
	struct pt_str field;
	uint64_t value;

	if (!pt_str_split(line, '\t', &field) ||
	    !pt_parse_uint(field, &value) || value > max)
		return false;
	*number = (uint32_t)value;
	return true;
}

static bool
parse_calls(struct pt_kept_names *k, struct pt_str line)
{
	for (size_t i = 0; line.p != NULL; i++) {
		uint32_t number;

		if (i / 3 == PT_MAX_INLINED ||
		    !take_number(&line,
			i % 3 == 2 ? UINT32_MAX : k->strings.count, &number))
			return false;
		add_number(&k->scratch, number);
	}
	return k->scratch.len % CALL_BYTES == 0;
}

static bool
parse_bytes(struct pt_kept_names *k, struct pt_str digits)
{
	uint64_t byte;

	for (; digits.len >= 2 && pt_parse_hex(pt_str(digits.p, 2), &byte);
	     digits = pt_str_from(digits, 2))
		pt_buf_char(&k->scratch, (char)byte);
	return digits.len == 0;
}

static bool
parse_answer(struct pt_kept_names *k, uint32_t kind, struct pt_str line)
{
	struct question q = {.kind = kind};
	struct pt_str address;

	k->scratch.len = 0;
	if (!take_number(&line, k->binaries.count, &q.binary) ||
	    !pt_str_split(&line, '\t', &address) ||
	    !pt_parse_hex(address, &q.address) || line.p == NULL ||
	    !(kind == RULE ? parse_bytes(k, line) : parse_calls(k, line)))
		return false;
	add_answer(k, q, pt_buf_str(&k->scratch));
	return true;
}

static bool
parse_module(struct pt_kept_names *k, struct pt_str line)
{
	struct pt_buf capture_room = {0}, module_room = {0};
	struct pt_str capture;
	uint32_t binary;

	if (!take_number(&line, k->binaries.count, &binary) ||
	    !pt_str_split(&line, '\t', &capture) || line.p == NULL)
		return false;
	set_module(k, pt_unescape(&capture_room, capture),
	    pt_unescape(&module_room, line), binary);
	k->failed |= capture_room.failed || module_room.failed;
	pt_buf_free(&capture_room);
	pt_buf_free(&module_room);
	return true;
}

/* Members are numbered by their lines, so none may repeat. */
static bool
parse_member(
    struct pt_kept_names *k, struct pt_strings *set, struct pt_str line)
{
	const uint32_t before = set->count;

	return intern(k, set, pt_unescape(&k->scratch, line)) > before;
}

static bool
parse_line(struct pt_kept_names *k, struct pt_str line)
{
	struct pt_str kind;

	if (!pt_str_split(&line, '\t', &kind) || kind.len != 1 ||
	    line.p == NULL)
		return false;
	switch (*kind.p) {
	case STRING:
		return parse_member(k, &k->strings, line);
	case BINARY:
		return parse_member(k, &k->binaries, line);
	case MODULE:
		return parse_module(k, line);
	case PLACE:
	case RULE:
		return parse_answer(k, (uint32_t)*kind.p, line);
	default:
		return false;
	}
}

int
pt_kept_parse(struct pt_kept_names *k, struct pt_str text, struct pt_error *e)
{
	struct pt_str line;

	for (size_t n = 1; text.len > 0 && pt_str_split(&text, '\n', &line);
	     n++) {
		const bool valid = parse_line(k, line);

		if (k->failed || k->scratch.failed)
			return pt_nomem(e);
		if (!valid)
			return pt_fail(e, "line %zu: damaged", n);
	}
	return 0;
}

void
pt_kept_free(struct pt_kept_names *k)
{
	pt_strings_free(&k->strings);
	pt_strings_free(&k->binaries);
	pt_strings_free(&k->modules);
	pt_ids_free(&k->binary_of_module);
	pt_keys_free(&k->questions);
	pt_strings_free(&k->answers);
	pt_ids_free(&k->answer_of_question);
	pt_buf_free(&k->scratch);
	k->failed = false;
}
