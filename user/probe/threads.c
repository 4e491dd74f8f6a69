// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#include "files.h"
#include "stack/unwind.h"
#include "threads.h"
#include "util/numbers.h"

/* rdi, as DWARF numbers it. */
#define FIRST_ARGUMENT 5

/**
 * struct followed - a thread
 * @process: its process, or NULL
 * @covered: the end of its last stretch. One that was reported early comes again.
 * @stack: that of its last sleep whose stack was sent
 * @site: where that was
 * @stack_time: when it was sent
 * @read_ahead: the start of the last sleep whose names were read early
 * @on_gil: that stack is of a wait for Python's GIL
 * @in_loop: see threads_seen_in_loop()
 */
struct followed {
	struct process *process;
	uint64_t covered;
	struct notes stack;
	uint64_t site;
	uint64_t stack_time;
	uint64_t read_ahead;
	bool on_gil;
	bool in_loop;
};

struct threads {
	struct watch *watch;
	struct notes notes;
	struct followed slots[WATCH_THREADS];
};

struct threads *threads_new(struct watch *watch)
{
	struct threads *threads = must(calloc(1, sizeof(*threads)));

	threads->watch = watch;
	return threads;
}

static void forget(struct followed *thread)
{
	if (!thread->process)
		return;
	process_put(thread->process);
	notes_free(&thread->stack);
	*thread = (struct followed){};
}

void threads_free(struct threads *threads)
{
	if (!threads)
		return;
	for (size_t i = 0; i < WATCH_THREADS; i++)
		forget(&threads->slots[i]);
	notes_free(&threads->notes);
	free(threads);
}

/* The probe reads the kind first, so that goes in last. */
static void meet(struct threads *threads, const struct watch_header *header)
{
	struct watch_runtime *shared = &watch_slot(threads->watch, header->slot)->thread.runtime;
	struct followed *thread = &threads->slots[header->slot];
	struct process *process = process_get(header->pid);
	struct watch_runtime runtime = process->runtime.probe;

	forget(thread);
	thread->process = process;
	runtime.kind = shared->kind;
	*shared = runtime;
	__atomic_store_n(&shared->kind, process->runtime.probe.kind, __ATOMIC_RELEASE);
}

static bool runs_a_loop(const char *function)
{
	static const char *const functions[] = {
		"uv_run",	   "aeMain",	    "ngx_process_events_and_timers",
		"_run_once",	   "ev_run",	    "g_main_context_dispatch",
		"g_main_loop_run", "run_forever",   "g_main_context_iteration",
		"event_base_loop", "evsched_run",   "sd_event_dispatch",
		"sd_event_loop",   "serve_forever", "QEventLoop::exec",
	};

	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		if (!strcmp(function, functions[i]))
			return true;
	return false;
}

static void read_stack(struct followed *thread, const struct watch_header *header,
		       const struct watch_stack *stack, struct notes *notes)
{
	if ((header->flags & WATCH_F_SUSPECT) && !thread->in_loop) {
		notes_clear(notes);
		unwind(thread->process, stack, true, notes);
		for (uint32_t i = 0; i < notes->frame_count; i++)
			thread->in_loop |= runs_a_loop(note_at(notes, notes->frames[i].function));
	}
	notes_clear(notes);
	unwind(thread->process, stack, false, notes);
}

