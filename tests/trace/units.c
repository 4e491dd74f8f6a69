// SPDX-License-Identifier: GPL-2.0
/* Seeded properties of the trace's encoding and of its table. Prints TAP. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trace/codec.h"
#include "util/table.h"

#define ROUNDS 200000
#define KEYS   700

static unsigned short seed[3] = { 5, 7, 11 };

static uint64_t below(uint64_t limit)
{
	return nrand48(seed) % limit;
}

/* Of any width, and often the same as the last. */
static uint64_t vary(uint64_t last)
{
	const uint64_t bits = (uint64_t)jrand48(seed) << 32 ^ (uint32_t)jrand48(seed);

	return below(2) ? last : bits >> below(64);
}

static void vary_event(struct evsched_event *event)
{
	event->type = EVSCHED_EV_POST + below(EVSCHED_EV_GAP);
	event->seq = vary(event->seq + 1);
	event->time = vary(event->time) & INT64_MAX;
	event->due = vary(event->due) & INT64_MAX;
	event->loop = vary(event->loop);
	event->id = vary(event->id);
	event->parent = vary(event->parent);
	event->value = vary(event->value);
	event->payload = vary(event->payload);
	event->pid = vary(event->pid);
	event->uid = vary(event->uid);
	event->missed = vary(event->missed);
	event->flags = vary(event->flags);
	event->kind = below(EVSCHED_KINDS);
	event->prio = below(EVSCHED_PRIOS) | below(2) * EVSCHED_CONTINUATION;
	memset(event->label, 0, sizeof(event->label));
	memset(event->label, (int)(0xf8 + below(8)), below(EVSCHED_LABEL_SIZE));
}

static bool events_survive_encoding(void)
{
	static struct trace_codec writer, reader;
	struct evsched_event event = {}, decoded;
	uint8_t bytes[TRACE_RECORD_MAX];

	for (int round = 0; round < ROUNDS; round++) {
		size_t size = 0;

		if (round % 1000 == 0) {
			trace_codec_reset(&writer);
			trace_codec_reset(&reader);
		}
		vary_event(&event);
		if (trace_encode(&writer, &event, 1, bytes, &size, sizeof(bytes)) != 1 ||
		    trace_decode(&reader, bytes, &decoded) != bytes + size ||
		    memcmp(&event, &decoded, sizeof(event)) != 0)
			return false;
	}
	return true;
}

struct entry {
	uint64_t key;
	uint64_t value;
};

static bool table_agrees_with_an_array(void)
{
	struct table table = TABLE_OF(struct entry);
	uint64_t values[KEYS + 1] = {};
	size_t count = 0;
	bool agrees = true;

	for (uint64_t round = 1; round <= ROUNDS && agrees; round++) {
		const uint64_t key = 1 + below(KEYS);
		struct entry *entry = table_find(&table, &key);

		agrees = (entry ? entry->value : 0) == values[key] && table.count == count;
		count += entry ? -1 : 1;
		values[key] = entry ? 0 : round;
		if (entry)
			table_remove(&table, entry);
		else
			((struct entry *)table_add(&table, &key))->value = round;
	}
	for (const struct entry *entry = NULL; (entry = table_next(&table, entry)); count--)
		agrees &= entry->value == values[entry->key];
	table_clear(&table);
	return agrees && !count;
}

int main(void)
{
	printf("%sok 1 - events survive encoding\n", events_survive_encoding() ? "" : "not ");
	printf("%sok 2 - the table agrees with an array\n",
	       table_agrees_with_an_array() ? "" : "not ");
	puts("1..2");
	return 0;
}
