/* SPDX-License-Identifier: GPL-2.0 */
/* What reader.c shares with flight.c. */
#ifndef EVSCHED_READER_H
#define EVSCHED_READER_H

#include "core/ring.h"
#include "loop.h"

/* Fewer notes are cheaper one by one. */
#define EVS_SHORTEST_RUN 4

struct evs_reader {
	struct evs_ring ring; /* loop->lock, but for the events that a read is copying */
	bool readable; /* written under loop->lock */
	struct evs_flight *flight; /* or NULL; written under read_lock and loop->lock */

	struct evs_loop *loop;
	struct evs_view view;
	struct pid *opener; /* these two pin the view */
	const struct cred *cred;
	u32 pid, uid; /* the loop's owner, in that view */
	struct evs_quota *quota;
	enum evs_resource allowance;
	size_t bytes;

	struct mutex read_lock;
	wait_queue_head_t wait;
	struct irq_work wake;
};

/* reader.c. All need loop->lock. */
void evs_reader_ready(struct evs_reader *reader);
void evs_reader_identity(const struct evs_reader *reader, struct evsched_event *event);
void evs_reader_begin_run(const struct evs_reader *reader, struct evs_run *run);
void evs_reader_snapshot(struct evs_reader *reader, bool running);

/* flight.c. The first three need loop->lock, and the next two read_lock. */
void evs_flight_make_room(struct evs_reader *reader, u32 cells);
void evs_flight_judge(struct evs_reader *reader, const struct evsched_event *event);
u32 evs_flight_take_run(struct evs_core *core, const struct evsched_slot *notes, u32 count);
int evs_flight_set(struct evs_reader *reader, struct evsched_thresholds thresholds);
ssize_t evs_flight_read(struct evs_reader *reader, char __user *buffer, size_t most);
void evs_flight_free(struct evs_reader *reader);

#endif
