/* SPDX-License-Identifier: GPL-2.0 */
/* The probe's settings and tables, and how a record is begun. */
#ifndef WATCH_STATE_H
#define WATCH_STATE_H

#define CPUS_MAX   4096
#define CPU_QUEUE  8
#define FILE_HINTS (1 << 18)

/* What @tasks holds for a task: nothing, that it is watched, or its slot above FIRST_SLOT. */
#define UNWATCHED  0
#define WATCHED	   1
#define FIRST_SLOT 2

/* Fixed before loading, so the verifier removes the code that they turn off. */
const volatile __u32 scope;
const volatile __u64 target; /* a loop's id, a pid or a cgroup's id */
const volatile __u64 floor_ns; /* shorter turns and waits are not reported */
const volatile bool explain; /* report stretches and stacks too */
const volatile __u32 jiffy_ns;

/* The loader writes these before it runs an iterator. */
__u32 request;
__u32 wanted_tid;

/* The loader reads these. */
__u64 lost; /* for want of room in a table */
__u32 members; /* watched tasks that the iterator has met */
__u32 exits; /* of watched tasks */
__u32 moves; /* of tasks between cgroups */
bool uses_io_uring;
struct watch_slot slots[WATCH_THREADS];

/* The first run of the task iterator, in the loader's context, sets these three. */
__u32 loader_tgid;
__u32 loader_level;
__u64 loader_namespace;

__u64 last_loop_id;
__u64 own_address;
__u16 tasks[PID_MAX_LIMIT];

/**
 * struct cpu - what the probe knows of a CPU
 * @queue: the slots, from 1, of followed threads that wait for it; 0 in a free place
 * @irq_since: when the interrupt that it handles began, if that is being timed
 * @irq: that interrupt's name
 * @stolen: its stolen time up to the last sample
 */
struct cpu {
	union {
		__u32 queue[CPU_QUEUE];
		__u64 queue_words[CPU_QUEUE / 2];
	};
	__u64 irq_since;
	__u64 irq[WATCH_COMM_SIZE / sizeof(__u64)];
	__u64 stolen;
};

static struct cpu cpus[CPUS_MAX];

/**
 * struct file_state - a file that a watched process can read, or a connection not yet accepted
 * @ready: when it became ready, or 0
 * @loop: the slot, from 1, of the loop that last read it or that waits on this epoll; or 0
 * @at_least: it was ready before the probe came
 */
struct file_state {
	__u64 ready;
	__u32 loop;
	__u32 at_least;
};

/* By the address of the socket, pipe, eventfd, timerfd or epoll. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__uint(max_entries, WATCH_FILES);
	__type(key, __u64);
	__type(value, struct file_state);
} files SEC(".maps");

/* How many entries of @files have each hash, so that other files need no look-up. */
__s32 file_hints[FILE_HINTS];

/**
 * struct process - a watched process
 * @loop: the slot, from 1, of the loop that its unread files are put down to
 * @signs: WATCH_HAS_*
 */
struct process {
	__u32 loop;
	__u32 signs;
};

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4 * WATCH_THREADS);
	__type(key, __u32);
	__type(value, struct process);
} processes SEC(".maps");

/* The loader polls: waking it from within the scheduler would itself preempt the loop. */
struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 16 << 20);
} records SEC(".maps");

/* The verifier lets a program compute with a pointer only as the difference of two. */
static __always_inline __u64 address_of(const void *pointer)
{
	__u64 number = (__u64)pointer;

	if (!own_address)
		own_address = (__u64)&own_address;
	asm volatile("%0 -= %1" : "+r"(number) : "r"(&own_address));
	return number + *(volatile __u64 *)&own_address;
}

/* Keeps the compiler from dropping a mask that it knows to be idle and the verifier does not. */
static __always_inline __u64 within(__u64 index, __u64 size)
{
	barrier_var(index);
	return index & (size - 1);
}

static __always_inline __u16 *task_entry(__u32 tid)
{
	return &tasks[within(tid, PID_MAX_LIMIT)];
}

