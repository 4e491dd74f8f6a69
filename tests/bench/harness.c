// SPDX-License-Identifier: GPL-2.0
#include "harness.h"

#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROUNDS	 3
#define RECORDER "tests/bench/recorder"
/* Longer than a reader's nap. Others are done once they use under a hundredth of it. */
#define QUIET (20 * MSEC)

struct tally tally;
bool in_process;
unsigned int partner_number;

static const char *running_row;
static uint64_t scale = 1;
static uint64_t round_start;

static struct {
	round_fn run;
	uint64_t count;
	int ready, go;
	pid_t processes[PARTNERS_MAX];
	unsigned int process_count;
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

static void prepare_partner(round_fn run, uint64_t count)
{
	const struct sched_param param = {};

	need(sched_setscheduler(0, SCHED_BATCH, &param) == 0);
	partner.run = run;
	partner.count = count;
	partner.ready = eventfd(0, EFD_SEMAPHORE);
	partner.go = eventfd(0, EFD_SEMAPHORE);
	need(partner.ready >= 0 && partner.go >= 0);
}

static void await(int fd)
{
	eventfd_t value;

	need(eventfd_read(fd, &value) == 0);
}

void spawn_processes(round_fn run, uint64_t count, unsigned int processes)
{
	need(processes <= PARTNERS_MAX);
	prepare_partner(run, count);
	signal(SIGCHLD, partner_ended);
	for (partner_number = 0; partner_number < processes; partner_number++) {
		const pid_t process = fork();

		need(process >= 0);
		if (!process) {
			prctl(PR_SET_PDEATHSIG, SIGKILL);
			run_partner(NULL);
			for (;;)
				pause();
		}
		partner.processes[partner.process_count++] = process;
		await(partner.ready);
	}
}

void spawn_process(round_fn run, uint64_t count)
{
	spawn_processes(run, count, 1);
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
	need(eventfd_write(partner.go, partner.process_count + partner.is_thread) == 0);
}

static void end_partner(void)
{
	if (partner.is_thread) {
		need(pthread_join(partner.thread, NULL) == 0);
	} else {
		signal(SIGCHLD, SIG_DFL);
		for (unsigned int i = 0; i < partner.process_count; i++) {
			need(kill(partner.processes[i], SIGKILL) == 0);
			need(waitpid(partner.processes[i], NULL, 0) == partner.processes[i]);
		}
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

static double median_round(round_fn round, uint64_t count)
{
	uint64_t picoseconds[ROUNDS];

	time_round(round, count * scale / 4);
	for (unsigned int i = 0; i < ROUNDS; i++)
		picoseconds[i] = 1000 * time_round(round, count * scale);
	return percentile(picoseconds, ROUNDS, 50) / 1000.0;
}

void measure(round_fn round, uint64_t count)
{
	report(NULL, NULL, median_round(round, count));
}

void measure_large(round_fn round, uint64_t count)
{
	time_round(round, count);
	report(NULL, NULL, time_round(round, count));
}

__attribute__((noinline)) void spin(uint64_t spins)
{
	/* A chain of multiplications, which costs the same wherever the code lies. */
	for (uint64_t value = 3; spins; spins--) {
		value *= value;
		asm volatile("" : "+r"(value));
	}
}

static uint64_t own_time(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return time.tv_sec * SEC + time.tv_nsec;
}

/*
 * Returns the time that others take of this CPU until they are done. It spins, since idle time
 * could not be told from theirs.
 */
static uint64_t time_of_others(void)
{
	for (uint64_t sum = 0;;) {
		const uint64_t start = now(), own = own_time();
		int64_t others;

		while (now() - start < QUIET)
			spin(1000);
		others = now() - start - (own_time() - own);
		if (others < (int64_t)QUIET / 100)
			return sum;
		sum += others;
	}
}

static struct {
	round_fn round;
	uint64_t callbacks;
} recorded;

static void recorded_round(uint64_t count)
{
	uint64_t spent;

	recorded.round(count);
	recorded.callbacks += count;
	spent = now() - round_start;
	spent += time_of_others();
	round_start = now() - spent;
}

/* Returns once it records. @line is its standard input and output. */
static pid_t start_recorder(int *line)
{
	pid_t recorder;
	int ends[2];
	char ready;

	need(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
	recorder = fork();
	need(recorder >= 0);
	if (!recorder) {
		need(dup2(ends[1], STDIN_FILENO) >= 0 && dup2(ends[1], STDOUT_FILENO) >= 0);
		execl(RECORDER, RECORDER, program_invocation_short_name, running_row, NULL);
		FAILED("the recorder starts");
	}
	close(ends[1]);
	*line = ends[0];
	need(read(*line, &ready, 1) == 1);
	return recorder;
}

void measure_recorded(round_fn round, uint64_t count)
{
	const struct sched_param param = {};
	int line, status;
	pid_t recorder;
	cpu_set_t cpus;
	double figure;

	CPU_ZERO(&cpus);
	CPU_SET(sched_getcpu(), &cpus);
	need(sched_setaffinity(0, sizeof(cpus), &cpus) == 0);
	recorder = start_recorder(&line);
	/* With half of the CPU, a recorder that costs more than the loop would have to lose events. */
	need(sched_setscheduler(0, SCHED_IDLE, &param) == 0);
	time_of_others();
	recorded.round = round;
	figure = median_round(recorded_round, count);
	need(dprintf(line, "%" PRIu64 "\n", recorded.callbacks) > 0);
	need(waitpid(recorder, &status, 0) == recorder && status == 0);
	report(NULL, NULL, figure);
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
