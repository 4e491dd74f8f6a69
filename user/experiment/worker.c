// SPDX-License-Identifier: GPL-2.0
#include "worker.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define USUAL_RT_PRIO  10
#define HASTED_RT_PRIO 50

static void run(struct worker *worker)
{
	prctl(PR_SET_NAME, worker->name);
	/* The usual slack would add 50 us to every arrival and every sleep. */
	prctl(PR_SET_TIMERSLACK, 1UL);
	worker->fn(worker->arg);
}

static void *run_thread(void *arg)
{
	struct worker *worker = arg;

	worker->id = gettid();
	sem_post(&worker->started);
	run(worker);
	return NULL;
}

static int start_thread(struct worker *worker)
{
	int err;

	sem_init(&worker->started, 0, 0);
	err = pthread_create(&worker->thread, NULL, run_thread, worker);
	if (!err)
		TEMP_FAILURE_RETRY(sem_wait(&worker->started));
	return err;
}

static int start_process(struct worker *worker)
{
	pid_t parent = getpid(), child = fork();

	if (child < 0)
		return errno;
	worker->id = child;
	if (child)
		return 0;

	/* The parent ends the run, whoever else a terminal signals. No hog may outlive it. */
	signal(SIGINT, SIG_IGN);
	signal(SIGHUP, SIG_IGN);
	signal(SIGTERM, SIG_DFL);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() == parent)
		run(worker);
	_exit(0);
}

int worker_start(struct worker *worker)
{
	int err = worker->process ? start_process(worker) : start_thread(worker);

	if (err)
		return fail(STATUS_LACKING, "cannot start %s '%s': %s", worker->role, worker->name,
			    strerror(err));
	return STATUS_OK;
}

static int pin(const struct worker *worker, const cpu_set_t *wanted)
{
	cpu_set_t granted;

	/* The kernel drops the CPUs that it lacks without a word, as long as one is left. */
	CPU_ZERO(&granted);
	if (!sched_setaffinity(worker->id, sizeof(*wanted), wanted))
		sched_getaffinity(worker->id, sizeof(granted), &granted);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, wanted) && !CPU_ISSET(cpu, &granted))
			return fail(STATUS_LACKING, "%s '%s': CPU %d is absent or not allowed here",
				    worker->role, worker->name, cpu);
	return STATUS_OK;
}

static int set_class(const struct worker *worker, int policy, int priority)
{
	const struct sched_param param = { .sched_priority = priority };

	return sched_setscheduler(worker->id, policy, &param);
}

static int refused(const struct worker *worker, const char *what)
{
	int err = errno;

	fail(STATUS_LACKING, "%s '%s': cannot set its %s: %s", worker->role, worker->name, what,
	     strerror(err));
	if (err == EPERM || err == EACCES)
		hint("that needs root or CAP_SYS_NICE, and a real-time class also a cgroup that allows it");
	return STATUS_LACKING;
}

int worker_place(const struct worker *worker, const struct placement *placement)
{
	static const int policies[] = {
		[CLASS_OTHER] = SCHED_OTHER, [CLASS_BATCH] = SCHED_BATCH, [CLASS_IDLE] = SCHED_IDLE,
		[CLASS_FIFO] = SCHED_FIFO,   [CLASS_RR] = SCHED_RR,
	};
	bool realtime = placement->class == CLASS_FIFO || placement->class == CLASS_RR;

	if (CPU_COUNT(&placement->cpus) && pin(worker, &placement->cpus))
		return STATUS_LACKING;
	if (placement->class && set_class(worker, policies[placement->class],
					  realtime ? placement->rt_prio ?: USUAL_RT_PRIO : 0))
		return refused(worker, "scheduling class");
	if (placement->nice.given && setpriority(PRIO_PROCESS, worker->id, placement->nice.value))
		return refused(worker, "nice value");
	return STATUS_OK;
}

bool worker_hasten(const struct worker *worker)
{
	return !set_class(worker, SCHED_FIFO, HASTED_RT_PRIO);
}

bool worker_join(struct worker *worker)
{
	int status = 0;

	if (worker->id && worker->process)
		TEMP_FAILURE_RETRY(waitpid(worker->id, &status, 0));
	else if (worker->id)
		pthread_join(worker->thread, NULL);
	worker->id = 0;
	return !status;
}

uint64_t worker_kill(struct worker *worker)
{
	struct rusage usage = { 0 };

	if (worker->id && !kill(worker->id, SIGKILL))
		TEMP_FAILURE_RETRY(wait4(worker->id, NULL, 0, &usage));
	worker->id = 0;
	return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * EVSCHED_SEC +
	       (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * EVSCHED_USEC;
}
