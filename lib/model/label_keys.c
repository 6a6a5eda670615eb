#include "model/label_keys.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/text.h"
#include "model/attrs.h"

int
pt_label_keys_add(struct pt_label_keys *k, const char *name, struct pt_error *e)
{
	if (PT_GROW(k->at, k->cap, k->count + 1) == -1)
		return pt_nomem(e);
	k->at[k->count++] = (struct pt_label_key){.name = name};
	return 0;
}

void
pt_label_keys_free(struct pt_label_keys *k)
{
	free(k->at);
	pt_buf_free(&k->scratch);
	*k = (struct pt_label_keys){0};
}

struct pt_str
pt_label_keys_value(struct pt_label_keys *k, size_t i, struct pt_str labels)
{
	struct pt_attr label;

	while (pt_attr_next(&labels, &label))
		if (pt_str_is(
			pt_unescape(&k->scratch, label.key), k->at[i].name))
			return label.value;
	return pt_str(NULL, 0);
}

void
pt_label_keys_note(struct pt_label_keys *k, struct pt_str labels)
{
	struct pt_attr label;

	while (!pt_label_keys_all_found(k) && pt_attr_next(&labels, &label)) {
		const struct pt_str name = pt_unescape(&k->scratch, label.key);

		for (size_t i = 0; i < k->count; i++) {
			struct pt_label_key *key = &k->at[i];

			key->found |= pt_str_is(name, key->name);
			if (!key->found)
				pt_nearest_offer(
				    &key->nearest, pt_cstr(key->name), name);
		}
	}
}

void
pt_label_keys_join(struct pt_label_keys *k, const struct pt_label_keys *other)
{
	for (size_t i = 0; i < k->count; i++) {
		k->at[i].found |= other->at[i].found;
		pt_nearest_join(&k->at[i].nearest, pt_cstr(k->at[i].name),
		    &other->at[i].nearest);
	}
}

bool
pt_label_keys_all_found(const struct pt_label_keys *k)
{
	for (size_t i = 0; i < k->count; i++)
		if (!k->at[i].found)
			return false;
	return true;
}

void
pt_label_keys_warn(
    const struct pt_label_keys *k, const char *noun, const struct pt_diag *diag)
{
	for (size_t i = 0; i < k->count; i++) {
		const struct pt_label_key *key = &k->at[i];

		if (key->found)
			continue;
		if (key->nearest.count > 0)
			pt_warn(diag, "no %s has the label '%s'; nearest: '%s'",
			    noun, key->name, key->nearest.best[0].name);
		else
			pt_warn(diag,
			    "no %s has the label '%s'; pt-info lists the labels",
			    noun, key->name);
	}
}
