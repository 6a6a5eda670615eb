/*
 * Tables into columns. In the processed layout a table is an object of parallel
 * arrays. In the Gecko layout it has rows in `data`, which may be cut short,
 * and a `schema` that gives each column's position in them.
 */
#include <stdlib.h>

#include "format/firefox/profile.h"

/* No writer has half as many columns in a row. */
#define POSITIONS 32

/*
 * A value that is read before its schema is a decimal, or FIRST_PAYLOAD plus
 * the index of a payload, or else UNUSABLE.
 */
#define FIRST_PAYLOAD (PT_JSON_MAX_TIME + 1)
#define UNUSABLE (INT64_MIN + 1)

enum type {
	INTEGER,
	DECIMAL,
	/* In these two, any other kind of value counts as null. */
	LAX_DECIMAL,
	LAX_INTEGER,
	TEXT,
	PAYLOAD,
	UNKNOWN, /* the schema is still to come */
};

static const struct {
	struct pt_firefox_column_name name;
	enum type type;
} known[FF_COLUMNS] = {
    [FF_SAMPLE_STACK] = {{"samples", "stack"}, INTEGER},
    [FF_SAMPLE_TIME] = {{"samples", "time"}, DECIMAL},
    [FF_SAMPLE_TIME_DELTA] = {{"samples", "timeDeltas"}, DECIMAL},
    [FF_SAMPLE_WEIGHT] = {{"samples", "weight"}, DECIMAL},
    [FF_SAMPLE_CPU] = {{"samples", "threadCPUDelta"}, LAX_DECIMAL},
    [FF_MARKER_NAME] = {{"markers", "name"}, INTEGER},
    [FF_MARKER_START] = {{"markers", "startTime"}, LAX_DECIMAL},
    [FF_MARKER_END] = {{"markers", "endTime"}, LAX_DECIMAL},
    [FF_MARKER_TIME] = {{"markers", "time"}, DECIMAL},
    [FF_MARKER_PHASE] = {{"markers", "phase"}, INTEGER},
    [FF_MARKER_CATEGORY] = {{"markers", "category"}, LAX_INTEGER},
    [FF_MARKER_PAYLOAD] = {{"markers", "data"}, PAYLOAD},
    [FF_STACK_FRAME] = {{"stackTable", "frame"}, INTEGER},
    [FF_STACK_PREFIX] = {{"stackTable", "prefix"}, INTEGER},
    [FF_STACK_PREFIX_OFFSET] = {{"stackTable", "prefixOffset"}, INTEGER},
    [FF_FRAME_LOCATION] = {{"frameTable", "location"}, INTEGER},
    [FF_FRAME_FUNC] = {{"frameTable", "func"}, INTEGER},
    [FF_FRAME_ADDRESS] = {{"frameTable", "address"}, LAX_INTEGER},
    [FF_FRAME_LIB] = {{"frameTable", "lib"}, INTEGER},
    [FF_FRAME_LINE] = {{"frameTable", "line"}, LAX_INTEGER},
    [FF_FRAME_INLINE_DEPTH] = {{"frameTable", "inlineDepth"}, INTEGER},
    [FF_FRAME_CATEGORY] = {{"frameTable", "category"}, LAX_INTEGER},
    [FF_FUNC_NAME] = {{"funcTable", "name"}, INTEGER},
    [FF_FUNC_RESOURCE] = {{"funcTable", "resource"}, INTEGER},
    [FF_FUNC_FILE] = {{"funcTable", "fileName"}, INTEGER},
    [FF_FUNC_SOURCE] = {{"funcTable", "source"}, INTEGER},
    [FF_FUNC_LINE] = {{"funcTable", "lineNumber"}, LAX_INTEGER},
    [FF_RESOURCE_LIB] = {{"resourceTable", "lib"}, INTEGER},
    [FF_SOURCE_FILE] = {{"sources", "filename"}, INTEGER},
    [FF_STRINGS] = {{"the string table", ""}, TEXT},
};

