/* pt-view's keys and screens, without a terminal. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#include "support/check.h"
#include "support/chosen.h"
#include "support/pipe.h"
#include "transform/filter.h"
#include "view/actions.h"
#include "view/draw.h"
#include "view/view.h"

#define ENTER "\n"
#define ESC "\033"

static const char stacks[] = "main;parse;read 50\n"
			     "main;parse;read;parse 5\n"
			     "main;draw;read 10\n"
			     "main;draw 30\n"
			     "main;readme 4\n"
			     "main;tiny 1\n";

/* Four frames of 10 us, but the third takes 40, while another thread loads. */
static const char trace[] =
    "[{\"ph\":\"M\",\"name\":\"thread_name\",\"tid\":1,\"args\":{\"name\":\"Main\"}},"
    "{\"ph\":\"M\",\"name\":\"thread_name\",\"tid\":2,\"args\":{\"name\":\"Disk\"}},"
    "{\"ph\":\"X\",\"name\":\"Frame\",\"tid\":1,\"ts\":0,\"dur\":10},"
    "{\"ph\":\"X\",\"name\":\"Frame\",\"tid\":1,\"ts\":10,\"dur\":10},"
    "{\"ph\":\"X\",\"name\":\"Frame\",\"tid\":1,\"ts\":20,\"dur\":40},"
    "{\"ph\":\"X\",\"name\":\"collect\",\"tid\":1,\"ts\":25,\"dur\":30},"
    "{\"ph\":\"X\",\"name\":\"sweep\",\"tid\":1,\"ts\":30,\"dur\":24},"
    "{\"ph\":\"X\",\"name\":\"Frame\",\"tid\":1,\"ts\":60,\"dur\":10},"
    "{\"ph\":\"X\",\"name\":\"load\",\"tid\":2,\"ts\":15,\"dur\":20}]";

static struct {
	struct pt_capture *captures[PT_SIDES];
	struct pt_filter_opts filter;
	struct pt_view_warnings warnings;
	struct pt_view *view;
	struct pt_canvas canvas;
	struct pt_buf text;
} the;

static void
close_view(void)
{
	pt_view_free(the.view);
	for (enum pt_side side = 0; side < PT_SIDES; side++)
		pt_sink_free((struct pt_sink *)the.captures[side]);
	pt_view_warnings_free(&the.warnings);
	pt_canvas_free(&the.canvas);
	pt_buf_free(&the.text);
	memset(&the, 0, sizeof(the));
}

/* The base's p may be NULL. Returns false if the input cannot be viewed. */
static bool
try_open(struct pt_str now, struct pt_str base)
{
	static const char *const names[PT_SIDES] = {"new", "old"};
	const struct pt_str inputs[PT_SIDES] = {now, base};
	struct pt_view_command given = {.filter = &the.filter};
	struct pt_error e;

	the.filter = (struct pt_filter_opts)PT_FILTER_NOTHING;
	pt_view_warnings_init(&the.warnings, NULL);
	for (enum pt_side side = 0; side < PT_SIDES && inputs[side].p != NULL;
	     side++) {
		the.captures[side] = pt_capture_new(&e);
		if (feed(inputs[side], &the.captures[side]->sink, &e) == -1)
			return false;
		given.files[side] = (struct pt_view_files){&names[side], 1};
	}
	the.view = pt_view_new(the.captures[PT_NEW], the.captures[PT_BASE],
	    &given, &the.warnings, &e);
	return the.view != NULL;
}

static void
open_view(const char *now, const char *base)
{
	if (!CHECK(try_open(
		pt_cstr(now), base == NULL ? pt_str(NULL, 0) : pt_cstr(base))))
		exit(1);
}

static void
press(const char *keys)
{
	for (; *keys != '\0'; keys++)
		CHECK(pt_view_event(the.view,
			  &(struct pt_view_event){.key = *keys}) == 0);
}

/* The screen as text, with single spaces between words. */
static const char *
screen(void)
{
	pt_view_frames_check(&the.view->timeline.frames, true);
	CHECK(pt_view_resize(the.view, the.view->rows, the.view->columns) == 0);
	pt_view_draw(the.view, &the.canvas);
	the.text.len = 0;
	for (int y = 0; y < the.canvas.rows; y++) {
		uint32_t last = ' ';

		for (int x = 0; x < the.canvas.columns; x++) {
			const uint32_t c =
			    pt_canvas_at(&the.canvas, y, x)->text[0];

			if (c != 0 && (c != ' ' || last != ' '))
				pt_buf_printf(&the.text, "%lc", (wint_t)c);
			last = c;
		}
		pt_buf_char(&the.text, '\n');
	}
	return pt_buf_cstr(&the.text);
}

