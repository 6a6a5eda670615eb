/*
 * The metadata of a chunk: a tree of elements that gives the layout of each
 * type. Writers differ in ids and in the order of fields, so both types and
 * fields are known by name.
 */
#include "format/jfr/chunk.h"

/* The attributes of an element that matter. */
struct element {
	struct pt_str tag, name, id, class;
	bool pooled, array;
};

static enum pt_jfr_role
role_of(struct pt_str name)
{
#define ROLE(name, role) \
	{ \
		name, sizeof(name) - 1, PT_JFR_##role \
	}
	static const struct {
		const char *name;
		size_t len;
		enum pt_jfr_role role;
	} roles[] = {
	    ROLE("startTime", START_TIME),
	    ROLE("stackTrace", STACK_TRACE),
	    ROLE("eventThread", THREAD),
	    ROLE("sampledThread", THREAD),
	    ROLE("state", STATE),
	    ROLE("objectClass", CLASS),
	    ROLE("monitorClass", CLASS),
	    ROLE("parkedClass", CLASS),
	    ROLE("duration", DURATION),
	    ROLE("samplingPeriod", DURATION),
	    ROLE("weight", WEIGHT),
	    ROLE("samples", WEIGHT),
	    ROLE("tlabSize", TLAB_SIZE),
	    ROLE("allocationSize", SIZE),
	    ROLE("size", SIZE),
	    ROLE("id", ID),
	    ROLE("value", VALUE),
	    ROLE("settingValue", VALUE),
	    ROLE("name", NAME),
	    ROLE("settingName", NAME),
	    ROLE("truncated", TRUNCATED),
	    ROLE("frames", FRAMES),
	    ROLE("method", METHOD),
	    ROLE("lineNumber", LINE),
	    ROLE("type", TYPE),
	    ROLE("descriptor", DESCRIPTOR),
	    ROLE("javaName", JAVA_NAME),
	    ROLE("osName", OS_NAME),
	    ROLE("osThreadId", OS_THREAD_ID),
	    ROLE("virtual", VIRTUAL),
	};
#undef ROLE

	for (size_t i = 0; i < PT_COUNT(roles); i++)
		if (pt_str_equal(name, pt_str(roles[i].name, roles[i].len)))
			return roles[i].role;
	return PT_JFR_UNUSED;
}

static enum pt_jfr_encoding
encoding_of(struct pt_str name)
{
	if (pt_str_is(name, "long"))
		return PT_JFR_LONG;
	if (pt_str_is(name, "int") || pt_str_is(name, "short") ||
	    pt_str_is(name, "char"))
		return PT_JFR_INT;
	if (pt_str_is(name, "boolean") || pt_str_is(name, "byte"))
		return PT_JFR_BYTE;
	if (pt_str_is(name, "float"))
		return PT_JFR_FLOAT;
	if (pt_str_is(name, "double"))
		return PT_JFR_DOUBLE;
	return pt_str_is(name, "java.lang.String") ? PT_JFR_STRING :
						     PT_JFR_STRUCT;
}

static void
read_words(struct pt_jfr_chunk *chunk, struct pt_cursor *c)
{
	const size_t count = pt_jfr_count(c, "a count of strings");
	uint64_t key;

	if (!pt_cursor_check(c,
		PT_DECODER_GROW(chunk->d, chunk->word_ends,
		    chunk->word_ends_cap, count + 1, c->e)))
		return;
	chunk->word_ends[0] = 0;
	while (chunk->nwords < count && !c->failed) {
		pt_jfr_read_string(c, &chunk->words, &key);
		chunk->word_ends[++chunk->nwords] = chunk->words.len;
	}
	if (chunk->words.failed)
		pt_cursor_check(c, pt_nomem(c->e));
}

static struct pt_str
take_word(const struct pt_jfr_chunk *chunk, struct pt_cursor *c)
{
	const uint64_t i = pt_jfr_integer(c, "the index of a string");

	if (i >= chunk->nwords)
		pt_cursor_fail(c, 0,
		    "damaged: the metadata uses string %" PRIu64
		    ", and has only %zu",
		    i, chunk->nwords);
	if (c->failed)
		return PT_STR("");
	return pt_str(pt_buf_str(&chunk->words).p + chunk->word_ends[i],
	    chunk->word_ends[i + 1] - chunk->word_ends[i]);
}

static struct element
read_attributes(const struct pt_jfr_chunk *chunk, struct pt_cursor *c)
{
	struct element element = {
	    take_word(chunk, c), PT_STR(""), PT_STR(""), PT_STR(""), 0, 0};

	for (size_t n = pt_jfr_count(c, "a count of attributes");
	     n > 0 && !c->failed; n--) {
		const struct pt_str key = take_word(chunk, c);
		const struct pt_str value = take_word(chunk, c);

		if (pt_str_is(key, "name"))
			element.name = value;
		else if (pt_str_is(key, "id"))
			element.id = value;
		else if (pt_str_is(key, "class"))
			element.class = value;
		else if (pt_str_is(key, "constantPool"))
			element.pooled = pt_str_is(value, "true");
		else if (pt_str_is(key, "dimension"))
			element.array = !pt_str_is(value, "0");
	}
	return element;
}

