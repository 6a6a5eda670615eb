#include "codec/lines.h"
#include "format/perf/syntax.h"

/* perf's width of an address, with the blank before it. */
#define ADDRESS_WIDTH 17

/* These start the columns that may follow the last frame. */
static const char *const trailers[] = {" ABI:", " ilen: ", " insn: ", " IPC: "};

static bool
is_hex_digit(char c)
{
	return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
}

const char *
pt_perf_find_address(struct pt_str s)
{
	while (s.len >= ADDRESS_WIDTH) {
		const char *start = s.p;
		struct pt_str word = pt_take_first_word(&s);
		uint64_t address;

		if (s.p - start >= ADDRESS_WIDTH && word.len < ADDRESS_WIDTH &&
		    pt_parse_hex(word, &address))
			return start;
	}
	return NULL;
}

/* Take "+0x1f" off the end. */
static bool
take_offset(struct pt_str *s)
{
	struct pt_str rest = *s;

	while (rest.len > 0 && is_hex_digit(rest.p[rest.len - 1]))
		rest.len--;
	if (rest.len == s->len || !pt_str_ends(rest, "+0x"))
		return false;
	s->len = rest.len - strlen("+0x");
	return true;
}

/* Take the last balanced "(...)" off the end, if a blank comes before it. */
static bool
take_group(struct pt_str *s, struct pt_str *inside)
{
	size_t at = s->len, depth = 0;

	if (!pt_str_ends(*s, ")"))
		return false;
	do {
		at--;
		depth += s->p[at] == ')';
		depth -= s->p[at] == '(';
	} while (depth > 0 && at > 0);
	if (at == 0 || !pt_is_blank(s->p[at - 1]))
		return false;
	*inside = pt_str(s->p + at + 1, s->len - at - 2);
	*s = pt_trim_end(pt_str(s->p, at));
	return true;
}

bool
pt_perf_parse_frame(struct pt_str s, struct pt_perf_frame *f)
{
	*f = (struct pt_perf_frame){0};
	if (!pt_parse_hex(pt_take_first_word(&s), &f->address))
		return false;
	f->marked = take_group(&s, &f->module);
	if (pt_str_is(f->module, "inlined")) {
		f->inlined = true;
		f->module.len = 0;
		/* Some versions print both. */
		take_group(&s, &f->module);
	}
	take_offset(&f->module);
	f->marked |= take_offset(&s);
	f->symbol = pt_trim_start(s);
	return true;
}

static struct pt_str
cut_at(struct pt_str s, const char *text)
{
	const char *at = pt_str_find(s, pt_cstr(text));

	return at == NULL ? s : pt_trim_end(pt_str(s.p, (size_t)(at - s.p)));
}

/* -F +phys_addr is an address with no blank before its padding. */
static struct pt_str
drop_physical_address(struct pt_str s)
{
	struct pt_str before = s, word = pt_take_last_word(&before);
	uint64_t address;

	return s.len - before.len == ADDRESS_WIDTH - 1 &&
		word.len < ADDRESS_WIDTH - 1 && pt_parse_hex(word, &address) ?
	    before :
	    s;
}

/* -F +data_page_size and +code_page_size each add a word: 4K, 2M or N/A. */
static struct pt_str
drop_page_size(struct pt_str s)
{
	struct pt_str before = s, word = pt_take_last_word(&before);
	const size_t digits = pt_count_digits(word);

	if (digits > 0 && digits + 1 == word.len && word.p[digits] != '\0' &&
	    strchr("BKMG", word.p[digits]) != NULL)
		return before;
	return pt_str_is(word, "N/A") ? before : s;
}

/* The flags of the first branch in FROM/TO/P/-/-/CYCLES, or NULL. */
static const char *
find_branch_flags(struct pt_str s)
{
	for (size_t i = 0; i + 6 <= s.len; i++) {
		const char *p = s.p + i;

		/* Predicted or not, in a transaction or not, aborted or not. */
		if (p[0] != '/' || (p[1] != 'P' && p[1] != 'M' && p[1] != '-'))
			continue;
		p += p[2] == 'N' && i + 7 <= s.len;
		if (p[2] == '/' && (p[3] == 'X' || p[3] == '-') &&
		    p[4] == '/' && (p[5] == 'A' || p[5] == '-'))
			return s.p + i;
	}
	return NULL;
}

