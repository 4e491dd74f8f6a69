// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: soak ITEMS [SEED]
 *
 * Posters, cancellers, readers, probes and policies come and go while owners are stopped,
 * continued and killed. Each item has a place in a shared ledger, which the owner marks when it
 * runs the item and the canceller when it is told that it won. A poster works in sessions: it
 * opens a port, posts, waits until all has ended, and checks the ledger against the port's
 * results. Each item from a port also makes the owner post one of its own.
 */
#include <inttypes.h>
#include <kselftest.h>
#include <string.h>

#include "../kselftest/support/netlink.h"
#include "../kselftest/support/probes.h"

#define OWNERS	      2
#define POSTERS	      3
#define SESSION_ITEMS 16384
#define RANKS	      EVSCHED_PRIOS

enum {
	RAN = 1,
	CANCELLED = 2
};

struct session {
	uint32_t number;
	/* One more than the index of the latest item that ran at each rank. */
	uint32_t latest[RANKS];
	uint8_t ends[SESSION_ITEMS];
};

static struct ledger {
	struct session sessions[POSTERS];
	uint64_t loops[OWNERS];
	uint64_t accepted, ran, cancelled, dropped, own, events, lost;
} * ledger;

static __thread uint64_t seed;

#define add(field, amount) __atomic_add_fetch(&ledger->field, amount, __ATOMIC_RELAXED)
#define below(bound)	   random_below(&seed, bound)

static void end_item(struct session *session, uint32_t index, uint8_t how)
{
	must(!__atomic_exchange_n(&session->ends[index], how, __ATOMIC_RELAXED));
}

/* Own items are numbered within their rank, so a loss, a repeat and a swap all show. */
static uintptr_t own_posted[RANKS], own_ran[RANKS];

static void run_own(struct evsched_loop *loop __attribute__((unused)), void *arg)
{
	must((uintptr_t)arg / RANKS == own_ran[(uintptr_t)arg % RANKS]++);
	add(own, 1);
}

static void run_message(struct evsched_loop *loop, void *arg __attribute__((unused)))
{
	struct evsched_item own = { .label = "own", .fn = run_own };
	struct evsched_call call;
	struct session *session;
	uint32_t index;
	int64_t id;

	must(!evsched_current(loop, &call));
	session = &ledger->sessions[call.payload >> 56];
	index = call.payload % SESSION_ITEMS;
	must((uint32_t)(call.payload >> 24) == session->number);
	must(index >= session->latest[call.prio]);
	session->latest[call.prio] = index + 1;
	end_item(session, index, RAN);

	own.prio = below(RANKS);
	id = evsched_post(loop, &own, (void *)(own_posted[own.prio] * RANKS + own.prio));
	must(id > 0 || id == -EAGAIN);
	own_posted[own.prio] += id > 0;
}

static void own(int number)
{
	struct evsched_loop *loop;

	become(ALICE);
	loop = open_loop(.name = (char[]){ 'a' + number, 0 });
	evsched_on(loop, EVSCHED_ON_MESSAGE, run_message, NULL);
	__atomic_store_n(&ledger->loops[number], evsched_loop_id(loop), __ATOMIC_RELAXED);
	evsched_run(loop);
	must(!"a named loop runs for ever");
}

static uint64_t any_loop(void)
{
	return __atomic_load_n(&ledger->loops[below(OWNERS)], __ATOMIC_RELAXED);
}

/* A poster's session, as its canceller sees it. */
struct posts {
	struct session *session;
	uint64_t loop;
	uint64_t ids[SESSION_ITEMS];
	uint32_t count;
	bool over;
	uint64_t seed;
};

static void *cancel_some(void *arg)
{
	static struct nl_sock *sock;
	struct posts *posts = arg;

	sock = sock ?: connect_family();
	seed = posts->seed;
	while (!__atomic_load_n(&posts->over, __ATOMIC_RELAXED)) {
		const uint32_t count = __atomic_load_n(&posts->count, __ATOMIC_ACQUIRE);
		const uint32_t first = count - below(1 + (count < 512 ? count : 512));
		const uint32_t length = count - first < 32 ? count - first : 32;
		int result = -ENOENT;

		if (length)
			result = cancel_items(sock, posts->loop, &posts->ids[first], length);
		must(!result || result == -ENOENT);
		for (uint32_t i = 0, index = first; !result && i < reply.id_count; i++) {
			while (posts->ids[index] != reply.ids[i])
				must(++index < first + length);
			end_item(posts->session, index, CANCELLED);
		}
		sleep_ns(below(10 * MS));
	}
	return NULL;
}

