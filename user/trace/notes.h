/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Text that does not fit in an event: a stack, a system call, a file, a peer or a cgroup. It travels
 * in pieces, as TRACE_EV_NOTE events just before the event that it is about. So any part of a trace
 * has all its names, and no writer keeps a table of them.
 */
#ifndef TRACE_NOTES_H
#define TRACE_NOTES_H

#include <evsched.h>

#include "codec.h"

#define NOTE_MAX   255 /* bytes in one text; the rest is left out */
#define FRAMES_MAX 128

struct note_frame {
	uint32_t function; /* both are places in the notes' text */
	uint32_t source;
	bool script;
};

/**
 * struct notes - the notes of one event; all zero is empty
 * @text: the texts, each with its NUL. Place 0 is an empty one.
 * @size: the bytes in use, or 0 if there are no notes
 * @last: the place of the text that NOTE_MORE continues, or 0 if that was left out
 * @places: by &enum trace_note, from NOTE_CALL on
 * @frames: the stack, the innermost first
 * @frame_count: its depth
 */
struct notes {
	char *text;
	uint32_t size;
	uint32_t last;
	uint32_t places[NOTE_KINDS];
	struct note_frame *frames;
	uint32_t frame_count;
};

/* Adds any kind of note but NOTE_MORE. A second text of one kind, and an empty one, are left out. */
void notes_add(struct notes *notes, enum trace_note kind, const char *text);
void notes_add_frame(struct notes *notes, bool script, const char *function, const char *source);
void notes_copy_stack(struct notes *to, const struct notes *from);

static inline const char *note_at(const struct notes *notes, uint32_t place)
{
	return place ? notes->text + place : "";
}

static inline const char *note_text(const struct notes *notes, enum trace_note kind)
{
	return note_at(notes, notes->places[kind]);
}

/* Passes on the notes' pieces, and then @event. */
void notes_send(const struct notes *notes, const struct evsched_event *event, evsched_observer take,
		void *arg);
/* Takes one such piece. */
void notes_step(struct notes *notes, const struct evsched_event *piece);

static inline void notes_clear(struct notes *notes)
{
	if (notes->size)
		*notes = (struct notes){ .text = notes->text, .frames = notes->frames };
}

void notes_free(struct notes *notes);

#endif
