#include "base/hash.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/array.h"

#define FIRST_SIZE 64
#define USUAL_KEY_SIZE 32

/* Below this many slots, grow faster: rehashing costs more than the memory. */
#define SMALL_SIZE 16384

/* While a table grows, the old one is given back in parts of so many slots. */
#define RELEASED_SLOTS 65536

/* How many lookups ahead each step of a lookup is prefetched. */
#define AHEAD 8

struct pt_index_slot {
	uint32_t hash, id;
};

uint64_t
pt_hash(const void *p, size_t len)
{
	return XXH3_64bits(p, len);
}

static size_t
next_size(size_t size)
{
	return PT_MAX(size * (size < SMALL_SIZE ? 4 : 2), FIRST_SIZE);
}

/*
 * Only the first slots of an old table are left to move. The new table's pages
 * are touched in the same order, so the two are never in memory whole at once.
 */
static inline void *
release_moved(void *slots, size_t left, size_t slot_size)
{
	void *smaller;

	if (left % RELEASED_SLOTS != 0)
		return slots;
	smaller = realloc(slots, left * slot_size);
	return smaller != NULL ? smaller : slots;
}

static int
index_grow(struct pt_index *index, uint32_t count, size_t size)
{
	struct pt_index_slot *slots;

	if (count >= INT32_MAX ||
	    (slots = calloc(size, sizeof(*slots))) == NULL)
		return -1;
	for (size_t old = index->size; old-- > 0;) {
		size_t i = index->slots[old].hash & (size - 1);

		index->slots =
		    release_moved(index->slots, old + 1, sizeof(*slots));
		if (index->slots[old].id == 0)
			continue;
		while (slots[i].id != 0)
			i = (i + 1) & (size - 1);
		slots[i] = index->slots[old];
	}
	free(index->slots);
	*index = (struct pt_index){slots, size};
	return 0;
}

/* Keep the index at most half full with one more than count in it. */
static inline int
index_reserve(struct pt_index *index, uint32_t count)
{
	return count < index->size / 2 ?
	    0 :
	    index_grow(index, count, next_size(index->size));
}

static inline const struct pt_index_slot *
home_slot(const struct pt_index *index, uint32_t hash)
{
	return &index->slots[hash & (index->size - 1)];
}

static inline struct pt_index_slot *
string_slot(const struct pt_strings *set, struct pt_str s, uint32_t hash)
{
	for (size_t i = hash;; i++) {
		struct pt_index_slot *slot =
		    &set->index.slots[i & (set->index.size - 1)];

		if (slot->id == 0 ||
		    (slot->hash == hash && pt_str_equal(set->at[slot->id], s)))
			return slot;
	}
}

int
pt_strings_add(struct pt_strings *set, struct pt_str s, uint32_t *id)
{
	struct pt_index_slot *slot;
	uint32_t hash;

	*id = 0;
	if (s.len == 0)
		return 0;
	if (index_reserve(&set->index, set->count) == -1)
		return -1;
	hash = (uint32_t)pt_hash(s.p, s.len);
	slot = string_slot(set, s, hash);
	if (slot->id == 0) {
		if (PT_GROW(set->at, set->cap, (size_t)set->count + 2) == -1 ||
		    (s.p = pt_arena_copy(&set->arena, s)) == NULL)
			return -1;
		set->at[++set->count] = s;
		*slot = (struct pt_index_slot){hash, set->count};
	}
	*id = slot->id;
	return 0;
}

uint32_t
pt_strings_find(const struct pt_strings *set, struct pt_str s)
{
	if (set->count == 0 || s.len == 0)
		return 0;
	return string_slot(set, s, (uint32_t)pt_hash(s.p, s.len))->id;
}

/* The id that a string with this hash most likely has, or else any valid id. */
static inline uint32_t
likely_id(const struct pt_index *index, uint32_t hash)
{
	return PT_MAX(home_slot(index, hash)->id, 1);
}

void
pt_strings_find_all(
    const struct pt_strings *set, const struct pt_strings *other, uint32_t *ids)
{
	const struct pt_index *index = &set->index;
	const uint32_t last = other->count;

	/* The other set's index has the hashes. They wait in ids. */
	for (size_t i = 0; i < other->index.size; i++)
		ids[other->index.slots[i].id] = other->index.slots[i].hash;
	ids[0] = 0;
	if (set->count == 0) {
		memset(ids, 0, ((size_t)last + 1) * sizeof(*ids));
		return;
	}
	for (uint32_t id = 1; id <= last; id++) {
		if (id + 3 * AHEAD <= last) {
			__builtin_prefetch(
			    home_slot(index, ids[id + 3 * AHEAD]));
			__builtin_prefetch(
			    &set->at[likely_id(index, ids[id + 2 * AHEAD])]);
			__builtin_prefetch(
			    set->at[likely_id(index, ids[id + AHEAD])].p);
		}
		ids[id] = string_slot(set, other->at[id], ids[id])->id;
	}
}