struct pt_firefox_column_name
pt_firefox_column_name(enum pt_firefox_column_id id)
{
	return known[id].name;
}

void
pt_firefox_append(
    struct pt_json *j, struct pt_firefox_column *column, int64_t value)
{
	if (PT_JSON_GROW(j, column->at, column->cap, column->count + 1))
		column->at[column->count++] = value;
}

int64_t
pt_firefox_decimal(const struct pt_json *j)
{
	pt_weight w;

	if (!pt_parse_sum(j->item->text, &w) ||
	    pt_weight_abs(w) > PT_JSON_MAX_TIME)
		return PT_FIREFOX_NULL;
	return (int64_t)w;
}

/* The strings hold screenshots too, so only those in use enter the section. */
static int64_t
read_text(struct pt_firefox_profile *p)
{
	const struct pt_str text = p->j.item->text;
	const size_t at = p->texts_len, end = at + sizeof(text.len) + text.len;

	if (!PT_JSON_GROW(&p->j, p->texts, p->texts_cap, end))
		return PT_FIREFOX_NULL;
	memcpy(p->texts + at, &text.len, sizeof(text.len));
	memcpy(p->texts + at + sizeof(text.len), text.p, text.len);
	p->texts_len = end;
	return (int64_t)at;
}

/*
 * The index of the new payload. Most fields may hold URLs, paths and settings,
 * so the only text that is kept is a name that the program chose.
 */
static int64_t
read_payload(struct pt_firefox_profile *p)
{
	struct pt_json *j = &p->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	struct pt_firefox_payload x = {.detail = PT_FIREFOX_NULL,
	    .detail_index = PT_FIREFOX_NULL,
	    .start = PT_FIREFOX_NULL,
	    .end = PT_FIREFOX_NULL};
	bool has_detail = false;

	while (pt_json_next(j, level)) {
		const struct pt_str text = j->item->text;

		if (pt_json_at(j, "type")) {
			x.is_not_call = pt_str_is(text, "Network") ||
			    pt_str_is(text, "IPC") ||
			    pt_str_is(text, "CompositorScreenshot");
			has_detail = pt_str_is(text, "UserTiming") ||
			    pt_str_is(text, "SimpleMarker") ||
			    pt_str_is(text, "DOMEvent");
		} else if (pt_json_at(j, "name") ||
		    pt_json_at(j, "eventType")) {
			if (pt_json_is(j, PT_JSON_STRING))
				x.detail = read_text(p);
			else
				pt_parse_int(text, &x.detail_index);
		} else if (pt_json_at(j, "startTime")) {
			x.start = pt_firefox_decimal(j);
		} else if (pt_json_at(j, "endTime")) {
			x.end = pt_firefox_decimal(j);
		} else if (pt_json_at(j, "interval")) {
			if (pt_str_is(text, "start"))
				x.phase = FF_INTERVAL_START;
			else if (pt_str_is(text, "end"))
				x.phase = FF_INTERVAL_END;
		}
	}
	if (!has_detail)
		x.detail = x.detail_index = PT_FIREFOX_NULL;
	if (!PT_JSON_GROW(j, p->payloads, p->payloads_cap, p->npayloads + 1))
		return PT_FIREFOX_NULL;
	p->payloads[p->npayloads] = x;
	return (int64_t)p->npayloads++;
}

