#include "format/perfdata/stack.h"

#include "model/stacks.h"
#include "symbol/unwind.h"

/* In a chain, these say where the addresses after them are. */
#define MARK_KERNEL ((uint64_t)-128)
#define MARK_USER ((uint64_t)-512)
#define MARK_DEFERRED ((uint64_t)-640)
#define MARK_LOWEST ((uint64_t)-4095)

/* The registers that perf asks for, by which a file without features is known.
 */
#define X86_REGISTER_MASK 0xff0fff
#define ARM64_REGISTER_MASK 0x1ffffffff

#define NEW_CALLS_MAX 8
#define PREFETCHED_FRAMES 2048

#define X86_IP_BIT 8
#define ARM64_PC_BIT 32
#define NO_REGISTER 0xff

struct walk {
	struct pt_perfdata_stacks *st;
	const struct pt_perfdata_header *h;
	const struct pt_perfdata_space *user_space;
	struct pt_perfdata_context context;
	bool exact; /* the next address is not a return address */
	bool callers_are_exact, has_user_part;
};

static void
enter(struct walk *w, uint64_t mark)
{
	w->exact = true;
	if (mark == MARK_USER)
		w->context = (struct pt_perfdata_context){w->user_space, false};
	else if (mark == MARK_KERNEL)
		w->context = (struct pt_perfdata_context){
		    w->st->locations.tasks->kernel, true};
	else
		w->context = (struct pt_perfdata_context){NULL, false};
}

/* A return address follows its call, which may be the last of its function. */
static inline uint32_t
locate(struct walk *w, uint64_t address, bool is_leaf)
{
	const bool exact = w->exact || address == 0 ||
	    (w->callers_are_exact && !w->context.is_kernel);

	w->exact = false;
	w->has_user_part |= !w->context.is_kernel;
	return pt_perfdata_locate(
	    &w->st->locations, w->context, address - !exact, is_leaf);
}

static uint32_t
add(struct walk *w, uint64_t address)
{
	struct pt_perfdata_stacks *st = w->st;
	const uint32_t id = locate(w, address, st->depth == 0);

	if (id != 0 && st->depth < PT_PERFDATA_DEPTH_MAX)
		st->path[st->depth++] = id;
	return id;
}

/* Stop when the path is that deep, and return the rest of the chain. */
static struct pt_str
add_chain(struct walk *w, struct pt_str chain, size_t depth)
{
	for (; chain.len > 0 && w->st->depth < depth;
	     chain = pt_str_from(chain, 8)) {
		const uint64_t value = pt_perfdata_word(w->h, chain.p);

		if (value == MARK_DEFERRED)
			return PT_STR("");
		if (value >= MARK_LOWEST)
			enter(w, value);
		else
			add(w, value);
	}
	return chain;
}

static inline uint32_t
add_location(const struct walk *w, uint32_t node, uint32_t location)
{
	const struct pt_perfdata_locations *l = &w->st->locations;
	const struct pt_perfdata_location *at = &l->at[location];

	for (uint32_t i = 0; i < at->nframes; i++)
		node = pt_add_node(
		    w->h->d->section, node, l->frames[at->first_frame + i]);
	return node;
}

/* The node of the path from this depth outwards. */
static uint32_t
add_path(const struct walk *w, size_t from)
{
	uint32_t node = 0;

	for (size_t i = w->st->depth; i-- > from;)
		node = add_location(w, node, w->st->path[i]);
	return node;
}

/* The same addresses mean the same frames only while no mapping changes. */
static uint64_t
hash_chain(const struct walk *w, struct pt_str chain)
{
	const uint64_t state[] = {pt_hash(chain.p, chain.len),
	    pt_perfdata_space_version(w->user_space),
	    pt_perfdata_context_version(w->context)};

	return pt_hash(state, sizeof(state));
}

static struct pt_perfdata_chain *
chain_slot(struct pt_perfdata_stacks *st, uint64_t hash)
{
	return &st->chains[hash % PT_PERFDATA_CHAINS];
}

