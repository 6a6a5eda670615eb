/*
 * Hash tables. Each is empty as {0}. The two sets number their members 1, 2,
 * 3... in the order first seen, so a member is new if its id is above the old
 * count, and arrays beside the set can hold more about it.
 */
#ifndef PT_BASE_HASH_H
#define PT_BASE_HASH_H

#include <stdint.h>

#include "base/arena.h"
#include "base/str.h"

uint64_t pt_hash(const void *, size_t);

/* The part that the two sets share: hashes to ids, by linear probing. */
struct pt_index {
	struct pt_index_slot *slots;
	size_t size; /* 0 or a power of two */
};

/* A set of strings. Id 0 is the empty string. */
struct pt_strings {
	struct pt_str *at; /* each has a NUL after it, and never moves */
	uint32_t count;
	size_t cap;
	struct pt_index index;
	struct pt_arena arena;
};

/* Returns -1 if memory runs out. */
int pt_strings_add(struct pt_strings *, struct pt_str, uint32_t *id);
/* The id, or 0 if the string is absent. */
uint32_t pt_strings_find(const struct pt_strings *, struct pt_str);
/* The same for each member of another set; ids has room for its count + 1. */
void pt_strings_find_all(
    const struct pt_strings *, const struct pt_strings *other, uint32_t *ids);
/* About so many will be added. This spares a small set from growing. */
void pt_strings_expect(struct pt_strings *, size_t count);
void pt_strings_free(struct pt_strings *);

static inline struct pt_str
pt_strings_get(const struct pt_strings *set, uint32_t id)
{
	return id == 0 ? PT_STR("") : set->at[id];
}

/* A set of keys of one size, compared as bytes: leave no padding in them. */
struct pt_keys {
	void *at; /* an array of the keys, by id; key 0 is all zeros */
	uint32_t count;
	size_t cap;
	struct pt_index index;
};

/* Returns -1 if memory runs out. */
int pt_keys_add(struct pt_keys *, const void *key, size_t size, uint32_t *id);
/* The id, or 0 if the key is absent. */
uint32_t pt_keys_find(const struct pt_keys *, const void *key, size_t size);
/* The same for an array of keys, whose cache misses then overlap. */
void pt_keys_find_all(const struct pt_keys *, const void *keys, size_t size,
    size_t count, uint32_t *ids);
void pt_keys_free(struct pt_keys *);

/* A map from any 64-bit number to an id other than 0. */
struct pt_map {
	struct pt_map_slot {
		uint64_t key;
		uint32_t id;
	} __attribute__((packed, aligned(4))) * slots;
	size_t size, count;
	unsigned shift; /* 64 less the bits of size */
};

/* Adds or replaces. Returns -1 if memory runs out. */
int pt_map_put(struct pt_map *, uint64_t key, uint32_t id);
void pt_map_free(struct pt_map *);

/* Two ids as one key. */
static inline uint64_t
pt_pair(uint32_t a, uint32_t b)
{
	// NOLINTNEXTLINE(*UndefinedBinaryOperatorResult): it misses the cast
	return (uint64_t)a << 32 | b;
}

/* gcc drops the call of a function that only prefetches, unless it is inlined.
 */
#define PT_PREFETCHER static inline __attribute__((always_inline))

/* Where the search for a key starts. */
static inline size_t
pt_map_home(const struct pt_map *map, uint64_t key)
{
	return (key ^ key >> 29) * 0x9e3779b97f4a7c15 >> map->shift;
}

PT_PREFETCHER void
pt_map_prefetch(const struct pt_map *map, uint64_t key)
{
	if (map->size > 0)
		__builtin_prefetch(&map->slots[pt_map_home(map, key)]);
}

/* The slot that holds the key or would hold it, in a map that has slots. */
static inline struct pt_map_slot *
pt_map_slot(const struct pt_map *map, uint64_t key)
{
	size_t i = pt_map_home(map, key);

	while (map->slots[i].key != key && map->slots[i].id != 0)
		i = (i + 1) & (map->size - 1);
	return &map->slots[i];
}

/* The id, or 0 if the key is absent. */
static inline uint32_t
pt_map_get(const struct pt_map *map, uint64_t key)
{
	return map->size == 0 ? 0 : pt_map_slot(map, key)->id;
}

#endif
