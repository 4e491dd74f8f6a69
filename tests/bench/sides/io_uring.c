// SPDX-License-Identifier: GPL-2.0
/*
 * io_uring, with a registered ring descriptor: a no-op is a task, and IORING_OP_MSG_RING is a post
 * from outside. It has no priorities, and is not charged for sorting by them.
 */
#include <errno.h>
#include <liburing.h>
#include <poll.h>

#include "../workloads.h"

#define SUBMISSIONS 1024
#define COMPLETIONS 65536
#define DEFERRED    (IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN)

static struct io_uring ring;

static void open_ring(struct io_uring *ring, unsigned int flags)
{
	struct io_uring_params params = { .flags = flags | IORING_SETUP_CQSIZE,
					  .cq_entries = COMPLETIONS };
	const int err = io_uring_queue_init_params(SUBMISSIONS, ring, &params);

	errno = -err;
	need(err == 0 && io_uring_register_ring_fd(ring) == 1);
}

/* Calls @callback for each completion that has come. */
static inline void reap(struct io_uring *ring, void (*callback)(const struct io_uring_cqe *cqe))
{
	const struct io_uring_cqe *cqe;
	unsigned int head, count = 0;

	io_uring_for_each_cqe(ring, head, cqe) {
		callback(cqe);
		count++;
	}
	io_uring_cq_advance(ring, count);
}

static void completed(const struct io_uring_cqe *cqe)
{
	deliver(cqe->user_data);
}

static inline void run_nops(uint64_t count, unsigned int size)
{
	for (uint64_t number = 0; number < count;) {
		for (unsigned int i = 0; i < size; i++) {
			struct io_uring_sqe *sqe = io_uring_get_sqe(&ring);

			io_uring_prep_nop(sqe);
			sqe->user_data = ++number;
		}
		io_uring_submit(&ring);
		reap(&ring, completed);
	}
}

static void single_round(uint64_t count)
{
	run_nops(count, 1);
}

/* Without callbacks of its own, a chain and bursts of one are the same program. */
static void single(void)
{
	open_ring(&ring, DEFERRED);
	measure(single_round, CHAIN_COUNT);
}

static void burst_64_round(uint64_t count)
{
	run_nops(count, BURST);
}

static void burst_64(void)
{
	open_ring(&ring, DEFERRED);
	measure(burst_64_round, BURST_COUNT);
}

static void post(struct io_uring *from, int to, uint64_t number)
{
	struct io_uring_sqe *sqe = io_uring_get_sqe(from);

	io_uring_prep_msg_ring(sqe, to, 0, number, 0);
	sqe->flags = IOSQE_CQE_SKIP_SUCCESS;
}

static unsigned int batch;

static void stream_sender(uint64_t count)
{
	struct io_uring own;

	open_ring(&own, DEFERRED);
	partner_ready();
	for (uint64_t number = 0; number < count;) {
		for (unsigned int i = 0; i < batch; i++)
			post(&own, ring.ring_fd, ++number);
		io_uring_submit(&own);
	}
	need(io_uring_cq_ready(&own) == 0);
}

static void (*spawn)(round_fn partner, uint64_t count);

static void stream_round(uint64_t count)
{
	spawn(stream_sender, count);
	partner_go();
	while (tally.left) {
		io_uring_submit_and_wait(&ring, 1);
		reap(&ring, completed);
	}
}

/* A ring that does not defer its work takes posts at half the cost: the sender completes them. */
static void stream(void (*how)(round_fn partner, uint64_t count), unsigned int size)
{
	open_ring(&ring, 0);
	spawn = how;
	batch = size;
	measure(stream_round, STREAM_COUNT);
}

static void process_stream(void)
{
	stream(spawn_process, 1);
}

static void batch_stream(void)
{
	stream(spawn_process, BURST);
}

static void thread_stream(void)
{
	stream(spawn_thread, 1);
}

static struct io_uring partners;

/* Submits what is queued, and waits for one message. */
static uint64_t receive(struct io_uring *ring)
{
	struct io_uring_cqe *cqe;
	uint64_t number;

	io_uring_submit_and_wait(ring, 1);
	need(io_uring_peek_cqe(ring, &cqe) == 0 && cqe->res == 0);
	number = cqe->user_data;
	io_uring_cqe_seen(ring, cqe);
	return number;
}

static void round_trip_partner(uint64_t count)
{
	need(io_uring_register_ring_fd(&partners) == 1);
	partner_ready();
	while (count--)
		post(&partners, ring.ring_fd, receive(&partners));
	io_uring_submit(&partners);
}

static void round_trip_round(uint64_t count)
{
	need(io_uring_queue_init(8, &partners, 0) == 0);
	spawn_process(round_trip_partner, count);
	partner_go();
	for (uint64_t number = 1; number <= count; number++) {
		post(&ring, partners.ring_fd, number);
		deliver(receive(&ring));
	}
}

static void round_trip(void)
{
	open_ring(&ring, 0);
	measure(round_trip_round, ROUND_TRIP_COUNT);
}

static void fired(const struct io_uring_cqe *cqe)
{
	need(cqe->res == -ETIME);
	deliver(cqe->user_data);
}

static void fire_round(uint64_t count)
{
	static struct __kernel_timespec times[SUBMISSIONS];
	const uint64_t start = now();

	for (uint64_t number = 1; number <= count; number++) {
		struct io_uring_sqe *sqe = io_uring_get_sqe(&ring);
		struct __kernel_timespec *time = &times[number % SUBMISSIONS];
		const uint64_t due = start + next_fire_us() * USEC;

		*time = (struct __kernel_timespec){ .tv_sec = due / SEC, .tv_nsec = due % SEC };
		io_uring_prep_timeout(sqe, time, 0, IORING_TIMEOUT_ABS);
		sqe->user_data = number;
		if (number % SUBMISSIONS == 0) {
			io_uring_submit_and_get_events(&ring);
			reap(&ring, fired);
		}
	}
	while (tally.left) {
		io_uring_submit_and_wait(&ring, 1);
		reap(&ring, fired);
	}
}

/* Its timers fire while later ones are armed, so few exist at once and a short round warms up. */
static void timer_fire(void)
{
	open_ring(&ring, DEFERRED);
	time_round(fire_round, 10 * SUBMISSIONS);
	report(NULL, NULL, time_round(fire_round, TIMERS));
}

static void hop_round(uint64_t count)
{
	while (tally.left) {
		struct io_uring_cqe *cqe;

		io_uring_submit_and_wait(&ring, 1);
		while (tally.left && io_uring_peek_cqe(&ring, &cqe) == 0) {
			hop(cqe->user_data);
			io_uring_cqe_seen(&ring, cqe);
		}
	}
}

/* Multishot polls and plain system calls: receiving and sending through the ring costs more. */
static void fd_hop(void)
{
	hop_prepare(SOCK_NONBLOCK);
	open_ring(&ring, DEFERRED);
	for (unsigned int pair = 0; pair < HOP_PAIRS; pair++) {
		struct io_uring_sqe *sqe = io_uring_get_sqe(&ring);

		io_uring_prep_poll_multishot(sqe, hop_pairs[pair][0], POLLIN);
		sqe->user_data = pair;
	}
	measure(hop_round, HOP_COUNT);
}

const struct row rows[] = {
	{ "chain", single },
	{ "burst-1", single },
	{ "burst-64", burst_64 },
	{ "process-stream", process_stream },
	{ "batch-stream", batch_stream },
	{ "thread-stream", thread_stream },
	{ "round-trip", round_trip },
	{ "timer-fire", timer_fire },
	{ "fd-hop", fd_hop },
	{},
};