void
pt_strings_expect(struct pt_strings *set, size_t count)
{
	size_t size = FIRST_SIZE;

	while (size / 2 <= set->count + count && size < SMALL_SIZE)
		size *= 2;
	if (size > set->index.size)
		index_grow(&set->index, set->count, size);
	(void)PT_GROW(
	    set->at, set->cap, PT_MIN(set->count + count, SMALL_SIZE));
}

void
pt_strings_free(struct pt_strings *set)
{
	free(set->at);
	free(set->index.slots);
	pt_arena_free(&set->arena);
	*set = (struct pt_strings){0};
}

static inline struct pt_index_slot *
key_slot(const struct pt_keys *set, const void *key, size_t size, uint32_t hash)
{
	const char *keys = set->at;

	for (size_t i = hash;; i++) {
		struct pt_index_slot *slot =
		    &set->index.slots[i & (set->index.size - 1)];

		if (slot->id == 0 ||
		    (slot->hash == hash &&
			memcmp(keys + slot->id * size, key, size) == 0))
			return slot;
	}
}

static inline __attribute__((always_inline)) int
add_key(struct pt_keys *set, const void *key, size_t size, uint32_t *id)
{
	uint32_t hash = (uint32_t)XXH3_64bits(key, size);
	size_t need = (size_t)set->count + 2;
	struct pt_index_slot *slot;

	*id = 0;
	if (index_reserve(&set->index, set->count) == -1)
		return -1;
	slot = key_slot(set, key, size, hash);
	if (slot->id == 0) {
		if (need > set->cap &&
		    pt_array_grow(&set->at, &set->cap, need, size, 0) == -1)
			return -1;
		if (set->count == 0)
			memset(set->at, 0, size);
		memcpy((char *)set->at + ++set->count * size, key, size);
		*slot = (struct pt_index_slot){hash, set->count};
	}
	*id = slot->id;
	return 0;
}

/*
 * Frames are most of all keys. With their size a constant, the compiler hashes,
 * compares and copies them without a call.
 */
__attribute__((flatten)) int
pt_keys_add(struct pt_keys *set, const void *key, size_t size, uint32_t *id)
{
	if (size == USUAL_KEY_SIZE)
		return add_key(set, key, USUAL_KEY_SIZE, id);
	return add_key(set, key, size, id);
}

uint32_t
pt_keys_find(const struct pt_keys *set, const void *key, size_t size)
{
	if (set->count == 0)
		return 0;
	return key_slot(set, key, size, (uint32_t)pt_hash(key, size))->id;
}

static inline __attribute__((always_inline)) void
find_keys(const struct pt_keys *set, const char *keys, size_t size,
    size_t count, uint32_t *ids)
{
	/* The hashes wait in ids. */
	for (size_t i = 0; i < count; i++) {
		ids[i] = (uint32_t)XXH3_64bits(keys + i * size, size);
		__builtin_prefetch(home_slot(&set->index, ids[i]));
	}
	for (size_t i = 0; i < count; i++)
		__builtin_prefetch((const char *)set->at +
		    home_slot(&set->index, ids[i])->id * size);
	for (size_t i = 0; i < count; i++)
		ids[i] = key_slot(set, keys + i * size, size, ids[i])->id;
}

__attribute__((flatten)) void
pt_keys_find_all(const struct pt_keys *set, const void *keys, size_t size,
    size_t count, uint32_t *ids)
{
	if (set->count == 0)
		memset(ids, 0, count * sizeof(*ids));
	else if (size == USUAL_KEY_SIZE)
		find_keys(set, keys, USUAL_KEY_SIZE, count, ids);
	else
		find_keys(set, keys, size, count, ids);
}

void
pt_keys_free(struct pt_keys *set)
{
	free(set->at);
	free(set->index.slots);
	*set = (struct pt_keys){0};
}

static int
map_grow(struct pt_map *map)
{
	struct pt_map grown = *map;

	grown.size = next_size(map->size);
	grown.shift = 64 - (unsigned)__builtin_ctzll(grown.size);
	if ((grown.slots = calloc(grown.size, sizeof(*grown.slots))) == NULL)
		return -1;
	for (size_t i = map->size; i-- > 0;) {
		map->slots =
		    release_moved(map->slots, i + 1, sizeof(*map->slots));
		if (map->slots[i].id != 0)
			*pt_map_slot(&grown, map->slots[i].key) = map->slots[i];
	}
	free(map->slots);
	*map = grown;
	return 0;
}

int
pt_map_put(struct pt_map *map, uint64_t key, uint32_t id)
{
	struct pt_map_slot *slot;

	if (map->count >= map->size / 2 && map_grow(map) == -1)
		return -1;
	slot = pt_map_slot(map, key);
	map->count += slot->id == 0;
	*slot = (struct pt_map_slot){key, id};
	return 0;
}

void
pt_map_free(struct pt_map *map)
{
	free(map->slots);
	*map = (struct pt_map){0};
}