/*
 * -F +brstacksym names the ends of branches, and perf 6.1 puts no blank before
 * the first. So the frame ends after its module, or else after its offset.
 */
static struct pt_str
drop_named_branches(struct pt_str s)
{
	const char *flags = find_branch_flags(s), *end;

	if (flags == NULL)
		return s;
	s.len = (size_t)(flags - s.p);
	if ((end = pt_str_find(s, PT_STR(" (/"))) != NULL ||
	    (end = pt_str_find(s, PT_STR(" (["))) != NULL) {
		size_t depth = 1;

		for (end += 2; end < flags && depth > 0; end++)
			depth = depth + (*end == '(') - (*end == ')');
		return pt_str(s.p, (size_t)(end - s.p));
	}
	end = pt_str_find(s, PT_STR("+0x"));
	if (end != NULL && memchr(end, '/', (size_t)(flags - end)) != NULL) {
		for (end += strlen("+0x"); is_hex_digit(*end); end++)
			;
		if (*end != '/')
			return pt_str(s.p, (size_t)(end - s.p));
	}
	pt_take_last_word(&s);
	return s;
}

static struct pt_str
drop_trailers(struct pt_str s)
{
	const char *branches = pt_str_find(s, PT_STR("/0x"));

	/* A branch stack is words of the form 0xFROM/0xTO/... */
	if (branches != NULL) {
		struct pt_str before = pt_str(s.p, (size_t)(branches - s.p));

		if (pt_str_starts(pt_take_last_word(&before), "0x"))
			s = before;
	}
	s = drop_named_branches(s);
	for (size_t i = 0; i < PT_COUNT(trailers); i++)
		s = cut_at(s, trailers[i]);
	return drop_physical_address(drop_page_size(drop_page_size(s)));
}

/* simpleperf's --show_tracing_data: a title, and then lines of NAME : VALUE. */
static bool
is_tracing_data(struct pt_str line)
{
	if (line.len == 0 || !pt_is_blank(line.p[0]))
		return false;
	if (pt_str_is(pt_trim_start(line), "tracing data:"))
		return true;
	pt_take_first_word(&line);
	return pt_str_is(pt_take_first_word(&line), ":");
}

bool
pt_perf_is_trailer(struct pt_str line)
{
	if (pt_str_starts(line, "|"))
		return pt_count_digits(pt_str_from(line, 1)) > 0;
	/* A source position, which has two blanks, may come before branches. */
	if (find_branch_flags(line) != NULL && !pt_str_starts(line, "  "))
		return true;
	return is_tracing_data(line) || drop_trailers(line).len == 0;
}

/* The frame is the last address: a payload or -F +addr may come before it. */
bool
pt_perf_parse_rest(struct pt_str s, struct pt_perf_frame *f)
{
	const char *address = pt_perf_find_address(s);
	bool leads = address == s.p;

	/*
	 * Without padding, only a module or an offset tells a frame from a
	 * payload.
	 */
	if (address == NULL)
		return pt_perf_parse_frame(s, f) && f->marked;
	s = drop_trailers(s);
	/* A branch has its target after its source. */
	if (leads)
		s = cut_at(s, " => ");
	for (struct pt_str after = s;
	     (address = pt_perf_find_address(after)) != NULL;
	     pt_take_first_word(&after))
		s = after = pt_str_from(after, (size_t)(address - after.p));
	return pt_perf_parse_frame(s, f) && (leads || f->marked);
}

bool
pt_perf_parse_source(struct pt_str s, struct pt_perf_source *source)
{
	bool indented = pt_str_starts(s, "  ");
	struct pt_str note;
	const char *colon;

	*source = (struct pt_perf_source){0};
	s = pt_trim_start(drop_trailers(s));
	/* "(inlined)", "(discriminator 2)" */
	while (take_group(&s, &note))
		source->inlined |= pt_str_is(note, "inlined");
	colon = memrchr(s.p, ':', s.len);
	if (colon == NULL ||
	    !pt_parse_int(
		pt_str_from(s, (size_t)(colon + 1 - s.p)), &source->line))
		/* Without debug information it is "libc.so.6[27b25]". */
		return indented || pt_str_ends(s, "]");
	source->file = pt_str(s.p, (size_t)(colon - s.p));
	if (pt_str_is(source->file, "??"))
		source->file.len = 0;
	return true;
}