#define SHOWS(text) CHECK(strstr(screen(), text) != NULL)
#define LACKS(text) CHECK(strstr(screen(), text) == NULL)
#define PIPELINE(text) CHECK_TEXT(pt_buf_str(&the.view->pipeline), text)
#define SELECTED(text) CHECK_TEXT(pt_view_selected(the.view), text)

static void
the_table_sorts_and_follows_calls(void)
{
	open_view(stacks, NULL);
	SHOWS("60 60.0% 65 65.0% read");
	SHOWS("55 55.0% parse 5 5.0% parse");
	press("hj" ENTER);
	SELECTED("draw");
	press(ESC);
	SELECTED("read");
	press("s");
	SELECTED("main");
	PIPELINE("pt-top -s total new");
	press("s"); /* samples have no calls */
	PIPELINE("pt-top -s name new");
	close_view();
}

/* Each job makes about a hundred nodes. */
static void
open_large_view(int jobs)
{
	struct pt_buf large = {0};

	for (int i = 0; i < jobs; i++) {
		pt_buf_printf(&large, "job%d", i);
		for (int depth = 0; depth < 100; depth++)
			pt_buf_printf(&large, ";f");
		pt_buf_printf(
		    &large, i % 5 == 0 ? ";draw;blit 1\n" : ";read 1\n");
	}
	open_view(pt_buf_cstr(&large), NULL);
	pt_buf_free(&large);
}

static void
a_move_does_not_wait_for_the_calls_of_a_large_tree(void)
{
	open_large_view(2500);
	press("j");
	SELECTED("blit");
	SHOWS("looking for callers");
	while (pt_view_has_work(the.view))
		screen();
	SHOWS("500 20.0% draw");
	press("kh" ENTER); /* typed ahead */
	SELECTED("f");
	close_view();
}

static void
count_call(void *count)
{
	++*(int *)count;
}

static void
what_needs_the_tree_of_a_new_filter_waits_for_it(void)
{
	int announced = 0;

	open_large_view(4000);
	the.view->say_working = count_call;
	the.view->screen = &announced;
	press("j");
	CHECK(announced == 0);
	press("H");
	CHECK(announced == 1);
	SHOWS("800 20.0% 800 20.0% draw");
	press("u");
	press("h");
	press(ENTER);
	SELECTED("draw");
	press("H/blit");
	SHOWS("1 function, 800 (20.0%)");
	press(ENTER ESC "u3");
	SHOWS("pt-flame new");
	close_view();
}

static void
filters_join_only_where_their_order_allows(void)
{
	open_view(stacks, NULL);
	press("/tiny" ENTER "x/readme" ENTER "x/parse" ENTER "f");
	PIPELINE("pt-top -x readme -x tiny -f parse --exact new");
	press("/read" ENTER "f");
	PIPELINE(
	    "pt-filter -x readme -x tiny -f parse --exact new | pt-top -f read --exact");
	SHOWS("samples: 55, 55.0% of");
	press("/parse" ENTER "H");
	SHOWS("55 100.0% 55 100.0% read");
	press("x");
	SHOWS("Nothing is left");
	press("uuuu");
	PIPELINE("pt-top -x readme -x tiny --exact new");
	SELECTED("parse");
	press("uuu");
	SHOWS("nothing to undo");
	close_view();
}

static void
esc_undoes_a_zoom_but_no_other_filter(void)
{
	open_view(stacks, NULL);
	press("H" ENTER ESC ESC);
	PIPELINE("pt-top --hide read --exact new");
	close_view();
}

static void
a_search_counts_each_stack_once(void)
{
	open_view(stacks, NULL);
	press("/REA");
	SHOWS("2 functions, 69 (69.0%)");
	press("x");
	SHOWS("no function matches");
	press("\177" ENTER "n");
	SELECTED("readme");
	press("n");
	SELECTED("read");
	press("x");
	SHOWS("1 function, 4 (11.4%)");
	close_view();
}

static void
an_inverted_branch_opens_again_and_again(void)
{
	open_view(stacks, NULL);
	press("2i");
	for (int i = 0; i < 3; i++) {
		LACKS("50 50.0%");
		press("l");
		SHOWS("50 50.0% │ ├ parse");
		press("h32");
	}
	PIPELINE("pt-tree --inverted --merge-threads new");
	close_view();
}

static void
the_flame_graph_zooms_and_reaches_what_is_too_narrow(void)
{
	open_view(stacks, NULL);
	press("3l");
	SHOWS("read total 10 (10.0%)");
	press("23k" ENTER);
	LACKS("▏parse");
	press(ESC);
	SHOWS("▏parse");
	LACKS("tiny");
	press("ll");
	SHOWS("▏tiny");
	close_view();
}

