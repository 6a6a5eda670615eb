#include "transform/simplify.h"

#include "base/array.h"

#define DIGITS "0123456789"
#define HEX DIGITS "abcdef"

static bool
is_one_of(char c, const char *set)
{
	return c != '\0' && strchr(set, c) != NULL;
}

static bool
is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* Whether it may be in an identifier. */
static bool
is_word(char c)
{
	return is_letter(c) || (uint8_t)c >= 0x80 || is_one_of(c, DIGITS "_$");
}

/* How many bytes of the set start the text. */
static size_t
run_of(struct pt_str text, const char *set)
{
	size_t n = 0;

	while (n < text.len && is_one_of(text.p[n], set))
		n++;
	return n;
}

/* The length of the first of the words that starts the text whole, or 0. */
static size_t
word_at(struct pt_str text, const char *const *words)
{
	for (; *words != NULL; words++) {
		size_t n = strlen(*words);

		if (pt_str_starts(text, *words) &&
		    (n == text.len || !is_word(text.p[n])))
			return n;
	}
	return 0;
}

/* The length of "operator<<" or the like, whose brackets pair with none. */
static size_t
operator_at(struct pt_str text)
{
	static const char *const signs[] = {"()", "[]", " new[]", " delete[]",
	    "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "<", ">"};
	const size_t n = strlen("operator");

	if (!pt_str_starts(text, "operator"))
		return 0;
	text = pt_str_from(text, n);
	for (size_t i = 0; i < PT_COUNT(signs); i++)
		if (pt_str_starts(text, signs[i]))
			return n + strlen(signs[i]);
	if (text.len > 0 && is_word(*text.p))
		return 0;
	return n + run_of(text, "+-*/%^&|~!=,");
}

/* The length of the bracketed group that starts the text; 0 if it is open. */
static size_t
group_at(struct pt_str text)
{
	const char open = *text.p;
	const char close = strchr("()<>[]", open)[1];
	size_t depth = 0, parentheses = 0;

	for (size_t i = 0; i < text.len; i++) {
		const char c = text.p[i];

		/* In A<(x>y)> and Fn<() -> T>, the first > closes nothing. */
		if (open == '<') {
			parentheses += c == '(';
			parentheses -= c == ')' && parentheses > 0;
			if (parentheses > 0 ||
			    (c == '>' && text.p[i - 1] == '-'))
				continue;
		}
		depth += c == open;
		if (c == close && --depth == 0)
			return i + 1;
	}
	return 0;
}

struct pt_str
pt_next_brackets(struct pt_str name)
{
	while (name.len > 0 && !is_one_of(*name.p, "(<["))
		name = pt_str_from(name,
		    pt_str_starts(name, ".(") ? 2 :
						PT_MAX(operator_at(name), 1));
	return pt_str(name.p, name.len == 0 ? 0 : group_at(name));
}

/* The length of the " const" and the like that follow parameters. */
static size_t
qualifiers_at(struct pt_str text)
{
	static const char *const words[] = {
	    " const", " volatile", " noexcept", " &&", " &", NULL};
	size_t all = 0, n;

	while ((n = word_at(pt_str_from(text, all), words)) > 0)
		all += n;
	return all;
}

/* The length of ".isra.0" or the like: a compiler's copy of a function. */
static size_t
clone_at(struct pt_str text)
{
	static const char *const numbered[] = {".isra", ".constprop", ".part",
	    ".cold", ".lto_priv", ".llvm", ".__uniq", ".specialized", ".clone",
	    NULL};
	static const char *const bare[] = {".cold", ".localalias", NULL};
	size_t n = word_at(text, numbered), digits = 0;

	if (n > 0 && pt_str_starts(pt_str_from(text, n), "."))
		digits = run_of(pt_str_from(text, n + 1), DIGITS);
	if (digits > 0)
		return n + 1 + digits;
	n = word_at(text, bare);
	return n == text.len || text.p[n] == '.' ? n : 0;
}

/* The length of a serial number, address or hash that follows `before`. */
static size_t
serial_at(struct pt_str before, struct pt_str text)
{
	static const struct {
		const char *before, *lead, *set;
		size_t least;
	} serials[] = {
	    {"", "::h", HEX, 16}, /* Rust */
	    {"", "/0x", HEX, 8},  /* the JVM's hidden classes */
	    {"$$Lambda", "$", DIGITS, 1},
	    {"$$Lambda", "/", DIGITS, 1},
	    {"$$Lambda", ".0x", HEX, 8},
	    {"$$Lambda", "+0x", HEX, 8},
	    {"$$Lambda", "_0x", HEX, 8},
	    {"$$Lambda", ".", DIGITS, 1},
	    {"MH", ".0x", HEX, 8}, /* LambdaForm$MH and $DMH */
	    {"MH", "+0x", HEX, 12},
	    {"MH", "/", DIGITS, 5},
	    {"MH", ".", DIGITS, 5},
	    {"$Proxy", "", DIGITS, 1},
	    {"GeneratedMethodAccessor", "", DIGITS, 1},
	    {"GeneratedConstructorAccessor", "", DIGITS, 1},
	    {"", "_m", DIGITS "ABCDEF", 40}, /* Unity's IL2CPP */
	    {">d", "__", DIGITS, 1},         /* C# coroutines and lambdas */
	    {">b", "__", DIGITS "_", 1},
	    {"c__DisplayClass", "", DIGITS "_", 1},
	};

	for (size_t i = 0; i < PT_COUNT(serials); i++) {
		size_t lead, n;

		if (!pt_str_starts(text, serials[i].lead) ||
		    !pt_str_ends(before, serials[i].before))
			continue;
		lead = strlen(serials[i].lead);
		n = run_of(pt_str_from(text, lead), serials[i].set);
		if (n >= serials[i].least)
			return lead + n;
	}
	return 0;
}

/* A name being read from left to right. */
struct scan {
	struct pt_str rest;
	struct pt_buf *out;
	bool named;       /* a function's or type's name has just been copied */
	bool in_operator; /* spaces are part of the name: "operator new" */
	bool past_parameters;
	size_t type_len; /* how much of `out` may be a return type */
};

static void
copy(struct scan *s, size_t n)
{
	pt_buf_add(s->out, pt_str(s->rest.p, n));
	s->rest = pt_str_from(s->rest, n);
}

/*
 * The length of what leads to a group of arguments, its bracket included, or
 * 0. Other groups are names: "(anonymous namespace)", "pkg.(*T)", "A.<init>".
 */
static size_t
arguments_at(const struct scan *s)
{
	static const char *const leads[] = {
	    "(", "<", "[", " (", " [clone ", "::<"};
	const struct pt_str text = s->rest;

	/* Flame graphs mark the kernel's and a JIT's frames so: "read_[k]". */
	if (!s->named ||
	    (*text.p == '[' && pt_str_ends(pt_buf_str(s->out), "_")))
		return 0;
	if (s->in_operator && pt_str_starts(text, " <"))
		return 2;
	if (pt_str_starts(text, "::<init>") ||
	    pt_str_starts(text, "::<clinit>") ||
	    pt_str_starts(text, "::<impl ") ||
	    pt_str_starts(text, "::<lambda") ||
	    pt_str_starts(text, " (anonymous namespace)"))
		return 0;
	for (size_t i = 0; i < PT_COUNT(leads); i++)
		if (pt_str_starts(text, leads[i]))
			return strcspn(leads[i], "(<[") + 1;
	return 0;
}

/* Only a C++ template's name has its return type: "void f<int>(int)". */
static void
drop_return_type(struct scan *s)
{
	struct pt_buf *out = s->out;

	if (out->failed)
		return;
	out->len -= s->type_len;
	memmove(out->p, out->p + s->type_len, out->len);
	s->type_len = 0;
}

static void
skip_arguments(struct scan *s, size_t lead)
{
	const struct pt_str group = pt_str_from(s->rest, lead - 1);
	const size_t n = group_at(group);

	if (n == 0) {
		copy(s, s->rest.len);
		return;
	}
	s->rest = pt_str_from(group, n);
	if (*group.p == '(') {
		s->rest = pt_str_from(s->rest, qualifiers_at(s->rest));
		s->past_parameters = true;
	} else if (*group.p == '<' && pt_str_starts(s->rest, "(") &&
	    !s->past_parameters) {
		drop_return_type(s);
	}
}

static void
copy_some(struct scan *s)
{
	const char c = *s->rest.p;
	size_t n = s->named ? 0 : operator_at(s->rest);

	if (n > 0) {
		s->named = s->in_operator = true;
	} else if (pt_str_starts(s->rest, "(anonymous namespace)")) {
		n = group_at(s->rest);
	} else if (c == '[' && s->out->len < 2) {
		/* "[unknown]" and "-[NSView draw:]" are simple already. */
		n = s->rest.len;
	} else {
		/* Nothing that is left out starts with a letter. */
		for (n = 1; is_letter(c) && n < s->rest.len &&
		     is_letter(s->rest.p[n]);)
			n++;
		s->named = is_word(c) || (s->named && is_one_of(c, ">}"));
		if (c == ' ' && !s->in_operator)
			s->type_len = s->out->len + 1;
	}
	copy(s, n);
}

void
pt_simplify(struct pt_buf *out, struct pt_str name)
{
	struct scan s = {.rest = name, .out = out};

	while (s.rest.len > 0) {
		size_t n = 0;

		if (s.named && (n = clone_at(s.rest)) == 0)
			n = serial_at(pt_buf_str(out), s.rest);
		if (n > 0)
			s.rest = pt_str_from(s.rest, n);
		else if ((n = arguments_at(&s)) > 0)
			skip_arguments(&s, n);
		else
			copy_some(&s);
	}
}