static void post_all(struct evsched_port *port, uint64_t poster, struct posts *posts)
{
	const uint32_t goal = below(SESSION_ITEMS - EVSCHED_BATCH_MAX);
	/* Runs of single posts go through the outbox. */
	const uint32_t batch_odds = below(2) ? 2 : 200;
	struct evsched_message batch[EVSCHED_BATCH_MAX];

	while (posts->count < goal) {
		const uint32_t size = 1 + below(below(batch_odds) ? 1 : EVSCHED_BATCH_MAX);
		int result;

		for (uint32_t i = 0; i < size; i++)
			batch[i] = (struct evsched_message){
				.label = "soak",
				.prio = below(RANKS),
				.payload = poster << 56 | (uint64_t)posts->session->number << 24 |
					   (posts->count + i),
			};
		result = evsched_send(port, batch, size);
		if (result == -EPIPE)
			return;
		must(!result);
		for (uint32_t i = 0; i < size; i++)
			posts->ids[posts->count + i] = batch[i].id;
		__atomic_store_n(&posts->count, posts->count + size, __ATOMIC_RELEASE);
	}
}

static void check_session(const struct posts *posts, const struct evsched_results *results,
			  bool killed)
{
	uint32_t ends[CANCELLED + 1] = {};

	for (uint32_t i = 0; i < SESSION_ITEMS; i++) {
		must(i < posts->count || !posts->session->ends[i]);
		ends[posts->session->ends[i]]++;
	}
	must(results->accepted == posts->count && !results->pending);
	must(results->cancelled == ends[CANCELLED]);
	must(results->ran + results->cancelled + results->dropped == posts->count);
	/* The owner may have been killed in one callback, before or after it made its mark. */
	must(results->ran == ends[RAN] || (abs((int)(results->ran - ends[RAN])) == 1 && killed));
	add(accepted, results->accepted);
	add(ran, results->ran);
	add(cancelled, results->cancelled);
	add(dropped, results->dropped);
}

static void post(int poster)
{
	static struct posts posts;
	struct session *session = &ledger->sessions[poster];

	/* Root gets no outbox. */
	become(ALICE);
	while (!reached(1)) {
		const uint64_t loop = any_loop();
		struct evsched_results results;
		struct evsched_port *port;
		pthread_t canceller;
		char address[24];
		int error;

		snprintf(address, sizeof(address), "%" PRIu64, loop);
		error = evsched_port_open(&port, address, 0);
		if (error) {
			must(error == -ESRCH || !loop);
			sleep_ns(10 * MS);
			continue;
		}
		*session = (struct session){ .number = session->number + 1 };
		posts = (struct posts){ .session = session,
					.loop = loop,
					.seed = random_bits(&seed) };
		must(!pthread_create(&canceller, NULL, cancel_some, &posts));
		post_all(port, poster, &posts);
		must(!evsched_port_results(port, &results, true));
		__atomic_store_n(&posts.over, true, __ATOMIC_RELAXED);
		must(!pthread_join(canceller, NULL));
		check_session(&posts, &results, poll_events(evsched_port_fd(port), 0, 0) & POLLHUP);
		evsched_port_close(port);
	}
}

/* Every number must come, as an event or within a gap. */
static void read_for_a_while(int reader)
{
	const uint64_t end = now_ns() + below(100 * MS);
	struct evsched_event events[256];
	uint64_t next = 0;

	while (now_ns() < end && poll_events(reader, POLLIN, 50 * MS) == POLLIN) {
		const ssize_t bytes = read(reader, events, sizeof(events));

		for (ssize_t i = 0; i < bytes / (ssize_t)sizeof(events[0]); i++) {
			const bool gap = events[i].type == EVSCHED_EV_GAP;

			must(well_formed(&events[i]));
			if (!events[i].seq)
				continue;
			must(!next || events[i].seq == next);
			next = events[i].seq + (gap ? events[i].value : 1);
			add(events, !gap);
			add(lost, gap * events[i].value);
		}
	}
}

