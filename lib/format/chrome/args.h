/*
 * An event's args. Strings are labels. A number is a label too if its key has
 * few values in the whole trace. Otherwise it is an attr of the span, so that
 * the table of label sets does not grow with each span.
 */
#ifndef PT_FORMAT_CHROME_ARGS_H
#define PT_FORMAT_CHROME_ARGS_H

#include "codec/v8/v8.h"
#include "format/chrome/keys.h"

#define PT_CHROME_LAST_KEYS 16

/* Set j and v8; the rest starts as zeros. */
struct pt_chrome_args {
	struct pt_json *j;
	struct pt_v8 *v8;

	/* The current event's. They may come before its `ph`. */
	struct pt_buf labels, numbers, attrs;
	struct pt_buf scalars; /* see pt_chrome_next_scalar */
	struct pt_v8_part part;
	uint32_t nested, too_long, command_lines; /* what it left out */
	bool has_average; /* "avg ms", which marks a summary of clang's */

	/* The same three counts, of all the events that were kept. */
	uint64_t all_nested, all_too_long, all_command_lines;

	struct pt_strings number_keys;
	struct pt_ids nvalues;          /* by key */
	struct pt_strings values;       /* each as key=value */
	struct pt_strings combinations; /* of the numbers of one event */
	bool any_demoted;               /* some key turned out to have many */
	struct pt_ids kept_labels, demoted_attrs; /* by label set */
	char *stored; /* the label sets and attrs of spans with attrs */
	size_t stored_len, stored_cap;
	struct pt_buf key, scratch;
	/* Events come in runs that are alike, so these save most of the work.
	 */
	struct pt_buf last_category, category_label;
	uint32_t last_keys[PT_CHROME_LAST_KEYS], nnumbers;
};

void pt_chrome_args_start_event(struct pt_chrome_args *);
/* Read the current item. The phase is 0 if it is still to come. */
void pt_chrome_read_args(struct pt_chrome_args *, char phase);
/* Add the current item's text as the label cat. */
void pt_chrome_add_category(struct pt_chrome_args *);
/* Take one of the args that is no array or object; false after the last. */
bool pt_chrome_next_scalar(struct pt_str *scalars, struct pt_json_item *);

/* Keep the event's args. The result is for the `labels` of its item. */
uint32_t pt_chrome_keep_args(struct pt_chrome_args *);
/* The span builder's unite and describe, for such results. */
uint32_t pt_chrome_unite_args(
    struct pt_chrome_args *, uint32_t begin, uint32_t end);
uint32_t pt_chrome_describe_args(
    struct pt_chrome_args *, uint32_t kept, struct pt_buf *attrs);

void pt_chrome_args_free(struct pt_chrome_args *);

#endif
