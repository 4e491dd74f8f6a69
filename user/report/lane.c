// SPDX-License-Identifier: GPL-2.0
#include "lane.h"
#include "util/json.h"
#include "util/message.h"
#include "util/numbers.h"
#include "util/put.h"

/* A row of numbers without its last zeros, which readSlices() in page/slices.js reads. */
static void close_slice(struct lane *lane)
{
	const struct slice *slice = &lane->open;
	const bool merged = lane->count > 1;
	const uint64_t row[] = {
		slice->from - lane->written,
		slice->to - slice->from,
		slice->label,
		slice->wait,
		slice->id,
		merged ? 0 : slice->pid,
		merged ? 0 : slice->parent,
		merged ? 0 : slice->poster,
		lane->count - 1,
		slice->to - slice->from - lane->busy,
		merged ? slice->bits : 0,
		slice->unfinished,
		slice->early,
	};
	char text[ARRAY_SIZE(row) * 24], *p = text;
	size_t length = ARRAY_SIZE(row);

	if (!lane->count)
		return;
	while (length > 1 && !row[length - 1])
		length--;
	*p++ = lane->file ? ',' : '[';
	for (size_t i = 0; i < length; i++) {
		*p++ = i ? ',' : '[';
		p = put_number(p, row[i]);
	}
	*p++ = ']';
	if (!lane->file)
		lane->file = must(open_memstream(&lane->text, &lane->size));
	fwrite(text, 1, p - text, lane->file);
	lane->written = slice->to;
	lane->count = 0;
}

void lane_add(struct lane *lane, struct slice slice, uint64_t grain)
{
	struct slice *open = &lane->open;

	/* The slices of a lane never overlap or go back. */
	slice.early += time_between(slice.from, open->to);
	slice.from = max_u64(slice.from, open->to);
	slice.to = max_u64(slice.from, slice.to);
	if (slice.to - open->from >= grain)
		close_slice(lane);
	if (!lane->count++) {
		*open = slice;
		lane->busy = 0;
		lane->longest = 0;
	}
	open->to = slice.to;
	open->bits |= slice.bits;
	lane->busy += slice.to - slice.from;
	if (slice.to - slice.from >= lane->longest) {
		lane->longest = slice.to - slice.from;
		open->label = slice.label;
	}
	if (slice.wait >= open->wait) {
		open->wait = slice.wait;
		open->id = slice.id;
	}
	if (!grain)
		close_slice(lane);
}

/* As objects of json-c, the numbers would take twenty times the memory of their text. */
void lane_finish(struct lane *lane, struct json_object *object)
{
	close_slice(lane);
	fputc(']', lane->file);
	if (fclose(lane->file))
		must(NULL);
	json_object_set_serializer(json_add_array(object, "slices"),
				   json_object_userdata_to_json_string, lane->text,
				   json_object_free_userdata);
}
