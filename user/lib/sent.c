// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The memory of the table of sent items. It grows before a post is accepted, never after. */
#include "sent.h"

#include <stdlib.h>

static int rehash(struct evl_sent *sent, u32 count)
{
	u32 *buckets = calloc(count, sizeof(*buckets));

	if (!buckets)
		return -ENOMEM;
	free(sent->buckets);
	sent->buckets = buckets;
	sent->mask = count - 1;
	for (u32 slot = 0; slot < sent->used; slot++) {
		struct evl_record *record = &sent->records[slot];

		if (record->id) {
			record->next = *evl_sent_bucket(sent, record->id);
			*evl_sent_bucket(sent, record->id) = slot + 1;
		}
	}
	return 0;
}

int evl_sent_reserve(struct evl_sent *sent, u32 capacity)
{
	struct evl_record *records;
	u32 count = 1;

	while (count < capacity)
		count *= 2;
	if (sent->buckets && count <= sent->mask + 1)
		return 0;
	records = reallocarray(sent->records, count, sizeof(*records));
	if (!records)
		return -ENOMEM;
	sent->records = records;
	return rehash(sent, count);
}

void evl_sent_free(struct evl_sent *sent)
{
	free(sent->records);
	free(sent->buckets);
}