static void
a_base_keeps_what_is_gone(void)
{
	open_view("a;b 10\na;c 7\n", "a;b 4\na;d 20\n");
	SHOWS("20 0 -20 gone");
	SHOWS("0 7 +7 new");
	PIPELINE("pt-diff old new");
	press("3");
	SHOWS("▏d -20");
	press("fkx");
	PIPELINE("pt-flame -f d --exact --base old new -o flame.svg");
	close_view();
}

static void
the_menus_pick_threads_and_the_metric(void)
{
	open_view(trace, NULL);
	press("tj" ENTER);
	PIPELINE("pt-top -t Disk --exact new");
	SHOWS("wall: 20.0 us");
	press("ta" ENTER);
	PIPELINE("pt-top new");
	press("mj" ENTER);
	PIPELINE("pt-top -m calls new");
	SHOWS("calls: 7");
	close_view();
}

static void
a_frame_is_explained_and_filters_the_other_views(void)
{
	open_view(trace, NULL);
	press("5w");
	SHOWS("frame 2: 40.0 us, 30.0 us over the median");
	SHOWS("+24.0 us Frame > collect > sweep");
	SELECTED("sweep");
	press(" 1");
	PIPELINE("pt-top --since 0.02ms --until 0.06ms new");
	SHOWS("15.0 us 27.3% 15.0 us 27.3% 0 load");
	close_view();
}

static void
a_deep_thread_gets_the_rows_that_others_leave(void)
{
	struct pt_buf deep = {0};

	pt_buf_printf(&deep,
	    "[{\"ph\":\"X\",\"name\":\"load\",\"tid\":2,\"ts\":0,\"dur\":99}");
	for (int i = 0; i < 30; i++)
		pt_buf_printf(&deep,
		    ",{\"ph\":\"X\",\"name\":\"f%d\",\"tid\":1,\"ts\":%d,\"dur\":%d}",
		    i, i, 100 - 2 * i);
	pt_buf_printf(&deep, "]");
	open_view(pt_buf_cstr(&deep), NULL);
	press("5");
	SHOWS("e: 13 more");
	SHOWS("f16 68.0 us");
	SHOWS("load 99.0 us");
	close_view();
	pt_buf_free(&deep);
}

static void
the_timeline_follows_the_filters(void)
{
	open_view(trace, NULL);
	press("/collect" ENTER ESC "5");
	SHOWS("collect 30.0 us at");
	press("H");
	LACKS("collect 30");
	SHOWS("sweep 24.0 us");
	press("u");
	SHOWS("collect 30.0 us at");
	press("f");
	LACKS("load");
	LACKS("Frame");
	press("j" ENTER);
	PIPELINE(
	    "pt-timeline --since 0.03ms --until 0.054ms -f collect --exact new");
	close_view();
}

/* pt-top's table of the bytes, under a filter that sees all of their records.
 */
static void
check_against_report(struct pt_str bytes, const struct pt_filter_opts *opts)
{
	const struct pt_results_table *table = the.view->results.table;
	struct pt_metric_choice choice = {0};
	struct pt_flat flat = {.by = &the.view->results.by};
	struct pt_flat_order order = {.flat = &flat};
	const struct pt_stack_totals_opts totals_opts =
	    pt_flat_totals_opts(&flat, &choice);
	struct pt_error e;
	struct pt_sink *totals = pt_stack_totals_new(&totals_opts, &e);
	struct pt_sink *filter = pt_filter_new(opts, totals, &e);

	CHECK(feed(bytes, filter, &e) == 0 &&
	    pt_flat_order_make(&order, &e) == 0);
	CHECK(order.nrows == table->count && order.nrows > 0);
	for (size_t i = 0; i < PT_MIN(order.nrows, table->count); i++)
		CHECK(order.rows[i]->self == table->rows[i].self &&
		    order.rows[i]->total == table->rows[i].total &&
		    order.rows[i]->calls == table->rows[i].calls);
	pt_flat_order_free(&order);
	pt_sink_free(filter);
	pt_sink_free(totals);
	pt_flat_free(&flat);
	pt_metric_choice_free(&choice);
}

static void
any_window_has_the_numbers_of_the_report(void)
{
	struct pt_filter_opts opts = PT_FILTER_NOTHING;

	open_view(trace, NULL);
	for (opts.since = 0; opts.since < 70000; opts.since += 2500) {
		for (opts.until = opts.since + 2500; opts.until <= 72500;
		     opts.until += 2500) {
			CHECK(pt_view_begin_action(the.view, false) == 0);
			CHECK(pt_query_add_window(&the.view->query, opts.since,
				  opts.until, &the.view->e) == 0);
			press("1");
			check_against_report(pt_cstr(trace), &opts);
		}
	}
	close_view();
}

