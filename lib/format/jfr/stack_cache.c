#include "format/jfr/stack_cache.h"

/* The cache starts afresh once it holds this much. */
#define MAX_BYTES ((size_t)32 << 20)
/* About what a stack or a key costs. */
#define ENTRY_BYTES 48

#define STACKS_AT_ONCE 32

void
pt_jfr_empty_stack_cache(struct pt_jfr_stack_cache *cache)
{
	pt_map_free(&cache->nodes);
	pt_map_free(&cache->methods);
	pt_map_free(&cache->frame_types);
	cache->bytes = 0;
}

static size_t
capacity(const struct pt_jfr_constants *k)
{
	return PT_MIN(MAX_BYTES, k->chunk->d->opts->max_memory / 16);
}

/* The field that pt_jfr_read_record would keep for the role, or NULL. */
static const struct pt_jfr_field *
find_field(const struct pt_jfr_chunk *chunk, const struct pt_jfr_type *type,
    enum pt_jfr_role role)
{
	for (size_t i = type->nfields; i-- > 0;) {
		const struct pt_jfr_field *f =
		    &chunk->fields[type->first_field + i];

		if (f->role == role && f->type != NULL)
			return f;
	}
	return NULL;
}

/* Add the meanings of the field's keys. False if one had another before. */
static bool
learn_keys(struct pt_jfr_stack_cache *cache, struct pt_jfr_constants *k,
    const struct pt_jfr_field *field, struct pt_map *known)
{
	const struct pt_jfr_chunk *chunk = k->chunk;

	/* In the file's order, which is much kinder to the processor's caches.
	 */
	for (size_t i = 1; i <= chunk->nconstants; i++) {
		const uint64_t key = chunk->constants[i].key;
		const struct pt_jfr_value v = {field, {key}};
		uint32_t now, before;

		if (chunk->constants[i].type != field->type)
			continue;
		if (i + PT_JFR_KEYS_AHEAD <= chunk->nconstants)
			pt_map_prefetch(
			    known, chunk->constants[i + PT_JFR_KEYS_AHEAD].key);
		before = pt_map_get(known, key);
		if (field->role == PT_JFR_METHOD)
			now = pt_jfr_method(k, v, before > 0 ? before - 1 : 0) +
			    1;
		else
			now = pt_jfr_text(k, v) + 1;
		if (before == now)
			continue;
		if (before != 0 || pt_map_put(known, key, now) == -1)
			return false;
		cache->bytes += ENTRY_BYTES;
	}
	return true;
}

static bool
learn_frames(struct pt_jfr_stack_cache *cache, struct pt_jfr_constants *k,
    const struct pt_jfr_type *stack)
{
	const struct pt_jfr_field *frames =
	    find_field(k->chunk, stack, PT_JFR_FRAMES);
	const struct pt_jfr_field *method, *type;

	if (frames == NULL || frames->pooled || !frames->type->only_integers)
		return false;
	method = find_field(k->chunk, frames->type, PT_JFR_METHOD);
	type = find_field(k->chunk, frames->type, PT_JFR_TYPE);
	return method != NULL && type != NULL &&
	    learn_keys(cache, k, method, &cache->methods) &&
	    learn_keys(cache, k, type, &cache->frame_types);
}

static uint64_t
hash_of(const struct pt_jfr_constant *stack)
{
	return pt_hash(stack->at, stack->size);
}

/* Give the chunk's stacks the nodes that the cache has, several at a time. */
static void
recall_stacks(
    const struct pt_jfr_stack_cache *cache, struct pt_jfr_chunk *chunk)
{
	struct pt_jfr_constant *stacks[STACKS_AT_ONCE];
	uint64_t hashes[STACKS_AT_ONCE];

	for (size_t id = 1; id <= chunk->nconstants;) {
		size_t count = 0;
		uint32_t node;

		for (; id <= chunk->nconstants && count < STACKS_AT_ONCE;
		     id++) {
			if (chunk->constants[id].type != cache->type)
				continue;
			stacks[count] = &chunk->constants[id];
			hashes[count] = hash_of(stacks[count]);
			pt_map_prefetch(&cache->nodes, hashes[count++]);
		}
		for (size_t i = 0; i < count; i++)
			if ((node = pt_map_get(&cache->nodes, hashes[i])) != 0)
				stacks[i]->known[PT_JFR_AS_STACK] = node + 1;
	}
}

void
pt_jfr_check_stack_cache(
    struct pt_jfr_stack_cache *cache, struct pt_jfr_constants *k)
{
	const struct pt_jfr_chunk *chunk = k->chunk;
	const struct pt_jfr_type *stack = NULL;

	cache->type = NULL;
	if (!chunk->same_types || cache->has_c_frames != k->has_c_frames ||
	    cache->bytes > capacity(k))
		pt_jfr_empty_stack_cache(cache);
	cache->has_c_frames = k->has_c_frames;
	for (size_t i = 0; i < chunk->ntypes; i++)
		if (pt_str_ends(chunk->types[i].name, ".types.StackTrace"))
			stack = &chunk->types[i];
	/* Most recordings are one chunk, and would gain nothing. */
	if (stack == NULL || !chunk->same_types)
		return;
	if (learn_frames(cache, k, stack)) {
		cache->type = stack;
		recall_stacks(cache, k->chunk);
	} else {
		pt_jfr_empty_stack_cache(cache);
	}
}

static void
remember(struct pt_jfr_stack_cache *cache, struct pt_jfr_constants *k,
    uint64_t hash, uint32_t node)
{
	if (node == 0 || cache->bytes > capacity(k) ||
	    pt_map_put(&cache->nodes, hash, node) == -1)
		return;
	if ((cache->bytes += ENTRY_BYTES) > cache->charged) {
		pt_section_charge(
		    k->chunk->d->section, cache->bytes - cache->charged);
		cache->charged = cache->bytes;
	}
}

uint32_t
pt_jfr_cached_stack(struct pt_jfr_stack_cache *cache,
    struct pt_jfr_constants *k, struct pt_jfr_value v)
{
	const uint64_t unknown = k->unknown_frames;
	const struct pt_jfr_constant *constant;
	uint32_t at, node;

	if (v.field == NULL || v.field->type != cache->type ||
	    !v.field->pooled || v.field->array ||
	    (at = pt_map_get(&cache->type->pool, v.number)) == 0)
		return pt_jfr_stack(k, v);
	constant = &k->chunk->constants[at];
	if (constant->known[PT_JFR_AS_STACK] != 0)
		return constant->known[PT_JFR_AS_STACK] - 1;
	node = pt_jfr_stack(k, v);
	/* A later chunk may define a method that this one lacks. */
	if (k->unknown_frames == unknown)
		remember(cache, k, hash_of(constant), node);
	return node;
}
