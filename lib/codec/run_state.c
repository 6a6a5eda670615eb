#include "codec/run_state.h"

#include <stdlib.h>

struct pt_run_state_entry {
	const struct pt_run_state_kind *kind;
	struct pt_run_state_entry *next;
	max_align_t state[];
};

void *
pt_run_state_get(struct pt_run_state *run, const struct pt_run_state_kind *kind,
    struct pt_error *e)
{
	struct pt_run_state_entry *entry;

	pthread_mutex_lock(&run->lock);
	entry = run->entries;
	while (entry != NULL && entry->kind != kind)
		entry = entry->next;
	if (entry == NULL &&
	    (entry = calloc(1, sizeof(*entry) + kind->size)) != NULL) {
		entry->kind = kind;
		entry->next = run->entries;
		run->entries = entry;
		if (kind->init != NULL)
			kind->init(entry->state);
	}
	pthread_mutex_unlock(&run->lock);
	if (entry != NULL)
		return entry->state;
	pt_nomem(e);
	return NULL;
}

void
pt_run_state_free(struct pt_run_state *run)
{
	struct pt_run_state_entry *entry;

	while ((entry = run->entries) != NULL) {
		run->entries = entry->next;
		if (entry->kind->release != NULL)
			entry->kind->release(entry->state);
		free(entry);
	}
}
