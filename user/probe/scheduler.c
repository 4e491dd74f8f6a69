// SPDX-License-Identifier: GPL-2.0
#include <bpf/bpf.h>
#include <errno.h>
#include <evsched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bpf.h"
#include "../../bpf/offcpu.h"
#include "offcpu.skel.h"
#include "scheduler.h"
#include "thread.h"
#include "trace/codec.h"
#include "util/file.h"
#include "util/message.h"
#include "util/stop.h"

#define INITIAL_PID_NAMESPACE 0xEFFFFFFCU

/**
 * struct scheduler - an attached probe
 * @skeleton: its programs and maps
 * @ring: its records
 * @record: the next of them, if @held
 * @held: @record has been taken from @ring and not yet passed on
 * @detached: no more records will come
 * @own_pids: the probe's process ids are ours too
 * @offset: our clock less the probe's
 * @last: the end of the last record passed on
 * @lost: lost records that have been passed on
 */
struct scheduler {
	struct offcpu_bpf *skeleton;
	struct ring_buffer *ring;
	struct offcpu_record record;
	bool held;
	bool detached;
	bool own_pids;
	int64_t offset;
	uint64_t last;
	uint32_t lost;
};

static bool in_initial_pid_namespace(void)
{
	struct stat status;

	return stat("/proc/self/ns/pid", &status) || status.st_ino == INITIAL_PID_NAMESPACE;
}

static int64_t time_namespace_offset(void)
{
	struct phrase offset = read_fact("/proc/self/timens_offsets", "monotonic");
	char *nanoseconds;
	int64_t seconds = strtoll(offset.text, &nanoseconds, 10);

	return seconds * (int64_t)EVSCHED_SEC + strtoll(nanoseconds, NULL, 10);
}

/* The error makes libbpf return after this one record. */
static int hold(void *arg, void *data, size_t size __attribute__((unused)))
{
	struct scheduler *scheduler = arg;

	memcpy(&scheduler->record, data, sizeof(scheduler->record));
	scheduler->held = true;
	return -EAGAIN;
}

static int load(struct scheduler *scheduler, uint64_t loop, uint32_t tid)
{
	struct offcpu_bpf *skeleton = offcpu_bpf__open();
	int err;

	if (!skeleton)
		return -errno;
	scheduler->skeleton = skeleton;
	skeleton->rodata->loop = loop;
	err = offcpu_bpf__load(skeleton);
	if (err)
		return err;
	scheduler->ring = ring_buffer__new(bpf_map__fd(skeleton->maps.records), hold, scheduler,
					   NULL);
	if (!scheduler->ring)
		return -errno;

	/* Otherwise the probe announces the thread, at the next callback. */
	if (tid && scheduler->own_pids) {
		skeleton->bss->since = monotonic_now() - scheduler->offset;
		skeleton->bss->thread = (int)tid;
		scheduler->record.to = skeleton->bss->since;
		scheduler->record.state = OFFCPU_RUNNING;
		scheduler->held = true;
	}
	return offcpu_bpf__attach(skeleton);
}

int scheduler_attach(struct scheduler **result, uint64_t loop, uint32_t tid)
{
	struct scheduler *scheduler = must(calloc(1, sizeof(*scheduler)));
	int err;

	scheduler->own_pids = in_initial_pid_namespace();
	scheduler->offset = time_namespace_offset();
	bpf_quiet();
	err = load(scheduler, loop, tid);
	if (err)
		scheduler_free(scheduler);
	else
		*result = scheduler;
	return err;
}

static void report_gap(struct scheduler *scheduler, uint32_t lost, uint64_t until,
		       struct evsched_event *event)
{
	*event = (struct evsched_event){
		.type = TRACE_EV_SCHED_GAP,
		.loop = scheduler->skeleton->rodata->loop,
		.due = scheduler->last,
		.time = until,
		.value = lost - scheduler->lost,
	};
	scheduler->lost = lost;
}

bool scheduler_next(struct scheduler *scheduler, uint64_t until, struct evsched_event *event)
{
	const struct offcpu_record *record = &scheduler->record;

	if (!scheduler->held)
		ring_buffer__consume(scheduler->ring);
	if (!scheduler->held) {
		if (!scheduler->detached || scheduler->skeleton->bss->lost == scheduler->lost)
			return false;
		report_gap(scheduler, scheduler->skeleton->bss->lost, monotonic_now(), event);
		return true;
	}
	if (record->to + scheduler->offset > until)
		return false;
	if (record->lost != scheduler->lost) {
		report_gap(scheduler, record->lost, record->from + scheduler->offset, event);
		return true;
	}

	scheduler->held = false;
	scheduler->last = record->to + scheduler->offset;
	*event = (struct evsched_event){
		.type = TRACE_EV_SCHED,
		.loop = scheduler->skeleton->rodata->loop,
		.time = scheduler->last,
	};
	if (record->state == OFFCPU_RUNNING)
		return true;
	event->type = TRACE_EV_OFF_CPU;
	event->due = record->from + scheduler->offset;
	event->kind = record->state == OFFCPU_ASLEEP ? TRACE_OFF_ASLEEP : TRACE_OFF_RUNNABLE;
	if (event->kind == TRACE_OFF_RUNNABLE) {
		event->value = record->cpu;
		event->pid = scheduler->own_pids ? record->pid : 0;
		memcpy(event->label, record->comm, strnlen(record->comm, sizeof(record->comm)));
	}
	return true;
}

void scheduler_detach(struct scheduler *scheduler)
{
	struct offcpu_bpf *skeleton = scheduler->skeleton;
	struct bpf_test_run_opts options = { .sz = sizeof(options),
					     .flags = BPF_F_TEST_RUN_ON_CPU };
	struct thread thread;

	offcpu_bpf__detach(skeleton);
	scheduler->detached = true;
	if (skeleton->bss->state == OFFCPU_UNKNOWN) {
		if (!thread_read(&thread, skeleton->bss->thread))
			return;
		skeleton->bss->state = thread.state == 'R' ? OFFCPU_RUNNABLE : OFFCPU_ASLEEP;
		skeleton->bss->cpu = thread.cpu;
	}
	options.cpu = skeleton->bss->cpu;
	if (bpf_prog_test_run_opts(bpf_program__fd(skeleton->progs.finish), &options))
		skeleton->bss->lost++;
}

void scheduler_free(struct scheduler *scheduler)
{
	if (!scheduler)
		return;
	ring_buffer__free(scheduler->ring);
	offcpu_bpf__destroy(scheduler->skeleton);
	free(scheduler);
}
