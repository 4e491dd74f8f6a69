// SPDX-License-Identifier: GPL-2.0
#include "harness.h"

#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <linux/capability.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROUNDS 3

struct tally tally;
bool in_process;

static const char *running_row;
static uint64_t scale = 1;
static uint64_t round_start;

static struct {
	round_fn run;
	uint64_t count;
	int ready, go;
	pid_t process;
	pthread_t thread;
	bool is_thread;
} partner;

void failed(const char *file, int line, const char *condition)
{
	err(1, "%s: %s:%d: '%s' is false; the last error was", running_row, file, line, condition);
}

void report(const char *row, const char *side, double figure)
{
	printf("%s %s %.1f\n", row ?: running_row, side ?: program_invocation_short_name, figure);
	fflush(stdout);
}

static void *run_partner(void *unused __attribute__((unused)))
{
	partner.run(partner.count);
	return NULL;
}

/* A partner that has failed would leave its row waiting for ever. */
static void partner_ended(int signal __attribute__((unused)))
{
	_exit(1);
}

/* As an ordinary user's process is. One that can change its uid gets no outbox from evsched. */
static void give_up_setuid(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	need(syscall(SYS_capget, &header, sets) == 0);
	sets[0].effective &= ~CAP_TO_MASK(CAP_SETUID);
	sets[0].permitted &= ~CAP_TO_MASK(CAP_SETUID);
	need(syscall(SYS_capset, &header, sets) == 0);
}

static void prepare_partner(round_fn run, uint64_t count)
{
	const struct sched_param param = {};

	need(sched_setscheduler(0, SCHED_BATCH, &param) == 0);
	partner.run = run;
	partner.count = count;
	partner.ready = eventfd(0, 0);
	partner.go = eventfd(0, 0);
	need(partner.ready >= 0 && partner.go >= 0);
}

static void await(int fd)
{
	eventfd_t value;

	need(eventfd_read(fd, &value) == 0);
}

void spawn_process(round_fn run, uint64_t count)
{
	prepare_partner(run, count);
	signal(SIGCHLD, partner_ended);
	partner.process = fork();
	need(partner.process >= 0);
	if (!partner.process) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		run_partner(NULL);
		for (;;)
			pause();
	}
	await(partner.ready);
}

void spawn_thread(round_fn run, uint64_t count)
{
	prepare_partner(run, count);
	need(pthread_create(&partner.thread, NULL, run_partner, NULL) == 0);
	partner.is_thread = true;
	await(partner.ready);
}

void partner_ready(void)
{
	need(eventfd_write(partner.ready, 1) == 0);
	await(partner.go);
}

void partner_go(void)
{
	round_start = now();
	need(eventfd_write(partner.go, 1) == 0);
}

static void end_partner(void)
{
	if (partner.is_thread) {
		need(pthread_join(partner.thread, NULL) == 0);
	} else {
		signal(SIGCHLD, SIG_DFL);
		need(kill(partner.process, SIGKILL) == 0);
		need(waitpid(partner.process, NULL, 0) == partner.process);
	}
	close(partner.ready);
	close(partner.go);
	memset(&partner, 0, sizeof(partner));
	/* The kernel frees some things later, io_uring's above all, and would charge the next round. */
	usleep(200000);
}

double time_round(round_fn round, uint64_t count)
{
	uint64_t elapsed;

	tally = (struct tally){ .left = count };
	round_start = now();
	round(count);
	elapsed = now() - round_start;
	if (partner.run)
		end_partner();
	need(tally.left == 0);
	need(tally.sum == 0 || tally.sum == count * (count + 1) / 2);
	return (double)elapsed / count;
}

static int compare_u64(const void *a, const void *b)
{
	const uint64_t *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

uint64_t percentile(uint64_t *samples, uint64_t count, unsigned int percent)
{
	need(count > 0);
	qsort(samples, count, sizeof(*samples), compare_u64);
	return samples[(count * percent + 99) / 100 - 1];
}

void measure(round_fn round, uint64_t count)
{
	uint64_t picoseconds[ROUNDS];

	time_round(round, count * scale / 4);
	for (unsigned int i = 0; i < ROUNDS; i++)
		picoseconds[i] = 1000 * time_round(round, count * scale);
	report(NULL, NULL, percentile(picoseconds, ROUNDS, 50) / 1000.0);
}

void measure_large(round_fn round, uint64_t count)
{
	time_round(round, count);
	report(NULL, NULL, time_round(round, count));
}

/* MemFree leaves out the pages on the CPUs' own free lists, which are many megabytes. */
int64_t memory_in_use(void)
{
	FILE *zones = fopen("/proc/zoneinfo", "r");
	int64_t used = 0;
	char line[128];
	long pages;

	need(zones);
	while (fgets(line, sizeof(line), zones)) {
		if (sscanf(line, " managed %ld", &pages) == 1)
			used += pages;
		else if (sscanf(line, " pages free %ld", &pages) == 1 ||
			 sscanf(line, " count: %ld", &pages) == 1)
			used -= pages;
	}
	fclose(zones);
	return used * getpagesize();
}

void *allocate(uint64_t count, uint64_t size)
{
	void *memory = calloc(count, size);

	need(memory);
	explicit_bzero(memory, count * size);
	return memory;
}

static bool run_row(const struct row *row)
{
	pid_t child;
	int status;

	running_row = row->name;
	child = fork();
	need(child >= 0);
	if (!child) {
		give_up_setuid();
		row->run();
		_exit(0);
	}
	need(waitpid(child, &status, 0) == child);
	usleep(500000);
	if (status)
		warnx("%s failed, with wait status %#x", row->name, status);
	return !status;
}

static bool wanted(const char *name, char **names)
{
	bool found = !*names;

	for (; *names; names++)
		found |= strcmp(*names, name) == 0;
	return found;
}

/* Names of rows that this side lacks are no error, so that one list serves all sides. */
int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "in-process", no_argument, NULL, 'p' },
		{ "scale", required_argument, NULL, 's' },
		{},
	};
	bool passed = true;
	int option;

	while ((option = getopt_long(argc, argv, "", options, NULL)) != -1) {
		if (option == 's')
			scale = strtoull(optarg, NULL, 10);
		if (option == '?' || !scale)
			errx(2, "usage: %s [--in-process] [--scale N] [ROW]...", argv[0]);
		in_process |= option == 'p';
	}
	for (const struct row *row = rows; row->name; row++)
		if (wanted(row->name, argv + optind))
			passed &= run_row(row);
	return !passed;
}
