/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The own items that the engine holds, by id, so that a cancel can answer without entering. A
 * record's index is the item's slot in the engine.
 */
#ifndef EVSCHED_LIB_SENT_H
#define EVSCHED_LIB_SENT_H

#include "core/base.h"

struct evl_record {
	u64 id; /* 0 while free */
	u32 next; /* 1 + a slot: in its bucket, or among the free */
	u16 flags; /* EVSCHED_F_UNREF, EVSCHED_F_WATCH */
	u8 level;
	bool one_shot; /* a timer that does not repeat */
};

struct evl_sent {
	struct evl_record *records;
	u32 *buckets;
	u32 mask; /* ids are consecutive, so their low bits spread them perfectly */
	u32 free, used;
};

int evl_sent_reserve(struct evl_sent *sent, u32 capacity);
void evl_sent_free(struct evl_sent *sent);

static inline u32 *evl_sent_bucket(const struct evl_sent *sent, u64 id)
{
	return &sent->buckets[(id >> 1) & sent->mask];
}

/* Returns the slot. There is one for each credit. */
static __always_inline u32 evl_sent_add(struct evl_sent *sent, u64 id, unsigned int level,
					u16 flags, bool one_shot)
{
	u32 *bucket = evl_sent_bucket(sent, id);
	u32 place = sent->free;

	if (place)
		sent->free = sent->records[place - 1].next;
	else
		place = ++sent->used;
	sent->records[place - 1] = (struct evl_record){ id, *bucket, flags, (u8)level, one_shot };
	*bucket = place;
	return place - 1;
}

/* Returns the link that leads to the record, or NULL. */
static inline u32 *evl_sent_find(const struct evl_sent *sent, u64 id)
{
	for (u32 *link = evl_sent_bucket(sent, id); *link; link = &sent->records[*link - 1].next)
		if (sent->records[*link - 1].id == id)
			return link;
	return NULL;
}

static inline struct evl_record *evl_sent_record(const struct evl_sent *sent, const u32 *link)
{
	return &sent->records[*link - 1];
}

/* Returns the record's flags. */
static inline u16 evl_sent_remove(struct evl_sent *sent, u32 *link)
{
	struct evl_record *record = evl_sent_record(sent, link);
	u32 place = *link;

	*link = record->next;
	record->id = 0;
	record->next = sent->free;
	sent->free = place;
	return record->flags;
}

#endif