static uint64_t
parse_id(struct pt_cursor *c, struct pt_str text)
{
	int64_t id = 0;

	if (text.len > PT_NUMBER_MAX || !pt_parse_int(text, &id))
		pt_cursor_fail(c, 0, "damaged: '%.*s' is not the id of a type",
		    PT_STR_ARG(text));
	return (uint64_t)id;
}

static int
add_type(struct pt_jfr_chunk *chunk, struct pt_cursor *c,
    const struct element *element)
{
	const struct pt_jfr_type type = {.id = parse_id(c, element->id),
	    .name = element->name,
	    .encoding = encoding_of(element->name),
	    .first_field = chunk->nfields};

	if (c->failed ||
	    PT_DECODER_GROW(chunk->d, chunk->types, chunk->types_cap,
		chunk->ntypes + 1, c->e) == -1)
		return -1;
	chunk->types[chunk->ntypes++] = type;
	if (pt_map_put(&chunk->type_ids, type.id, (uint32_t)chunk->ntypes) ==
	    -1)
		return pt_nomem(c->e);
	return 0;
}

/* It belongs to the latest type. */
static int
add_field(struct pt_jfr_chunk *chunk, struct pt_cursor *c,
    const struct element *element)
{
	const struct pt_jfr_field field = {
	    .type_id = parse_id(c, element->class),
	    .role = role_of(element->name),
	    .pooled = element->pooled,
	    .array = element->array};

	if (c->failed ||
	    PT_DECODER_GROW(chunk->d, chunk->fields, chunk->fields_cap,
		chunk->nfields + 1, c->e) == -1)
		return -1;
	chunk->fields[chunk->nfields++] = field;
	chunk->types[chunk->ntypes - 1].nfields++;
	return 0;
}

/* The path to a field is root, metadata, class, field. */
static void
read_element(struct pt_jfr_chunk *chunk, struct pt_cursor *c, unsigned depth,
    bool in_class)
{
	const struct element element = read_attributes(chunk, c);
	const bool is_class = depth == 2 && pt_str_is(element.tag, "class");

	if (depth == PT_JFR_MAX_NESTING)
		pt_cursor_fail(c, 0,
		    "damaged: the metadata nests more than %d deep",
		    PT_JFR_MAX_NESTING);
	else if (is_class)
		pt_cursor_check(c, add_type(chunk, c, &element));
	else if (in_class && pt_str_is(element.tag, "field"))
		pt_cursor_check(c, add_field(chunk, c, &element));
	for (size_t n = pt_jfr_count(c, "a count of elements");
	     n > 0 && !c->failed; n--)
		read_element(chunk, c, depth + 1, is_class);
}

static void
link_fields(struct pt_jfr_chunk *chunk, struct pt_jfr_type *type)
{
	type->only_integers =
	    type->encoding == PT_JFR_STRUCT && type->nfields > 0;
	for (size_t i = 0; i < type->nfields; i++) {
		struct pt_jfr_field *f = &chunk->fields[type->first_field + i];

		f->type = pt_jfr_find_type(chunk, f->type_id);
		if (f->type == NULL || !pt_jfr_is_number(f) ||
		    (!f->pooled && f->type->encoding == PT_JFR_BYTE))
			type->only_integers = false;
	}
	if (type->encoding == PT_JFR_STRING)
		chunk->string_type = type;
}

void
pt_jfr_forget_types(struct pt_jfr_chunk *chunk)
{
	for (size_t i = 0; i < chunk->ntypes; i++)
		pt_map_free(&chunk->types[i].pool);
	pt_map_free(&chunk->type_ids);
	chunk->ntypes = chunk->nfields = chunk->nconstants = 0;
	chunk->nwords = chunk->words.len = 0;
	chunk->string_type = NULL;
}

/* Keep the types for a new chunk, without what the last one added to them. */
static void
reuse_types(struct pt_jfr_chunk *chunk)
{
	for (size_t i = 0; i < chunk->ntypes; i++) {
		struct pt_jfr_type *type = &chunk->types[i];
		struct pt_map *pool = &type->pool;

		if (pool->count > pool->size / 8)
			memset(
			    pool->slots, 0, pool->size * sizeof(*pool->slots));
		else
			pt_map_free(pool);
		pool->count = 0;
		type->event = NULL;
		type->nevents = 0;
	}
	chunk->nconstants = 0;
}

void
pt_jfr_read_metadata(struct pt_jfr_chunk *chunk, struct pt_cursor *event)
{
	struct pt_str bytes;

	pt_jfr_integer(event, "the metadata's time");
	pt_jfr_integer(event, "the metadata's duration");
	pt_jfr_integer(event, "the metadata's id");
	bytes = pt_str(event->p, pt_cursor_left(event));
	chunk->same_types =
	    bytes.len > 0 && pt_str_equal(bytes, pt_buf_str(&chunk->metadata));
	if (chunk->same_types) {
		reuse_types(chunk);
		return;
	}
	pt_jfr_forget_types(chunk);
	pt_buf_free(&chunk->metadata);
	pt_buf_add(&chunk->metadata, bytes);
	read_words(chunk, event);
	read_element(chunk, event, 0, false);
	for (size_t i = 0; i < chunk->ntypes; i++)
		link_fields(chunk, &chunk->types[i]);
}
