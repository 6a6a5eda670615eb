/* The bytes of one block, event or value, which follow its 16-bit size. */
#ifndef PT_FORMAT_EASYPROF_RECORD_H
#define PT_FORMAT_EASYPROF_RECORD_H

#include "format/easyprof/reader.h"
#include "format/easyprof/value.h"

/* A record of the commonest kind, with its size. None is shorter. */
#define PT_EASYPROF_PLAIN_BYTES (2 + PT_EASYPROF_BLOCK_SIZE)

/* What is wrong with the record, or NULL. */
static inline const char *
pt_easyprof_find_fault(
    const struct pt_easyprof_reader *r, const uint8_t *p, size_t size)
{
	uint32_t id = pt_load32(p + PT_EASYPROF_ID);

	if (size < PT_EASYPROF_BLOCK_SIZE)
		return "a block is too short for its times";
	if (id >= r->nsites || r->sites[id].frame == 0)
		return "a block refers to a descriptor that the file lacks";
	if (pt_load64(p + PT_EASYPROF_BEGIN) > r->clock.max_ticks ||
	    pt_load64(p + PT_EASYPROF_END) > r->clock.max_ticks)
		return "a time overflows 64 bits of nanoseconds";
	if (r->sites[id].kind != PT_EASYPROF_VALUE)
		return NULL;
	return pt_easyprof_value_fault(p, size);
}

/*
 * The frame of a record of the commonest kind, else 0. Their size is a
 * constant, so the processor can start on the next record without loading this
 * one's size.
 */
static inline uint32_t
pt_easyprof_plain_frame(
    const struct pt_easyprof_site *sites, size_t nsites, const uint8_t *p)
{
	const uint32_t id = pt_load32(p + PT_EASYPROF_ID);

	if (pt_load16(p - 2) != PT_EASYPROF_BLOCK_SIZE || id >= nsites)
		return 0;
	return sites[id].block_frame;
}

/* A value is an instant at its end. */
static inline uint64_t
pt_easyprof_begin_of(const struct pt_easyprof_site *sites, const uint8_t *p)
{
	const uint32_t id = pt_load32(p + PT_EASYPROF_ID);

	return pt_load64(p +
	    (sites[id].kind == PT_EASYPROF_VALUE ? PT_EASYPROF_END :
						   PT_EASYPROF_BEGIN));
}

#endif
