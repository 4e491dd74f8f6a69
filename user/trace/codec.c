// SPDX-License-Identifier: GPL-2.0
/* A record is its type, a mask of the fields that differ from the last record's, and by how much. */
#include <endian.h>
#include <stdbool.h>
#include <string.h>

#include "codec.h"

/* Those that change most come first, so that the mask often fits in one byte. */
enum field {
	FIELD_TIME,
	FIELD_ID,
	FIELD_DUE,
	FIELD_VALUE,
	FIELD_PARENT,
	FIELD_CLASS,
	FIELD_PAYLOAD,
	FIELD_SENDER,
	FIELD_MISSED,
	FIELD_SEQ,
	FIELD_LOOP,
	FIELDS
};

_Static_assert(FIELDS == TRACE_FIELDS, "the codec keeps every field");

#define MASK_LABEL  1U
#define MASK_SHIFT  1
#define SLOT_FILL   0x80
#define VARINT_MORE 0x80
#define VARINT_MAX  10

#define likely(condition)   __builtin_expect(condition, 1)
#define unlikely(condition) __builtin_expect(condition, 0)

_Static_assert(1 + (1 + FIELDS) * VARINT_MAX + 2 + EVSCHED_LABEL_SIZE - 1 <= TRACE_RECORD_MAX,
	       "the longest record fits");
_Static_assert(FIELDS + MASK_SHIFT <= 2 * 7, "a mask fits in two bytes");

void trace_codec_reset(struct trace_codec *codec)
{
	memset(codec->fields, 0, sizeof(codec->fields));
	memset(codec->filled, 0, sizeof(codec->filled));
	memset(codec->labels[0], 0, sizeof(codec->labels[0]));
	codec->filled[0] = true;
	memset(codec->label, 0, sizeof(codec->label));
}

/* Most steps take one byte or two. */
static inline uint8_t *put_varint(uint8_t *out, uint64_t value)
{
	if (likely(value < VARINT_MORE)) {
		*out = value;
		return out + 1;
	}
	if (likely(value < VARINT_MORE << 7)) {
		/* Adding the upper seven bits to themselves moves them into the second byte. */
		const uint16_t bytes = htole16(value + (value & -VARINT_MORE) + VARINT_MORE);

		return mempcpy(out, &bytes, sizeof(bytes));
	}
	for (; value >= VARINT_MORE; value >>= 7)
		*out++ = value | VARINT_MORE;
	*out++ = value;
	return out;
}

static inline const uint8_t *get_varint(const uint8_t *in, uint64_t *value)
{
	uint64_t sum = 0;

	for (unsigned int i = 0; i < VARINT_MAX; i++) {
		sum |= (uint64_t)(in[i] & ~VARINT_MORE) << 7 * i;
		if (!(in[i] & VARINT_MORE)) {
			*value = sum;
			return in + i + 1;
		}
	}
	return NULL;
}

static unsigned int slot_of(const char label[EVSCHED_LABEL_SIZE])
{
	uint64_t words[EVSCHED_LABEL_SIZE / sizeof(uint64_t)], hash = 0;

	memcpy(words, label, sizeof(words));
	for (size_t i = 0; i < sizeof(words) / sizeof(words[0]); i++)
		hash = (hash ^ words[i]) * 0x9e3779b97f4a7c15ULL;
	return hash / (UINT64_MAX / TRACE_LABEL_SLOTS + 1);
}

/* Many labels end within their first word. */
static inline bool same_label(const char *a, const char *b)
{
	const size_t word = sizeof(uint64_t);

	return !memcmp(a, b, word) &&
	       (!a[word - 1] || !memcmp(a + word, b + word, EVSCHED_LABEL_SIZE - word));
}

static __attribute__((noinline)) uint8_t *put_label(struct trace_codec *codec, const char *label,
						    uint8_t *out)
{
	unsigned int slot = slot_of(label);
	size_t length;

	memcpy(codec->label, label, EVSCHED_LABEL_SIZE);
	if (codec->filled[slot] && same_label(codec->labels[slot], label)) {
		*out++ = slot;
		return out;
	}
	codec->filled[slot] = true;
	memcpy(codec->labels[slot], label, EVSCHED_LABEL_SIZE);
	length = strnlen(label, EVSCHED_LABEL_SIZE - 1);
	*out++ = slot | SLOT_FILL;
	*out++ = length;
	return mempcpy(out, label, length);
}

static const uint8_t *get_label(struct trace_codec *codec, const uint8_t *in)
{
	unsigned int slot = *in & ~SLOT_FILL;

	if (*in++ & SLOT_FILL) {
		const size_t length = *in++;

		if (length >= EVSCHED_LABEL_SIZE || memchr(in, 0, length))
			return NULL;
		codec->filled[slot] = true;
		memset(codec->labels[slot], 0, EVSCHED_LABEL_SIZE);
		memcpy(codec->labels[slot], in, length);
		in += length;
	}
	if (!codec->filled[slot])
		return NULL;
	memcpy(codec->label, codec->labels[slot], EVSCHED_LABEL_SIZE);
	return in;
}

