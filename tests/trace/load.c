// SPDX-License-Identifier: GPL-2.0
/*
 * What the CLI cannot plant:
 *
 *	load storm LOOP TIME	each message starts a chain of jobs that lasts TIME
 *	load block LOOP TIME	each message spins for TIME, in a loop that nobody observes
 *	load pace LOOP COUNT	a message starts COUNT callbacks, 100,000 a second; then it exits
 *	load hog LOOP TIME	as a real-time process, posts a task and then spins for TIME
 */
#include <evsched.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

#include "util/stop.h"
#include "util/units.h"

#define PACE_PERIOD EVSCHED_INTERVAL_MIN
#define PACE_BURST  10

static uint64_t amount, began, posted, ran;

static void post(struct evsched_loop *loop, const struct evsched_item *item)
{
	if (evsched_post(loop, item, NULL) < 0)
		evsched_stop(loop);
}

static void spin(uint64_t ns)
{
	const uint64_t from = monotonic_now();

	while (monotonic_now() - from < ns)
		;
}

static void block(struct evsched_loop *loop __attribute__((unused)),
		  void *arg __attribute__((unused)))
{
	puts("spinning");
	fflush(stdout);
	spin(amount);
}

static void chain(struct evsched_loop *loop, void *arg __attribute__((unused)))
{
	spin(20 * EVSCHED_USEC);
	if (monotonic_now() - began < amount)
		post(loop, &(struct evsched_item){ "chain", chain, EVSCHED_JOB, 0, 0, 0 });
}

static void start_storm(struct evsched_loop *loop, void *arg)
{
	struct evsched_call call;

	evsched_current(loop, &call);
	if (strcmp(call.label, "go") != 0)
		return;
	began = monotonic_now();
	chain(loop, arg);
}

static void count(struct evsched_loop *loop, void *arg __attribute__((unused)))
{
	if (++ran == amount) {
		printf("%llu\n", ran * EVSCHED_SEC / (monotonic_now() - began));
		evsched_stop(loop);
	}
}

/* A late beat makes up for those that it missed. */
static void beat(struct evsched_loop *loop, void *arg __attribute__((unused)))
{
	const uint64_t owed = (monotonic_now() - began) / PACE_PERIOD * PACE_BURST;

	for (; posted < owed && posted < amount; posted++)
		post(loop, &(struct evsched_item){ .label = "paced", .fn = count });
}

static void start_pace(struct evsched_loop *loop, void *arg)
{
	began = monotonic_now();
	evsched_timer(loop, &(struct evsched_item){ .label = "beat", .fn = beat }, arg, PACE_PERIOD,
		      PACE_PERIOD);
}

static int take_cpu(const char *loop)
{
	const struct sched_param lowest = { .sched_priority = 1 };
	struct evsched_message victim = { .label = "victim" };
	struct evsched_port *port;

	if (prctl(PR_SET_NAME, "rt-hog") || sched_setscheduler(0, SCHED_FIFO, &lowest))
		return fail(STATUS_LACKING, "cannot become a real-time process");
	if (evsched_port_open(&port, loop, 0) || evsched_send(port, &victim, 1))
		return fail(STATUS_FAILED, "cannot post to the loop");
	spin(amount);
	evsched_port_close(port);
	return STATUS_OK;
}

int main(int argc, char **argv)
{
	evsched_fn on_message = block;
	struct evsched_config config = {};
	struct evsched_loop *loop;
	struct error error;

	if (argc != 4 ||
	    (parse_u64(argv[3], &amount, &error) && parse_time(argv[3], &amount, &error)))
		return fail(STATUS_BAD_INPUT, "usage: load storm|block|pace|hog LOOP AMOUNT");
	if (!strcmp(argv[1], "hog"))
		return take_cpu(argv[2]);
	config.name = argv[2];
	if (evsched_open(&loop, &config))
		return fail(STATUS_LACKING, "cannot open the loop");
	if (!strcmp(argv[1], "storm"))
		on_message = start_storm;
	else if (!strcmp(argv[1], "pace"))
		on_message = start_pace;
	evsched_on(loop, EVSCHED_ON_MESSAGE, on_message, NULL);
	remark("serving loop '%s'", argv[2]);
	evsched_run(loop);
	evsched_close(loop);
	return ran != amount;
}