static unsigned
machine_of(const struct walk *w, const struct pt_perfdata_sample *s)
{
	const uint64_t mask = s->event->register_mask;

	if (s->is_32_bit || w->h->big_endian)
		return EM_NUM;
	if (w->h->machine != EM_NONE)
		return w->h->machine;
	if (mask == X86_REGISTER_MASK)
		return EM_X86_64;
	return (mask & ARM64_REGISTER_MASK) == ARM64_REGISTER_MASK ?
	    EM_AARCH64 :
	    EM_NUM;
}

/* Put the registers in DWARF's order. */
static void
load_registers(struct pt_unwinder *u, const struct pt_perfdata_sample *s)
{
	static const uint8_t x86[] = {0, 3, 2, 1, 4, 5, PT_X86_FP, PT_X86_SP,
	    PT_X86_PC, NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER,
	    NO_REGISTER, NO_REGISTER, NO_REGISTER, 8, 9, 10, 11, 12, 13, 14,
	    15};
	const bool is_x86 = u->machine == EM_X86_64;
	const char *next = s->registers.p;

	for (uint64_t mask = s->event->register_mask; mask != 0;
	     mask &= mask - 1, next += 8) {
		const unsigned bit = (unsigned)__builtin_ctzll(mask);
		unsigned number = bit;

		if (is_x86)
			number = bit < PT_COUNT(x86) ? x86[bit] : NO_REGISTER;
		if (number < PT_REGISTERS)
			u->registers[number] = pt_load64(next);
		if (bit == (is_x86 ? X86_IP_BIT : ARM64_PC_BIT))
			u->pc = pt_load64(next);
	}
	u->stack_start = u->registers[is_x86 ? PT_X86_SP : PT_ARM64_SP];
}

/* A return address that is in no mapping was not one, and ends the stack. */
static void
unwind(struct walk *w, const struct pt_perfdata_sample *s)
{
	struct pt_perfdata_locations *l = &w->st->locations;
	struct pt_unwinder u = {
	    .machine = machine_of(w, s), .exact = true, .stack = s->stack};
	uint32_t id;

	if (u.machine == EM_NUM) {
		w->st->not_unwound += s->stack.len > 0;
		return;
	}
	load_registers(&u, s);
	if (u.pc == 0)
		return;
	enter(w, MARK_USER);
	w->callers_are_exact = false;
	do {
		w->exact = u.exact;
		id = add(w, u.pc);
	} while (w->st->depth < PT_PERFDATA_DEPTH_MAX &&
	    pt_unwind_step(&u, pt_perfdata_rule(l, id, u.machine)) &&
	    pt_perfdata_space_find(w->user_space, u.pc - !u.exact) != NULL);
}

/* With --call-graph lbr, each branch starts at a call that has not returned. */
static void
add_recorded_calls(struct walk *w, const struct pt_perfdata_sample *s)
{
	for (size_t at = 0; at < s->calls.len; at += PT_PERFDATA_BRANCH_BYTES) {
		enter(w, MARK_USER);
		add(w, pt_perfdata_word(w->h, s->calls.p + at));
	}
}

static void
enter_mode(struct walk *w, const struct pt_perfdata_sample *s)
{
	if (s->mode == MODE_KERNEL)
		enter(w, MARK_KERNEL);
	else
		enter(w, s->mode <= MODE_USER ? MARK_USER : MARK_LOWEST);
}

/* A sample whose stack is more than its chain. */
static void
add_all_parts(struct walk *w, const struct pt_perfdata_sample *s,
    struct pt_str chain, struct pt_str user_chain)
{
	while (chain.len > 0 && !(s->calls.len > 0 && w->has_user_part))
		chain = add_chain(w, chain,
		    PT_MIN(w->st->depth + 1, (size_t)PT_PERFDATA_DEPTH_MAX));
	enter(w, MARK_USER);
	add_chain(w, user_chain, PT_PERFDATA_DEPTH_MAX);
	if (s->registers.len > 0 && !w->has_user_part)
		unwind(w, s);
	if (w->st->depth == 0) {
		enter_mode(w, s);
		add(w, s->ip);
	}
	add_recorded_calls(w, s);
}

static inline void
start_walk(struct walk *w, struct pt_perfdata_stacks *st,
    const struct pt_perfdata_sample *s)
{
	const struct pt_perfdata_tasks *tasks = st->locations.tasks;

	*w = (struct walk){.st = st,
	    .h = tasks->h,
	    .callers_are_exact = tasks->h->simpleperf.is_producer &&
		!tasks->h->simpleperf.by_frame_pointers,
	    .user_space = pt_perfdata_process(tasks, s->pid)};
	enter_mode(w, s);
}

