// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "notes.h"
#include "util/message.h"
#include "util/numbers.h"

#define PIECE (EVSCHED_LABEL_SIZE - 1)
/* Only the pages that are written take memory. */
#define TEXT_MAX (1 + (2 * FRAMES_MAX + NOTE_KINDS) * (NOTE_MAX + 1))

/* Where the place of a new text of this kind goes, or NULL if the text is left out. */
static uint32_t *place_for(struct notes *notes, enum trace_note kind)
{
	struct note_frame *frame = notes->frames + notes->frame_count;

	if (kind == NOTE_FUNCTION || kind == NOTE_SCRIPT_FUNCTION) {
		if (notes->frame_count == FRAMES_MAX)
			return NULL;
		notes->frame_count++;
		*frame = (struct note_frame){ .script = kind == NOTE_SCRIPT_FUNCTION };
		return &frame->function;
	}
	if (kind == NOTE_SOURCE)
		return notes->frame_count && notes->last == frame[-1].function ? &frame[-1].source :
										 NULL;
	return notes->places[kind] ? NULL : &notes->places[kind];
}

static void append(struct notes *notes, const char *text)
{
	char *end = notes->text + notes->size - 1;
	const size_t length = strnlen(text, NOTE_MAX - (end - notes->text - notes->last));

	*(char *)mempcpy(end, text, length) = '\0';
	notes->size += length;
}

void notes_add(struct notes *notes, enum trace_note kind, const char *text)
{
	uint32_t *place;

	if (!notes->text) {
		notes->text = must(malloc(TEXT_MAX));
		notes->frames = must(malloc(FRAMES_MAX * sizeof(*notes->frames)));
	}
	notes->size = notes->size ?: 1;
	place = *text ? place_for(notes, kind) : NULL;
	notes->last = place ? notes->size++ : 0;
	if (place) {
		*place = notes->last;
		append(notes, text);
	}
}

void notes_add_frame(struct notes *notes, bool script, const char *function, const char *source)
{
	notes_add(notes, script ? NOTE_SCRIPT_FUNCTION : NOTE_FUNCTION, function);
	notes_add(notes, NOTE_SOURCE, source);
}

void notes_copy_stack(struct notes *to, const struct notes *from)
{
	for (uint32_t i = 0; i < from->frame_count; i++)
		notes_add_frame(to, from->frames[i].script, note_at(from, from->frames[i].function),
				note_at(from, from->frames[i].source));
}

void notes_step(struct notes *notes, const struct evsched_event *piece)
{
	if (piece->kind != NOTE_MORE)
		notes_add(notes, piece->kind, piece->label);
	else if (notes->last)
		append(notes, piece->label);
}

/* A piece repeats its event's numbers, which then take no room in a file. */
static void send_text(struct evsched_event piece, enum trace_note kind, const char *text,
		      evsched_observer take, void *arg)
{
	piece.type = TRACE_EV_NOTE;
	for (piece.kind = kind; *text; piece.kind = NOTE_MORE) {
		strncpy(piece.label, text, PIECE);
		text += strnlen(text, PIECE);
		take(&piece, 1, arg);
	}
}

void notes_send(const struct notes *notes, const struct evsched_event *event, evsched_observer take,
		void *arg)
{
	for (uint32_t i = 0; i < notes->frame_count; i++) {
		const struct note_frame *frame = &notes->frames[i];

		send_text(*event, frame->script ? NOTE_SCRIPT_FUNCTION : NOTE_FUNCTION,
			  note_at(notes, frame->function), take, arg);
		send_text(*event, NOTE_SOURCE, note_at(notes, frame->source), take, arg);
	}
	for (enum trace_note kind = NOTE_CALL; notes->size && kind < NOTE_KINDS; kind++)
		send_text(*event, kind, note_text(notes, kind), take, arg);
	take(event, 1, arg);
}

void notes_free(struct notes *notes)
{
	free(notes->text);
	free(notes->frames);
	*notes = (struct notes){};
}
