// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: stress SECONDS [SEED]
 *
 * Threads of one user make random requests, valid and not, on a few loops that they share, while
 * another overwrites those loops' headers, tables, journals and outboxes. Root switches tracing,
 * probes and policies on and off, and keeps a loop of its own, which must go on working exactly. The
 * guest checks the kernel's log. A seed fixes each thread's choices, but not how the threads
 * interleave.
 */
#include <kselftest.h>
#include <string.h>
#include <sys/wait.h>

#include "../kselftest/support/probes.h"
#include "stress.h"

#define THREADS 4

/* Shared with the supervisor. */
static struct tally {
	unsigned long done[32];
	unsigned long refused[32];
	unsigned long undocumented;
} * tally;

static struct target targets[3];

static bool documented(long error)
{
	static const int errors[] = {
		EAGAIN, EBADF, ENAMETOOLONG, EBUSY,  EEXIST, EFAULT,	 EINTR,
		EINVAL, ELOOP, EMSGSIZE,     ENOENT, ENOSPC, EOPNOTSUPP, ENOMEM,
		ENOTTY, EPERM, EPIPE,	     EPROTO, ERANGE, ENOBUFS,
	};

	for (size_t i = 0; i < ARRAY_SIZE(errors); i++)
		if (errors[i] == -error)
			return true;
	return false;
}

static size_t choose_action(void)
{
	unsigned int total = 0;
	size_t i;
	int left;

	for (i = 0; i < action_count; i++)
		total += actions[i].weight;
	left = below(total);
	for (i = 0; (left -= actions[i].weight) >= 0; i++)
		;
	return i;
}

static void *act(void *first_seed)
{
	seed = *(uint64_t *)first_seed;
	while (!reached(1)) {
		const size_t i = choose_action();
		const long result = actions[i].run(&ANY(targets));

		__atomic_add_fetch(result < 0 ? &tally->refused[i] : &tally->done[i], 1,
				   __ATOMIC_RELAXED);
		if (result < 0 && !documented(result) && tally->undocumented++ < 10)
			ksft_print_msg("%s: error %ld\n", actions[i].name, result);
	}
	return NULL;
}

static void interrupted(int signal __attribute__((unused)))
{
}

/* Ends with everything open and in use: the exit is the last of the requests. */
static void misbehave(void)
{
	pthread_t threads[THREADS];
	uint64_t seeds[THREADS];

	become(ALICE);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = interrupted }, NULL);
	open_watched_files();
	for (size_t i = 0; i < ARRAY_SIZE(targets); i++) {
		targets[i] =
			(struct target){ .loop = -1, .ports = { -1, -1 }, .readers = { -1, -1 } };
		targets[i].shared = shared_memory(MAPPING_MAX);
		targets[i].outbox = shared_memory(sizeof(struct evsched_outbox));
		while (replace_loop(&targets[i]) < 0)
			;
	}
	for (int i = 0; i < THREADS; i++) {
		seeds[i] = random_bits(&seed);
		must(!pthread_create(&threads[i], NULL, act, &seeds[i]));
	}
	/* The first loop is spared, so that deep states are reached too. */
	while (!reached(1)) {
		for (int i = below(4); i--;)
			scribble(&targets[1 + below(2)]);
		pthread_kill(ANY(threads), SIGUSR1);
		sleep_ns(below(2 * MS));
	}
	for (int i = 0; i < THREADS; i++)
		must(eventually((pthread_kill(threads[i], SIGUSR1),
				 !pthread_tryjoin_np(threads[i], NULL))));
	_exit(0);
}

static bool works_exactly(struct evsched_loop *loop, int port)
{
	const struct evsched_item urgent = { .fn = record, .prio = EVSCHED_URGENT };
	int64_t ids[3];

	ids[1] = send_item(port);
	ids[2] = evsched_timer(loop, &recorded, NULL, MS, 0);
	ids[0] = evsched_post(loop, &urgent, NULL);
	call_count = 0;
	run_until(loop, 3);
	return calls[0].id == ids[0] && calls[1].id == ids[1] && calls[2].id == ids[2];
}

static void switch_tracing(void)
{
	static int policy = -1;

	if (!one_in(3)) {
		must(!write_file(one_in(2) ? EVENT_SWITCH("evsched_start") :
					     EVENT_SWITCH("evsched_post"),
				 "%d", one_in(4)));
		return;
	}
	close(policy);
	policy = one_in(4) ? -1 : attach_policy(odd_number(), odd_number());
}

/* Of no loop, of all, or of one of the latest. */
static void switch_probe(void)
{
	static int probe = -1;
	uint64_t id = 0;

	close(probe);
	if (!one_in(4)) {
		const int newest = create();

		id = fd_info(newest, "loop") - below(4);
		close(newest);
	}
	probe = one_in(3) ? -1 : call(device(), PROBE, &id);
	must(probe >= -1 || probe == -ENOENT);
}

/* Runs in a child, so that its own references to the module are gone when it returns. */
static void stand_by(void)
{
	struct evsched_loop *loop = open_loop();
	const int port = port_of(evsched_fd(loop));

	do {
		must(works_exactly(loop, port));
		switch_probe();
		if (!getenv("NO_PROBES"))
			switch_tracing();
		sleep_ns(100 * MS);
	} while (!reached(1));
	_exit(write_file(EVENT_SWITCH("."), "0"));
}

static void report_actions(void)
{
	unsigned long total = 0;

	for (size_t i = 0; i < action_count; i++) {
		ksft_print_msg("%-14s %9lu done %9lu refused\n", actions[i].name, tally->done[i],
			       tally->refused[i]);
		total += tally->done[i] + tally->refused[i];
	}
	ksft_print_msg("%lu requests\n", total);
}

static bool every_action_has_succeeded(void)
{
	for (size_t i = 0; i < action_count; i++)
		if (!__atomic_load_n(&tally->done[i], __ATOMIC_RELAXED))
			return false;
	return true;
}

int main(int argc, char **argv)
{
	pid_t user, bystander;

	if (argc < 2)
		ksft_exit_fail_msg("usage: stress SECONDS [SEED]\n");
	seed = argc > 2 ? strtoull(argv[2], NULL, 0) : 1;
	ksft_print_header();
	ksft_set_plan(5);
	ksft_print_msg("seed %llu\n", (unsigned long long)seed);
	tally = shared_memory(sizeof(*tally));
	must(action_count <= ARRAY_SIZE(tally->done));
	nl_socket_free(connect_family());

	user = spawn();
	if (!user)
		misbehave();
	bystander = spawn();
	if (!bystander)
		stand_by();
	sleep_ns(strtoull(argv[1], NULL, 0) * EVSCHED_SEC);
	ksft_test_result(eventually(every_action_has_succeeded()),
			 "each kind of request succeeded\n");
	reach(1);

	ksft_test_result(!join(user), "no thread hung or got an impossible answer\n");
	ksft_test_result(!tally->undocumented, "every error is a documented one\n");
	ksft_test_result(!join(bystander), "another user's loop kept its order\n");
	ksft_test_result(eventually(module_users() == 0), "everything was released\n");
	report_actions();
	ksft_finished();
}