static void observe(int unused __attribute__((unused)))
{
	struct nl_sock *sock = connect_family();

	must(eventually(any_loop()));
	for (int turn = 0; !reached(1); turn++) {
		const uint64_t loop = any_loop();
		int fd, result;

		switch (turn % (getenv("NO_PROBES") ? 2 : 4)) {
		case 0:
			fd = reader_of(device(), .id = loop, .bytes = 4096 << below(8),
				       NONBLOCKING);
			if (fd >= 0)
				read_for_a_while(fd);
			break;
		case 1:
			fd = call(device(), PROBE, &loop);
			must(fd >= 0 || fd == -ENOENT);
			sleep_ns(below(50 * MS));
			break;
		case 2:
			fd = attach_probe(below(2) ? "evsched_end" : "evsched_post");
			sleep_ns(below(50 * MS));
			break;
		default:
			/* Oldest first keeps the order within each rank. */
			fd = attach_policy(-1, 0);
			result = set_loop(sock, loop, EVSCHED_SET_POLICY, 1);
			must(!result || result == -ENOENT || !loop);
			sleep_ns(below(100 * MS));
		}
		close(fd);
		sleep_ns(below(400 * MS));
	}
}

static pid_t start(void (*role)(int), int number)
{
	const uint64_t fresh = random_bits(&seed);
	const pid_t pid = spawn();

	if (!pid) {
		seed = fresh;
		role(number);
		_exit(0);
	}
	return pid;
}

static bool alive(pid_t pid)
{
	return read_text("State:", "/proc/%d/status", pid)[0] != 'Z';
}

/* Returns the number of owners that it killed. */
static int disturb(pid_t *owners, const pid_t *others, uint64_t goal)
{
	uint64_t progress_at = now_ns(), items = 0;
	int kills = 0;

	for (int turn = 1; items < goal || kills < 2 || !add(events, 0); turn++) {
		const int victim = below(OWNERS);

		sleep_ns(below(300 * MS));
		if (turn % 5) {
			stop_process(owners[victim]);
			sleep_ns(below(30 * MS));
			kill(owners[victim], SIGCONT);
		} else {
			kill_and_join(owners[victim]);
			owners[victim] = start(own, victim);
			kills++;
		}
		for (int i = 0; i <= POSTERS; i++)
			must(alive(others[i]));
		if (items != add(accepted, 0) + add(own, 0))
			progress_at = now_ns();
		items = add(accepted, 0) + add(own, 0);
		must(now_ns() - progress_at < PATIENCE);
	}
	return kills;
}

int main(int argc, char **argv)
{
	pid_t owners[OWNERS], others[POSTERS + 1];
	bool sound = true;
	int kills;

	if (argc < 2)
		ksft_exit_fail_msg("usage: soak ITEMS [SEED]\n");
	seed = argc > 2 ? strtoull(argv[2], NULL, 0) : 1;
	ksft_print_header();
	ksft_set_plan(3);
	ledger = shared_memory(sizeof(*ledger));
	for (int i = 0; i < OWNERS; i++)
		owners[i] = start(own, i);
	for (int i = 0; i <= POSTERS; i++)
		others[i] = start(i < POSTERS ? post : observe, i);

	kills = disturb(owners, others, strtoull(argv[1], NULL, 0));
	reach(1);
	for (int i = 0; i <= POSTERS; i++)
		sound &= !join(others[i]);
	for (int i = 0; i < OWNERS; i++)
		kill_and_join(owners[i]);

	ksft_print_msg("%" PRIu64 " items through ports: %" PRIu64 " ran, %" PRIu64
		       " cancelled, %" PRIu64 " dropped by %d kills\n",
		       ledger->accepted, ledger->ran, ledger->cancelled, ledger->dropped, kills);
	ksft_print_msg("%" PRIu64 " own items; readers saw %" PRIu64 " events and lost %" PRIu64
		       "\n",
		       ledger->own, ledger->events, ledger->lost);
	ksft_test_result(sound, "each item ended once, in order for its sender and rank\n");
	ksft_test_result(ledger->ran && ledger->cancelled && ledger->own,
			 "items were run and cancelled\n");
	ksft_test_result(eventually(module_users() == 0), "everything was released\n");
	ksft_finished();
}