/*
 * The search for one plain stack. A new chain is usually a known one with a few
 * more calls, so those are taken off until the rest is found.
 */
struct search {
	struct walk w;
	struct pt_str rest;
	uint64_t callers; /* the hash of the rest */
	uint32_t node;    /* of the rest; 0 if it is unknown */
	uint32_t *result;
	/* What was taken off, the leaf first, and the hash of the stack it
	 * ends. */
	struct call {
		uint64_t address, hash;
		uint32_t location;
	} calls[NEW_CALLS_MAX];
	size_t ncalls;
};

static void
split_chain(struct search *x, const struct pt_perfdata_sample *s)
{
	struct walk *w = &x->w;

	for (x->rest = s->chain; x->rest.len > 0;) {
		x->calls[0].address = pt_perfdata_word(w->h, x->rest.p);
		x->rest = pt_str_from(x->rest, 8);
		if (x->calls[0].address < MARK_LOWEST)
			return;
		if (x->calls[0].address == MARK_DEFERRED)
			break;
		enter(w, x->calls[0].address);
	}
	enter_mode(w, s);
	x->calls[0].address = s->ip;
	x->rest = PT_STR("");
}

/* Find the rest of the chain, or take a call off it and return true. */
static bool
shorten(struct search *x)
{
	struct pt_perfdata_stacks *st = x->w.st;
	const struct pt_perfdata_chain *known = chain_slot(st, x->callers);
	uint64_t address;

	if (known->hash == x->callers) {
		x->node = known->node;
		return false;
	}
	if (x->ncalls == NEW_CALLS_MAX || x->rest.len == 0 ||
	    (address = pt_perfdata_word(x->w.h, x->rest.p)) >= MARK_LOWEST)
		return false;
	x->calls[x->ncalls++] =
	    (struct call){.address = address, .hash = x->callers};
	__builtin_prefetch(
	    pt_perfdata_recent_slot(&st->locations, x->w.context, address - 1));
	x->rest = pt_str_from(x->rest, 8);
	x->callers = hash_chain(&x->w, x->rest);
	__builtin_prefetch(chain_slot(st, x->callers));
	return true;
}

/* Append the frames of the new calls, as far as they fit. */
static uint32_t
list_frames(
    const struct search *x, uint32_t frames[PREFETCHED_FRAMES], uint32_t count)
{
	const struct pt_perfdata_locations *l = &x->w.st->locations;

	for (size_t i = x->ncalls; i-- > 0;) {
		const struct pt_perfdata_location *at =
		    &l->at[x->calls[i].location];

		for (uint32_t k = 0;
		     k < at->nframes && count < PREFETCHED_FRAMES; k++)
			frames[count++] = l->frames[at->first_frame + k];
	}
	return count;
}

/* Bring into the cache the nodes that adding the new calls will pass. */
static void
prefetch_new_calls(
    const struct pt_section *s, struct search *const *new, size_t count)
{
	struct pt_stack stacks[PT_PERFDATA_BATCH];
	uint32_t frames[PREFETCHED_FRAMES], nframes = 0;

	for (size_t i = 0; i < count; i++) {
		__builtin_prefetch(&s->nodes[new[i]->node]);
		stacks[i] =
		    (struct pt_stack){.node = new[i]->node, .next = nframes};
		stacks[i].end = nframes = list_frames(new[i], frames, nframes);
	}
	for (size_t i = 0; i < count; i += PT_STACKS_IN_STEP)
		pt_follow_stacks(s, stacks + i,
		    PT_MIN(count - i, PT_STACKS_IN_STEP), frames);
}

static uint32_t
add_new_calls(struct search *x)
{
	struct pt_perfdata_stacks *st = x->w.st;
	uint32_t node = x->node;

	if (node == 0) {
		st->depth = x->ncalls;
		add_chain(&x->w, x->rest, PT_PERFDATA_DEPTH_MAX);
		node = add_path(&x->w, x->ncalls);
		*chain_slot(st, x->callers) =
		    (struct pt_perfdata_chain){x->callers, node};
	}
	for (const struct call *call = x->calls + x->ncalls; call > x->calls;) {
		call--;
		node = add_location(&x->w, node, call->location);
		*chain_slot(st, call->hash) =
		    (struct pt_perfdata_chain){call->hash, node};
	}
	return node;
}

