/*
 * All that the viewer knows. The files named for a view change it in answer to
 * events; those whose names start with draw only read it.
 */
#ifndef PT_VIEW_STATE_H
#define PT_VIEW_STATE_H

#include "analysis/tree_peek.h"
#include "view/colors.h"
#include "view/event.h"
#include "view/list.h"
#include "view/pipeline.h"
#include "view/results.h"
#include "view/timeline_state.h"
#include "view/warnings.h"

/* The five views, in the order of their keys. */
enum pt_view_kind {
	PT_VIEW_TOP,
	PT_VIEW_TREE,
	PT_VIEW_FLAME,
	PT_VIEW_SOURCE,
	PT_VIEW_TIMELINE,
	PT_VIEW_KINDS
};

/* What the views share. Its names are ids in the viewer's names. */
struct pt_selection {
	uint32_t name; /* a function or a thread, or 0 */
	bool is_thread;
	/* The call path to it, outermost first, if it was chosen in a tree. */
	struct pt_ids path;
	uint32_t depth;
};

struct pt_top_view {
	enum pt_flat_sort sort;
	enum pt_top_part {
		PT_TOP_CALLERS,
		PT_TOP_CALLEES,
		PT_TOP_FUNCTIONS,
		PT_TOP_PARTS
	} part; /* the one that the keys move in */
	struct pt_view_list lists[PT_TOP_PARTS];
	/* The callers and callees of the row, the heaviest first. */
	struct pt_branches calls[PT_TOP_FUNCTIONS];
	uint32_t peeked; /* that row's name in the tree of calls */
	/* In a large tree they are found bit by bit, between the keys. */
	struct pt_peek peek;
	bool is_peeking;
	/* The functions from which the user followed a call, for going back. */
	struct pt_ids trail;
	uint32_t trail_length;
};

/* The tree and the flame graph, which share their cursor and their zoom. */
struct pt_tree_view {
	bool by_thread, inverted;
	struct pt_results_tree *shown; /* NULL after the query has changed */
	uint32_t cursor, root;         /* nodes of its outline */
	struct pt_ids earlier_roots;
	uint32_t nearlier_roots;

	struct pt_ids open; /* 1 for each node whose children have rows */
	struct pt_ids rows; /* nodes */
	struct pt_view_list list;

	struct pt_outline_boxes boxes;
	uint32_t first_depth; /* the one in the top row of the flame graph */
};

struct pt_source_row {
	const struct pt_listing_block *block;
	const struct pt_listing_line *line; /* NULL if it has no weight */
	int64_t number;                     /* 0 if it is unknown */
	struct pt_str text;
	bool is_title, has_file;
};

struct pt_source_view {
	struct pt_source_files files;
	struct pt_source_row *rows;
	size_t cap;
	struct pt_view_list list;
};

struct pt_view_search {
	struct pt_buf text;
	struct pt_pattern *pattern; /* NULL while the text is empty */
	uint32_t functions;         /* that match */
	pt_weight size;             /* of the stacks that have one of them */
};

/* A choice of threads or of the metric. */
struct pt_view_menu {
	enum pt_query_kind kind;
	struct pt_view_item {
		uint32_t name;
		pt_weight weight; /* of a thread */
		bool checked;
	} * items;
	size_t cap;
	pt_weight whole;
	bool toggled; /* the checks count, and not the cursor */
	struct pt_view_list list;
};

struct pt_view {
	struct pt_view_command given;
	struct pt_view_warnings *warnings;
	/* If set, it is called with the screen before work that may take long.
	 */
	void (*say_working)(void *screen);
	void *screen;

	struct pt_query query;
	/* For each action of the query, what undoing it goes back to. */
	struct pt_view_action {
		uint32_t selected;
		bool is_zoom; /* Esc undoes it too */
	} * actions;
	size_t actions_cap;
	struct pt_results results;
	struct pt_strings names;
	struct pt_view_colors colors;
	struct pt_selection selection;

	struct pt_top_view top;
	struct pt_tree_view tree;
	struct pt_source_view source;
	struct pt_timeline_view timeline;

	struct pt_view_search search;
	struct pt_view_menu menu;
	struct pt_buf page; /* the help or the warnings, wrapped to fit */
	struct pt_view_list page_list;

	enum pt_view_kind kind;
	/* What takes the keys in place of the view. */
	enum pt_view_mode {
		PT_MODE_VIEW,
		PT_MODE_SEARCH,
		PT_MODE_MENU,
		PT_MODE_HELP,
		PT_MODE_WARNINGS,
	} mode;

	int rows, columns;
	int height; /* the rows between the heading and the status line */
	int pipeline_rows;
	struct pt_buf pipeline;
	struct pt_buf message; /* it is shown until the next key */
	uint32_t warnings_seen;
	bool message_is_warning;

	bool query_changed;   /* the results are to be made again */
	bool selection_moved; /* the view is to find the selection again */
	enum pt_view_outcome {
		PT_VIEW_RUNNING,
		PT_VIEW_QUIT,
		PT_VIEW_QUIT_AND_PRINT,
	} outcome;
	struct pt_error e;
};

/* The rows of the screen above the view. */
#define PT_VIEW_HEADING_ROWS 2

/* How a view behaves. Those that return int give -1 and fill the view's e. */
struct pt_view_ops {
	const char *name;
	/* Get the results that it needs, and put its cursor on the selection.
	 */
	int (*enter)(struct pt_view *);
	/* Returns 1 if it has used the event, and 0 if not. */
	int (*event)(struct pt_view *, const struct pt_view_event *);
	/* Lay it out for the size of the screen. */
	int (*fit)(struct pt_view *);
	/* Replace the viewer's pipeline. */
	int (*spell)(struct pt_view *);
};

extern const struct pt_view_ops pt_top_view_ops, pt_tree_view_ops,
    pt_flame_view_ops, pt_source_view_ops, pt_timeline_view_ops;

static inline struct pt_str
pt_view_selected(const struct pt_view *v)
{
	return pt_strings_get(&v->names, v->selection.name);
}

#endif