/* A record as far as it is written. */
struct draft {
	uint8_t *end;
	unsigned int mask;
};

static inline void put_field(struct trace_codec *codec, struct draft *draft, enum field field,
			     uint64_t value)
{
	const uint64_t step = value - codec->fields[field];

	if (!step)
		return;
	draft->mask |= 1U << (field + MASK_SHIFT);
	draft->end = put_varint(draft->end, step >> 63 ? ~(step << 1) : step << 1);
	codec->fields[field] += step;
}

/* The mask is known last. It is left one byte, and the rest moves up if it needs a second. */
static inline uint8_t *put_record(struct trace_codec *codec, const struct evsched_event *event,
				  uint8_t *out)
{
	struct draft draft = { .end = out + 2 };

	out[0] = event->type;
	if (unlikely(!same_label(event->label, codec->label))) {
		draft.mask = MASK_LABEL;
		draft.end = put_label(codec, event->label, draft.end);
	}
	put_field(codec, &draft, FIELD_TIME, event->time);
	put_field(codec, &draft, FIELD_ID, event->id);
	put_field(codec, &draft, FIELD_DUE, event->due);
	put_field(codec, &draft, FIELD_VALUE, event->value);
	put_field(codec, &draft, FIELD_PARENT, event->parent);
	put_field(codec, &draft, FIELD_CLASS,
		  event->kind | event->prio << 8 | (uint64_t)event->flags << 16);
	put_field(codec, &draft, FIELD_PAYLOAD, event->payload);
	put_field(codec, &draft, FIELD_SENDER, event->pid | (uint64_t)event->uid << 32);
	put_field(codec, &draft, FIELD_MISSED, event->missed);
	codec->fields[FIELD_SEQ]++;
	put_field(codec, &draft, FIELD_SEQ, event->seq);
	put_field(codec, &draft, FIELD_LOOP, event->loop);

	if (unlikely(draft.mask >= VARINT_MORE)) {
		memmove(out + 3, out + 2, draft.end - (out + 2));
		draft.end++;
	}
	put_varint(out + 1, draft.mask);
	return draft.end;
}

size_t trace_encode(struct trace_codec *codec, const struct evsched_event *events, size_t count,
		    uint8_t *records, size_t *size, size_t room)
{
	const uint8_t *const last_start = records + room - TRACE_RECORD_MAX;
	const struct evsched_event *event = events;
	uint8_t *out = records + *size;

	for (; event < events + count && out <= last_start; event++)
		out = put_record(codec, event, out);
	*size = out - records;
	return event - events;
}

/* Readers index tables by these, and subtract times as signed numbers. */
static bool is_valid(const struct evsched_event *event)
{
	if (event->time > INT64_MAX || event->due > INT64_MAX ||
	    (event->prio & ~EVSCHED_CONTINUATION) >= EVSCHED_PRIOS)
		return false;
	if (event->type == TRACE_EV_OFF_CPU)
		return event->kind < TRACE_ON_CPU;
	if (event->type == TRACE_EV_SAMPLE)
		return event->kind >= TRACE_ON_CPU && event->kind < TRACE_STATES;
	if (event->type == TRACE_EV_NOTE)
		return event->kind < NOTE_KINDS;
	return event->kind < EVSCHED_KINDS &&
	       ((event->type >= EVSCHED_EV_POST && event->type <= EVSCHED_EV_GAP) ||
		(event->type >= TRACE_EV_SCHED && event->type < TRACE_EV_END_OF_TYPES));
}

const uint8_t *trace_decode(struct trace_codec *codec, const uint8_t *in,
			    struct evsched_event *event)
{
	uint64_t *fields = codec->fields, mask, step;
	uint8_t type = *in++;

	in = get_varint(in, &mask);
	if (!in || mask >> (FIELDS + MASK_SHIFT))
		return NULL;
	if (mask & MASK_LABEL) {
		in = get_label(codec, in);
		if (!in)
			return NULL;
	}
	fields[FIELD_SEQ]++;
	for (mask >>= MASK_SHIFT; mask; mask &= mask - 1) {
		in = get_varint(in, &step);
		if (!in)
			return NULL;
		fields[__builtin_ctzll(mask)] += step >> 1 ^ -(step & 1);
	}

	*event = (struct evsched_event){
		.seq = fields[FIELD_SEQ],
		.time = fields[FIELD_TIME],
		.loop = fields[FIELD_LOOP],
		.id = fields[FIELD_ID],
		.parent = fields[FIELD_PARENT],
		.due = fields[FIELD_DUE],
		.value = fields[FIELD_VALUE],
		.payload = fields[FIELD_PAYLOAD],
		.pid = fields[FIELD_SENDER],
		.uid = fields[FIELD_SENDER] >> 32,
		.missed = fields[FIELD_MISSED],
		.flags = fields[FIELD_CLASS] >> 16,
		.type = type,
		.kind = fields[FIELD_CLASS],
		.prio = fields[FIELD_CLASS] >> 8,
	};
	memcpy(event->label, codec->label, EVSCHED_LABEL_SIZE);
	return is_valid(event) ? in : NULL;
}