static int64_t
read_value(struct pt_firefox_profile *p, enum type type)
{
	struct pt_json *j = &p->j;
	int64_t value;

	if (pt_json_is(j, PT_JSON_NULL))
		return PT_FIREFOX_NULL;
	switch (type) {
	case INTEGER:
		return pt_json_int(j);
	case DECIMAL:
		if ((value = pt_firefox_decimal(j)) == PT_FIREFOX_NULL)
			pt_json_expected(j, "a number below 4.6e12");
		return value;
	case LAX_DECIMAL:
		return pt_firefox_decimal(j);
	case LAX_INTEGER:
		return pt_parse_int(j->item->text, &value) ? value :
							     PT_FIREFOX_NULL;
	case TEXT:
		return read_text(p);
	case PAYLOAD:
		return pt_json_is(j, PT_JSON_OBJECT) ? read_payload(p) :
						       PT_FIREFOX_NULL;
	case UNKNOWN:
		break;
	}
	if (pt_json_is(j, PT_JSON_OBJECT))
		return (value = read_payload(p)) == PT_FIREFOX_NULL ?
		    value :
		    FIRST_PAYLOAD + value;
	return (value = pt_firefox_decimal(j)) == PT_FIREFOX_NULL ? UNUSABLE :
								    value;
}

/* Give a value that was read as UNKNOWN its type. False if it has another. */
static bool
settle_value(int64_t *value, enum type type)
{
	const bool is_payload = *value >= FIRST_PAYLOAD;

	if (*value == PT_FIREFOX_NULL)
		return true;
	if (type == PAYLOAD) {
		*value = is_payload ? *value - FIRST_PAYLOAD : PT_FIREFOX_NULL;
		return true;
	}
	if (is_payload || *value == UNUSABLE) {
		*value = PT_FIREFOX_NULL;
		return type == LAX_DECIMAL || type == LAX_INTEGER;
	}
	if (type == DECIMAL || type == LAX_DECIMAL)
		return true;
	if (*value % PT_WEIGHT_ONE != 0)
		return false;
	*value /= PT_WEIGHT_ONE;
	return true;
}

static void
read_array(struct pt_firefox_profile *p, struct pt_firefox_tables *t, int id)
{
	struct pt_firefox_column *column = &t->columns[id];
	const uint32_t level = pt_json_enter(&p->j, PT_JSON_ARRAY);

	column->count = 0;
	column->offset = p->j.item->offset;
	while (pt_json_next(&p->j, level))
		pt_firefox_append(&p->j, column, read_value(p, known[id].type));
}

/* The column of the table that has the current item's key, or -1. */
static int
find_column(const struct pt_json *j, const char *table)
{
	for (int id = 0; id < FF_COLUMNS; id++)
		if (strcmp(known[id].name.table, table) == 0 &&
		    pt_str_is(j->item->key, known[id].name.key))
			return id;
	return -1;
}

/* A table of the Gecko layout, while it is read. */
struct rows {
	struct pt_firefox_column by_position[POSITIONS];
	int ids[POSITIONS]; /* each plus 1; 0 for a column that is not used */
	size_t count;
	uint64_t offset;
	bool has_schema, data_came_first;
};

static void
read_schema(struct pt_json *j, const char *table, struct rows *rows)
{
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);

	rows->has_schema = true;
	while (pt_json_next(j, level)) {
		const int id = find_column(j, table);
		const int64_t position = id == -1 ? 0 : pt_json_int(j);

		if (position < 0 || position >= POSITIONS)
			pt_json_expected(j, "a position from 0 to 31");
		else if (id != -1)
			rows->ids[position] = id + 1;
	}
}

static void
pad(struct pt_json *j, struct pt_firefox_column *column, size_t count)
{
	while (column->count < count && j->fault == PT_JSON_OK)
		pt_firefox_append(j, column, PT_FIREFOX_NULL);
}

/* Read the current item as the next row. */
static void
read_row(struct pt_firefox_profile *p, struct rows *rows)
{
	const uint32_t level = pt_json_enter(&p->j, PT_JSON_ARRAY);

	for (size_t i = 0; i < POSITIONS && pt_json_next(&p->j, level); i++) {
		struct pt_firefox_column *column = &rows->by_position[i];

		if (!rows->data_came_first && rows->ids[i] == 0)
			continue;
		pad(&p->j, column, rows->count);
		pt_firefox_append(&p->j, column,
		    read_value(p,
			rows->data_came_first ? UNKNOWN :
						known[rows->ids[i] - 1].type));
	}
	rows->count++;
}

