/* SPDX-License-Identifier: GPL-2.0 */
/* The probe's settings and tables, and how a record is begun. */
#ifndef WATCH_STATE_H
#define WATCH_STATE_H

#define CPUS_MAX    4096
#define CPU_QUEUE   16
#define BUCKET_BITS 17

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

/* The first run of the task iterator, in the loader's context, sets these four. */
__u64 buckets_address;
__u32 loader_tgid;
__u32 loader_level;
__u64 loader_namespace;

__u64 last_loop_id;
__u16 tasks[PID_MAX_LIMIT];

/**
 * struct cpu - what the probe knows of a CPU
 * @places: a bit for each place in @queue that is taken
 * @queue: the slots of followed threads that wait for it
 * @irq_since: when the interrupt that it handles began, if that is being timed
 * @irq: that interrupt's name
 * @stolen: its stolen time up to the last sample
 */
struct cpu {
	__u64 places;
	__u16 queue[CPU_QUEUE];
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

/**
 * struct bucket - the table of files, by the address of the socket, pipe, eventfd, timerfd or epoll
 * @count: the files with this hash, so that one load turns away nearly all that are not watched
 * @key: the first of them, or 0
 * @state: its state. The others are in @files, where a look-up costs ten times as much.
 */
struct bucket {
	__s64 count;
	__u64 key;
	struct file_state state;
};

static struct bucket buckets[1 << BUCKET_BITS];

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__uint(max_entries, WATCH_FILES);
	__type(key, __u64);
	__type(value, struct file_state);
} files SEC(".maps");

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

/*
 * The verifier lets a program compute with a pointer only as the difference of two. The task
 * iterator sets @buckets_address before any task is watched.
 */
static __always_inline __u64 distance_from_buckets(const void *pointer)
{
	__u64 number = (__u64)pointer;

	asm volatile("%0 -= %1" : "+r"(number) : "r"(buckets));
	return number;
}

static __always_inline __u64 address_of(const void *pointer)
{
	return distance_from_buckets(pointer) + *(volatile __u64 *)&buckets_address;
}

/* Keeps the compiler from dropping a mask that it knows to be idle and the verifier does not. */
static __always_inline __u64 within(__u64 index, __u64 size)
{
	asm("" : "+r"(index));
	return index & (size - 1);
}

static __always_inline __u16 *task_entry(__u32 tid)
{
	return &tasks[tid % PID_MAX_LIMIT];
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

static __always_inline struct bucket *bucket_at(__u64 distance)
{
	return &buckets[distance * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS)];
}

static __always_inline struct bucket *bucket_of(__u64 key)
{
	return bucket_at(key - buckets_address);
}

static __always_inline bool may_be_in_table(const void *object)
{
	return bucket_at(distance_from_buckets(object))->count;
}

static __always_inline struct file_state *find_file(__u64 key)
{
	struct bucket *bucket = bucket_of(key);

	if (bucket->key == key && key)
		return &bucket->state;
	return bucket->count ? bpf_map_lookup_elem(&files, &(__u64){ key }) : NULL;
}

/* Returns whether the file is new to the table. */
__noinline int add_file(__u64 key)
{
	const struct file_state fresh = {};
	struct bucket *bucket = bucket_of(key);
	__u64 first;

	if (!buckets_address || !key || find_file(key))
		return false;
	first = __sync_val_compare_and_swap(&bucket->key, 0, key);
	if (first == key)
		return false;
	if (!first) {
		bucket->state = fresh;
	} else if (bpf_map_update_elem(&files, &key, &fresh, BPF_NOEXIST)) {
		if (!bpf_map_lookup_elem(&files, &key))
			__sync_fetch_and_add(&lost, 1);
		return false;
	}
	__sync_fetch_and_add(&bucket->count, 1);
	return true;
}

static __always_inline void remove_file(__u64 key)
{
	struct bucket *bucket = bucket_of(key);

	if (bucket->count && key &&
	    (__sync_val_compare_and_swap(&bucket->key, key, 0) == key ||
	     !bpf_map_delete_elem(&files, &key)))
		__sync_fetch_and_add(&bucket->count, -1);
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
