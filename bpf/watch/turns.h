/* SPDX-License-Identifier: GPL-2.0 */
/* The turns of an attached loop, and from when a file counts as waiting for one. */
#ifndef WATCH_TURNS_H
#define WATCH_TURNS_H

#define HORIZON_TURNS 3

__noinline int report_turn(__u32 owner, __u32 flags, __u64 now)
{
	const struct watch_loop *loop = loop_at(thread_at(owner)->loop);
	struct watch_header *turn;

	/* In a pool, another thread can end the turn while its owner is off the CPU. */
	if (!flags)
		report_so_far(owner, thread_at(owner)->buffer, now);
	turn = begin_record(sizeof(*turn), WATCH_TURN, owner, loop->deadline, now);
	if (!turn)
		return 0;
	turn->flags |= flags;
	send_record(turn);
	return 0;
}

/* A turn sets the horizon for a few more turns, and for a quarter of the time that it reached back. */
static __always_inline void move_horizon(struct watch_loop *loop, __u64 now)
{
	const __u64 reach = loop->horizon_end - loop->horizon;

	if (now - loop->oldest < reach &&
	    (++loop->horizon_turns < HORIZON_TURNS || now - loop->horizon_end < reach / 4))
		return;
	loop->horizon = loop->oldest;
	loop->horizon_end = now;
	loop->horizon_turns = 0;
}

static __always_inline void end_turn(struct watch_loop *loop, __u64 now)
{
	if (loop->turn && (loop->reported || now >= loop->woken + floor_ns))
		report_turn(loop->owner, 0, now);
	loop->turn = 0;
}

static __always_inline void begin_turn(struct watch_loop *loop, __u32 slot, __u64 woken, __u64 now)
{
	loop->woken = woken;
	loop->oldest = woken;
	loop->owner = slot;
	loop->reported = false;
	loop->at_least = false;
	loop->turn = loop->sleepers ? 0 : now;
}

/*
 * The time from which a file that has been ready since @ready has waited for its loop. A program
 * may leave a file unread on purpose, and that is no wait. So no wait begins before the loop's last
 * sleep ended. A loop may never sleep, though. If a file has waited over twice as long as any
 * recent turn and as anything that those served, the program has passed it over.
 */
static __always_inline __u64 due_time(const struct watch_loop *loop, __u64 ready, __u64 now)
{
	const __u64 horizon = loop->horizon < loop->oldest ? loop->horizon : loop->oldest;

	if (ready < loop->slept_until)
		ready = loop->slept_until;
	if (ready < horizon && horizon - ready > now - horizon)
		ready = loop->woken;
	return ready < now ? ready : now;
}

#endif