/* As /proc/softirqs names it, from the function that handles it or that this jumps to. */
static const char *softirq_name(const char *function)
{
	static const char *const names[][2] = {
		{ "net_rx_", "NET_RX" },
		{ "net_tx_", "NET_TX" },
		{ "hrtimer_", "HRTIMER" },
		{ "run_timer_", "TIMER" },
		{ "__run_timer", "TIMER" },
		{ "blk_", "BLOCK" },
		{ "tasklet_hi_", "HI" },
		{ "tasklet_", "TASKLET" },
		{ "rcu_", "RCU" },
		{ "run_rebalance_", "SCHED" },
		{ "sched_balance_", "SCHED" },
		{ "irq_poll_", "IRQ_POLL" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strncmp(function, names[i][0], strlen(names[i][0])))
			return names[i][1];
	return "";
}

static bool is_on_gil(const struct python_layout *python, const struct watch_stack *stack)
{
	const uint64_t futex = stack->registers[FIRST_ARGUMENT];

	return futex >= python->gil_low && futex < python->gil_high;
}

static bool read_stretch(struct followed *thread, const struct watch_header *header,
			 const struct watch_stretch *stretch, struct evsched_event *event,
			 struct notes *notes)
{
	event->type = TRACE_EV_OFF_CPU;
	event->due = header->from;
	event->pid = stretch->other_pid;
	event->id = stretch->other_tid;
	memcpy(event->label, stretch->other, strnlen(stretch->other, EVSCHED_LABEL_SIZE - 1));
	if (header->reason == WATCH_IRQ || header->reason == WATCH_STOLEN)
		return true;
	event->due = max_u64(event->due, thread->covered);
	thread->covered = max_u64(thread->covered, event->time);
	if (header->reason == WATCH_RUNNABLE)
		event->value = stretch->cpu;
	if (header->reason == WATCH_RUNNABLE || header->reason == WATCH_CGROUP_THROTTLED)
		notes_add(notes, NOTE_CGROUP, path_words(&stretch->path).text);
	if (header->reason == WATCH_ASLEEP)
		describe_sleep(stretch, notes);
	if (stretch->site && stretch->site == thread->site &&
	    event->time - thread->stack_time <= WATCH_PERIOD) {
		if (thread->on_gil && stretch->syscall == SYS_futex)
			notes_add(notes, NOTE_FILE, "Python's GIL");
		notes_copy_stack(notes, &thread->stack);
	}
	return event->due < event->time;
}

const struct notes *threads_take(struct threads *threads, const struct watch_header *header,
				 const void *record, struct evsched_event *event)
{
	static const enum trace_state states[WATCH_REASONS] = {
		[WATCH_ON_CPU] = TRACE_ON_CPU,
		[WATCH_RUNNABLE] = TRACE_RUNNABLE,
		[WATCH_ASLEEP] = TRACE_ASLEEP,
		[WATCH_STOPPED] = TRACE_STOPPED,
		[WATCH_CGROUP_THROTTLED] = TRACE_CGROUP_THROTTLED,
		[WATCH_DEADLINE_THROTTLED] = TRACE_DEADLINE_THROTTLED,
		[WATCH_RT_THROTTLED] = TRACE_RT_THROTTLED,
		[WATCH_MINOR_FAULT] = TRACE_MINOR_FAULT,
		[WATCH_MAJOR_FAULT] = TRACE_MAJOR_FAULT,
		[WATCH_IRQ] = TRACE_IRQ,
		[WATCH_SOFTIRQ] = TRACE_SOFTIRQ,
		[WATCH_STOLEN] = TRACE_STOLEN,
	};
	struct followed *thread = &threads->slots[header->slot];
	const struct watch_stack *stack = record;
	struct notes *notes = &threads->notes;

	if (header->type == WATCH_ENDED) {
		forget(thread);
		return NULL;
	}
	if (header->type == WATCH_JOINED || !thread->process || thread->process->pid != header->pid)
		meet(threads, header);
	*event = (struct evsched_event){ .time = header->to,
					 .loop = header->loop,
					 .kind = states[header->reason] };
	notes_clear(notes);
	switch (header->type) {
	case WATCH_SLEEP_STACK:
		read_stack(thread, header, stack, &thread->stack);
		thread->on_gil = is_on_gil(&thread->process->runtime.python, stack);
		thread->site = stack->site;
		thread->stack_time = header->to;
		return NULL;
	case WATCH_SAMPLE:
		event->type = TRACE_EV_SAMPLE;
		event->value = header->from;
		evsched_label(event->label, softirq_name(stack->softirq));
		read_stack(thread, header, stack, notes);
		return notes;
	case WATCH_STRETCH:
		/* A race with the thread's own hooks can catch it as it begins to run. */
		return event->kind < TRACE_ON_CPU &&
				       read_stretch(thread, header, record, event, notes) ?
			       notes :
			       NULL;
	default:
		return NULL;
	}
}

bool threads_seen_in_loop(const struct threads *threads, uint32_t slot)
{
	return threads->slots[slot].in_loop;
}

void threads_read_ahead(struct threads *threads, uint32_t slot)
{
	const uint64_t since = watch_slot(threads->watch, slot)->thread.since;
	struct followed *thread = &threads->slots[slot];
	const struct watch_stack *stack;

	if (!thread->process || thread->process->runtime.probe.kind == WATCH_NATIVE ||
	    thread->read_ahead == since)
		return;
	thread->read_ahead = since;
	stack = watch_peek_stack(threads->watch, slot);
	notes_clear(&threads->notes);
	if (stack)
		unwind(thread->process, stack, false, &threads->notes);
}