static void
add_new_stacks(
    struct pt_perfdata_stacks *st, struct search *const *new, size_t count)
{
	struct search *going[PT_PERFDATA_BATCH];

	memcpy(going, new, count * sizeof(*new));
	for (size_t left = count, before; (before = left) > 0;) {
		left = 0;
		for (size_t i = 0; i < before; i++)
			if (shorten(going[i]))
				going[left++] = going[i];
	}
	for (size_t i = 0; i < count; i++)
		for (struct call *call = new[i]->calls + 1;
		     call < new[i]->calls + new[i]->ncalls; call++)
			call->location =
			    locate(&new[i]->w, call->address, false);
	prefetch_new_calls(st->locations.tasks->spaces.section, new, count);
	for (size_t i = 0; i < count; i++)
		*new[i]->result = add_new_calls(new[i]);
}

/*
 * Each table here is too large for a core's cache. So every step is taken for
 * all the samples, and fetches what the next step needs: their waits overlap.
 */
void
pt_perfdata_plain_stacks(struct pt_perfdata_stacks *st,
    const struct pt_perfdata_sample *samples, size_t count, uint32_t *nodes)
{
	struct pt_perfdata_locations *l = &st->locations;
	struct search all[PT_PERFDATA_BATCH], *const end = all + count;
	struct search *new[PT_PERFDATA_BATCH];
	size_t nnew = 0;

	for (size_t i = 0; i < count; i++) {
		struct search *x = &all[i];

		start_walk(&x->w, st, &samples[i]);
		split_chain(x, &samples[i]);
		x->callers = hash_chain(&x->w, x->rest);
		x->result = &nodes[i];
		x->node = 0;
		x->ncalls = 1;
		__builtin_prefetch(pt_perfdata_recent_slot(
		    l, x->w.context, x->calls[0].address));
	}
	for (struct search *x = all; x < end; x++) {
		if ((x->calls[0].location =
			    locate(&x->w, x->calls[0].address, true)) == 0) {
			memset(nodes, 0, count * sizeof(*nodes));
			return;
		}
		__builtin_prefetch(&l->at[x->calls[0].location]);
	}
	for (struct search *x = all; x < end; x++) {
		/* Neighbouring addresses often have the same frames. */
		x->calls[0].hash = x->callers +
		    (l->at[x->calls[0].location].first_frame + 1) *
			0x9e3779b97f4a7c15;
		__builtin_prefetch(chain_slot(st, x->calls[0].hash));
	}
	for (struct search *x = all; x < end; x++) {
		const struct pt_perfdata_chain *known =
		    chain_slot(st, x->calls[0].hash);

		*x->result = known->node;
		if (known->hash != x->calls[0].hash) {
			new[nnew++] = x;
			__builtin_prefetch(chain_slot(st, x->callers));
		}
	}
	add_new_stacks(st, new, nnew);
}

uint32_t
pt_perfdata_stack(struct pt_perfdata_stacks *st,
    const struct pt_perfdata_sample *s, struct pt_str user_chain)
{
	struct walk w;
	struct pt_str rest;
	uint32_t node;

	if (pt_perfdata_is_plain(s) && user_chain.len == 0) {
		pt_perfdata_plain_stacks(st, s, 1, &node);
		return node;
	}
	start_walk(&w, st, s);
	st->depth = 0;
	rest = add_chain(&w, s->chain, 1);
	if (st->depth == 0 && s->mode == MODE_KERNEL) {
		enter_mode(&w, s);
		add(&w, s->ip);
	}
	add_all_parts(&w, s, rest, user_chain);
	return add_path(&w, 0);
}

bool
pt_perfdata_is_deferred(const struct pt_perfdata_header *h,
    const struct pt_perfdata_sample *s, uint64_t *cookie)
{
	if (s->chain.len < 16 ||
	    pt_perfdata_word(h, s->chain.p + s->chain.len - 16) !=
		MARK_DEFERRED)
		return false;
	*cookie = pt_perfdata_word(h, s->chain.p + s->chain.len - 8);
	return true;
}