static void
a_wide_character_is_never_cut_in_half(void)
{
	struct pt_canvas c = {0};
	struct pt_pen pen;

	pt_canvas_clear(&c, 1, 5);
	pen = pt_pen(&c, 0, 0, 5);
	pt_pen_text(&pen, PT_STR("日本語"));
	CHECK(pen.x == 4 && c.cells[2].text[0] == L'本' &&
	    c.cells[4].text[0] == ' ');
	pen.x = 1;
	pt_pen_text(&pen, PT_STR("e\xcc\x81x"));
	CHECK(c.cells[0].text[0] == ' ' && c.cells[3].text[0] == ' ');
	CHECK(c.cells[1].text[1] == 0x301 && c.cells[2].text[0] == 'x');
	pt_canvas_free(&c);
}

static struct pt_view_event
random_event(void)
{
	static const char keys[] =
	    "12345\t\n\n\033\033 hhjjjkkllgGfxHuuutmsiTe/nNwW[]+-0adc?!";
	struct pt_view_event event = {
	    .key = keys[random_below(sizeof(keys) - 1)],
	    .x = (int)random_below((uint32_t)the.canvas.columns),
	    .y = (int)random_below((uint32_t)the.canvas.rows),
	    .start_x = (int)random_below(80)};

	if (random_below(4) == 0)
		event.key = PT_PRESS_UP +
		    (int)random_below(PT_MOUSE_WHEEL_DOWN - PT_PRESS_UP + 1);
	else if (random_below(8) == 0)
		event.key = PT_MOUSE_CLICK;
	event.target = pt_canvas_at(&the.canvas, event.y, event.x)->target;
	return event;
}

static bool
has_control_characters(const char *text)
{
	while (*text == '\n' || (unsigned char)*text >= ' ')
		text++;
	return *text != '\0';
}

static void
press_at_random(void)
{
	for (int i = 0; i < 60 && CHECK(!has_control_characters(screen()));
	     i++) {
		const struct pt_view_event event = random_event();

		CHECK(pt_view_event(the.view, &event) == 0);
		CHECK(pt_str_starts(pt_buf_str(&the.view->pipeline), "pt-"));
		if (random_below(10) == 0)
			CHECK(
			    pt_view_resize(the.view, 1 + (int)random_below(24),
				1 + (int)random_below(120)) == 0);
	}
}

static void
any_keys_on_any_capture_at_any_size_leave_a_screen_of_text(void)
{
	for (uint64_t seed = 1; seed <= rounds(100); seed++) {
		struct pt_buf streams[PT_SIDES] = {{0}};
		char bytes[400];

		random_seed(seed);
		for (enum pt_side side = 0; side < PT_SIDES; side++) {
			for (size_t i = 0; i < sizeof(bytes); i++)
				bytes[i] = (char)random_bits();
			choose_stream(
			    &streams[side], pt_str(bytes, sizeof(bytes)));
		}
		if (try_open(seed % 4 == 0 ? pt_cstr(trace) :
					     pt_buf_str(&streams[PT_NEW]),
			seed % 5 == 0 ? pt_buf_str(&streams[PT_BASE]) :
					pt_str(NULL, 0)))
			press_at_random();
		close_view();
		pt_buf_free(&streams[PT_NEW]);
		pt_buf_free(&streams[PT_BASE]);
	}
}

int
main(void)
{
	setlocale(LC_CTYPE, "C.UTF-8");
	RUN(the_table_sorts_and_follows_calls);
	RUN(a_move_does_not_wait_for_the_calls_of_a_large_tree);
	RUN(what_needs_the_tree_of_a_new_filter_waits_for_it);
	RUN(filters_join_only_where_their_order_allows);
	RUN(esc_undoes_a_zoom_but_no_other_filter);
	RUN(a_search_counts_each_stack_once);
	RUN(an_inverted_branch_opens_again_and_again);
	RUN(the_flame_graph_zooms_and_reaches_what_is_too_narrow);
	RUN(a_base_keeps_what_is_gone);
	RUN(the_menus_pick_threads_and_the_metric);
	RUN(a_frame_is_explained_and_filters_the_other_views);
	RUN(a_deep_thread_gets_the_rows_that_others_leave);
	RUN(the_timeline_follows_the_filters);
	RUN(any_window_has_the_numbers_of_the_report);
	RUN(a_wide_character_is_never_cut_in_half);
	RUN(any_keys_on_any_capture_at_any_size_leave_a_screen_of_text);
	return 0;
}