/*
 * `data` holds the rows of the Gecko layout, but it is also the column of
 * payloads in the processed layout's markers. Only rows are arrays.
 */
static void
read_data(struct pt_firefox_profile *p, struct pt_firefox_tables *t,
    const char *table, struct rows *rows)
{
	struct pt_json *j = &p->j;
	const bool may_be_payloads =
	    !rows->has_schema && find_column(j, table) == FF_MARKER_PAYLOAD;
	const uint32_t level = pt_json_enter(j, PT_JSON_ARRAY);

	rows->data_came_first = !rows->has_schema;
	rows->offset = j->item->offset;
	while (pt_json_next(j, level))
		if (may_be_payloads && !pt_json_is(j, PT_JSON_ARRAY))
			pt_firefox_append(j, &t->columns[FF_MARKER_PAYLOAD],
			    read_value(p, PAYLOAD));
		else
			read_row(p, rows);
}

/* Move the columns that the schema names to the tables, and free the rest. */
static void
keep_rows(struct pt_json *j, struct pt_firefox_tables *t, const char *table,
    struct rows *rows)
{
	if (rows->count > 0 && !rows->has_schema)
		pt_json_fail(j, "%s has data but no schema", table);
	for (size_t i = 0; i < POSITIONS; i++) {
		struct pt_firefox_column *column = &rows->by_position[i];
		const int id = rows->ids[i] - 1;

		if (id == -1) {
			free(column->at);
			continue;
		}
		pad(j, column, rows->count);
		for (size_t k = 0; rows->data_came_first && k < column->count;
		     k++)
			if (!settle_value(&column->at[k], known[id].type))
				pt_json_fail(j,
				    "%s.%s: row %zu has the wrong kind of value",
				    table, known[id].name.key, k);
		column->offset = rows->offset;
		free(t->columns[id].at);
		t->columns[id] = *column;
	}
}

static void
read_weight_type(struct pt_json *j, struct pt_firefox_tables *t)
{
	if (pt_str_is(j->item->text, "tracing-ms"))
		t->weight = FF_WEIGHT_TIME;
	else if (pt_str_is(j->item->text, "bytes"))
		t->weight = FF_WEIGHT_BYTES;
	else if (!pt_str_is(j->item->text, "samples"))
		pt_json_expected(j, "samples, tracing-ms or bytes");
}

static void
read_table(struct pt_firefox_profile *p, struct pt_firefox_tables *t,
    const char *table)
{
	struct pt_json *j = &p->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	struct rows rows = {0};
	int id;

	while (pt_json_next(j, level))
		if (pt_json_at(j, "schema") && !rows.has_schema)
			read_schema(j, table, &rows);
		else if (pt_json_at(j, "data") && rows.count == 0)
			read_data(p, t, table, &rows);
		else if (pt_json_at(j, "weightType"))
			read_weight_type(j, t);
		else if ((id = find_column(j, table)) != -1)
			read_array(p, t, id);
	keep_rows(j, t, table, &rows);
}

void
pt_firefox_read_table(struct pt_firefox_profile *p, struct pt_firefox_tables *t)
{
	if (pt_json_at(&p->j, "stringArray") ||
	    pt_json_at(&p->j, "stringTable")) {
		read_array(p, t, FF_STRINGS);
		return;
	}
	for (int id = 0; id < FF_STRINGS; id++) {
		if (pt_str_is(p->j.item->key, known[id].name.table)) {
			read_table(p, t, known[id].name.table);
			return;
		}
	}
}

void
pt_firefox_tables_free(struct pt_firefox_tables *t)
{
	for (int id = 0; id < FF_COLUMNS; id++)
		free(t->columns[id].at);
}