static __always_inline struct watch_thread *thread_at(__u32 slot)
{
	return &slots[within(slot, WATCH_THREADS)].thread;
}

static __always_inline struct watch_loop *loop_at(__u32 slot)
{
	return &slots[within(slot, WATCH_THREADS)].loop;
}

static __always_inline struct cpu *cpu_at(__u32 cpu)
{
	return &cpus[within(cpu, CPUS_MAX)];
}

static __always_inline bool attached(void)
{
	return scope != WATCH_MODULE_LOOP;
}

static __always_inline __s32 *file_hint(__u64 key)
{
	return &file_hints[within(key >> 6 ^ key >> 24, FILE_HINTS)];
}

static __always_inline struct file_state *find_file(__u64 key)
{
	return *file_hint(key) ? bpf_map_lookup_elem(&files, &key) : NULL;
}

/* Returns whether the file is new to the table. */
__noinline int add_file(__u64 key)
{
	const struct file_state fresh = {};

	if (find_file(key))
		return false;
	if (!bpf_map_update_elem(&files, &key, &fresh, BPF_NOEXIST)) {
		__sync_fetch_and_add(file_hint(key), 1);
		return true;
	}
	if (!bpf_map_lookup_elem(&files, &key))
		__sync_fetch_and_add(&lost, 1);
	return false;
}

static __always_inline void remove_file(__u64 key)
{
	if (*file_hint(key) && !bpf_map_delete_elem(&files, &key))
		__sync_fetch_and_add(file_hint(key), -1);
}

static __always_inline struct process *process_of(__u32 tgid)
{
	const struct process fresh = {};

	bpf_map_update_elem(&processes, &tgid, &fresh, BPF_NOEXIST);
	return bpf_map_lookup_elem(&processes, &tgid);
}

static __always_inline void fill_header(struct watch_header *header, enum watch_type type,
					__u32 slot, __u64 from, __u64 to)
{
	const struct watch_thread *thread = thread_at(slot);
	struct watch_loop *loop = loop_at(thread->loop);

	header->type = type;
	header->reason = thread->reason;
	header->flags = (loop->waits > 1 ? WATCH_F_PROVEN : 0) |
			(loop->waits ? 0 : WATCH_F_SUSPECT) |
			(loop->at_least ? WATCH_F_OLD_TURN : 0);
	header->slot = slot;
	header->lost = loop->lost;
	header->loop = loop->id;
	header->from = from;
	header->to = to;
	header->woken = loop->woken;
	header->turn = loop->turn;
	header->pid = thread->pid;
	header->tid = thread->tid;
	loop->reported = true;
}

static __always_inline void count_lost(__u32 slot)
{
	__sync_fetch_and_add(&loop_at(thread_at(slot)->loop)->lost, 1);
}

/* Returns a record of @size bytes whose header is filled in, or NULL after counting the loss. */
static __always_inline void *begin_record(__u32 size, enum watch_type type, __u32 slot, __u64 from,
					  __u64 to)
{
	struct watch_header *header = bpf_ringbuf_reserve(&records, size, 0);

	if (header)
		fill_header(header, type, slot, from, to);
	else
		count_lost(slot);
	return header;
}

static __always_inline void send_record(void *record)
{
	bpf_ringbuf_submit(record, BPF_RB_NO_WAKEUP);
}

/* Whether what the thread does now keeps its loop from waiting. */
static __always_inline bool holds_loop(__u32 slot)
{
	const struct watch_thread *thread = thread_at(slot);
	const struct watch_loop *loop = loop_at(thread->loop);

	return !attached() || (loop->turn && loop->owner == slot && !loop->sleepers);
}

/* Whether it has done so for @ns. The module's events alone tell how long a callback has run. */
static __always_inline bool has_held_loop(__u32 slot, __u64 now, __u64 ns)
{
	return !attached() ||
	       (holds_loop(slot) && now >= loop_at(thread_at(slot)->loop)->woken + ns);
}

#endif
