/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the watch probe shares with its loader.
 *
 * The probe follows threads: it reports when and why they are off the CPU, and copies their stacks.
 * For a loop of the module, the loader names the thread. For an attached program, the probe finds
 * the loops itself, and also reports their turns and the files that they read. A turn lasts from
 * the return of one wait to the next wait.
 */
#ifndef EVSCHED_WATCH_H
#define EVSCHED_WATCH_H

#include <linux/types.h>

#define WATCH_THREADS	  4096
#define WATCH_FILES	  262144
#define WATCH_COMM_SIZE	  16
#define WATCH_PATH_DEPTH  6
#define WATCH_PATH_PART	  80
#define WATCH_UNIX_PATH	  108
#define WATCH_PAGE	  4096
#define WATCH_STACK_PAGES 9 /* at least 32 KiB above the stack pointer */
#define WATCH_SCRIPTS	  128
#define WATCH_REGISTERS	  17 /* x86-64's, as DWARF numbers them; the last is the program counter */

/* Between two samples of a CPU. It is a prime, so that samples keep step with no timer. */
#define WATCH_PERIOD 3989987
/* A turn or a sleep that is shorter than this is not worth a stack. */
#define WATCH_BRIEF 1000000

enum watch_scope {
	WATCH_MODULE_LOOP,
	WATCH_PID,
	WATCH_CGROUP
};

/* What a run of the task iterator does, besides bringing the set of watched tasks up to date. */
enum watch_request {
	WATCH_FIND, /* follow the threads that are in a wait, or the thread @wanted_tid */
	WATCH_SUSPECT, /* also those that may belong to a loop that hangs */
	WATCH_REPORT_SUSPECTS, /* report the stretches of those that have not ended */
	WATCH_REPORT /* report all the stretches and turns that have not ended */
};

enum watch_type {
	WATCH_JOINED, /* struct watch_joined: a thread is followed from @to on */
	WATCH_ENDED, /* the loop has no thread left */
	WATCH_TURN, /* a turn ended at @to. @from is the deadline of its wait, or 0. */
	WATCH_TAKEN, /* struct watch_item: a file that was due at @from is read at @to */
	WATCH_WAITING, /* struct watch_item: it is still not read at @to */
	WATCH_STRETCH, /* struct watch_stretch: from @from to @to the thread did not run */
	WATCH_SLEEP_STACK, /* struct watch_stack: that of the sleep that began at @from */
	WATCH_SAMPLE, /* struct watch_stack: it stands for @from nanoseconds on the CPU */
};

enum watch_reason {
	WATCH_ON_CPU,
	WATCH_RUNNABLE,
	WATCH_ASLEEP,
	WATCH_STOPPED,
	WATCH_CGROUP_THROTTLED,
	WATCH_DEADLINE_THROTTLED,
	WATCH_RT_THROTTLED,
	WATCH_MINOR_FAULT,
	WATCH_MAJOR_FAULT,
	WATCH_IRQ,
	WATCH_SOFTIRQ,
	WATCH_STOLEN,
	WATCH_REASONS
};

#define WATCH_F_PROVEN	   0x01 /* the thread is known to run an event loop */
#define WATCH_F_UNFINISHED 0x02 /* the turn goes on */
#define WATCH_F_OLD_TURN   0x04 /* the turn began before the probe came */
#define WATCH_F_OLD_ITEM   0x08 /* so did the file's wait */
#define WATCH_F_SUSPECT	   0x10 /* the thread has not been seen to wait yet */
#define WATCH_F_DROPPED	   0x20 /* the file's loop ends without reading it */
#define WATCH_F_UNSERVED   0x40 /* no known thread waits for the file, so the record has none */

/* Plus a pid, the id of the loop that stands for that process's unserved files. */
#define WATCH_UNSERVED_LOOP 1000000000000ULL

/**
 * struct watch_header - how each record begins. Times are on the initial CLOCK_MONOTONIC, and ids
 * are those of the loader's pid namespace.
 * @type: &enum watch_type
 * @reason: &enum watch_reason
 * @flags: WATCH_F_*
 * @slot: the thread's place in the probe's table
 * @lost: the loop's records that were lost so far
 * @loop: the loop's id
 * @from: see &enum watch_type
 * @to: see &enum watch_type
 * @woken: when the loop was woken for its open turn
 * @turn: when that turn began to run, or 0 if none is open
 * @pid: the thread's process
 * @tid: the thread
 */
struct watch_header {
	__u8 type;
	__u8 reason;
	__u8 flags;
	__u8 pad;
	__u32 slot;
	__u64 lost;
	__u64 loop;
	__u64 from;
	__u64 to;
	__u64 woken;
	__u64 turn;
	__u32 pid;
	__u32 tid;
};

/* What a process's files say about whether it has a loop. */
#define WATCH_HAS_LOOP	     0x01
#define WATCH_HAS_IDLE_EPOLL 0x02 /* it watches files, and no thread has been seen to wait on it */
#define WATCH_HAS_READY_FILE 0x04 /* a socket that does not block has work */
#define WATCH_HAS_LOOP_FILES 0x08 /* a listener, an eventfd or a timerfd */

struct watch_joined {
	struct watch_header header;
	char comm[WATCH_COMM_SIZE];
	__u32 uid;
	__u32 signs; /* WATCH_HAS_* */
};

enum watch_file_kind {
	WATCH_NO_FILE,
	WATCH_SOCKET,
	WATCH_PIPE,
	WATCH_EVENTFD,
	WATCH_TIMERFD,
	WATCH_EPOLL,
	WATCH_IO_URING,
	WATCH_OTHER_FILE
};

/**
 * struct watch_file - what a file is
 * @kind: &enum watch_file_kind; the other members are for sockets
 * @listens: it is a listener, and any peer is that of the connection just accepted
 * @serves: its own port or path names a service; otherwise its peer's does
 * @family: AF_*
 * @protocol: IPPROTO_*
 * @port: its own port
 * @peer_port: its peer's port
 * @peer_pid: the peer of a Unix socket
 * @peer: its peer's address
 * @path: the address of a Unix socket, or else of its peer; it may begin with a NUL
 */
struct watch_file {
	__u8 kind;
	__u8 listens;
	__u8 serves;
	__u8 family;
	__u16 protocol;
	__u16 port;
	__u32 peer_port;
	__u32 peer_pid;
	__u8 peer[16];
	char path[WATCH_UNIX_PATH + 4];
};

struct watch_item {
	struct watch_header header;
	struct watch_file file;
};

/* The last parts of a path, the innermost first. */
struct watch_path {
	__u32 depth;
	__u32 whole;
	char parts[WATCH_PATH_DEPTH][WATCH_PATH_PART];
};

/**
 * struct watch_stretch - time that a thread did not run, for the reason in @header
 * @header: the header
 * @site: tells apart the places where a thread sleeps
 * @cpu: the CPU that it waited for
 * @other_pid: the process that held that CPU or that woke the thread, or 0
 * @other_tid: its thread
 * @syscall: the x86-64 system call that it slept in, or -1
 * @other: that thread's name, or the interrupt's; empty for an idle CPU and for what is not known
 * @file: the file that a sleep's first argument would stand for
 * @path: that file's, the holder's cgroup, or the cgroup that is throttled
 */
struct watch_stretch {
	struct watch_header header;
	__u64 site;
	__u32 cpu;
	__u32 other_pid;
	__u32 other_tid;
	__s32 syscall;
	char other[2 * WATCH_COMM_SIZE];
	struct watch_file file;
	struct watch_path path;
};

/*
 * A function of a script: for V8, a frame pointer and the SharedFunctionInfo of that frame's
 * function; for Python, a frame and its code object, the innermost first.
 */
struct watch_script {
	__u64 frame;
	__u64 object;
};

/**
 * struct watch_stack - a thread's user stack. The record ends after @size of @bytes.
 * @header: the header
 * @site: as in &struct watch_stretch
 * @registers: the thread's registers in user space
 * @base: the address of @bytes, which is the page of the stack pointer
 * @size: how many could be read; 0 for a 32-bit thread
 * @script_count: the entries of @scripts
 * @softirq: the kernel function that a softirq began with
 * @scripts: read in the probe, because a runtime moves or reuses them a moment later
 * @bytes: the stack
 */
struct watch_stack {
	struct watch_header header;
	__u64 site;
	__u64 registers[WATCH_REGISTERS];
	__u64 base;
	__u32 size;
	__u32 script_count;
	char softirq[2 * WATCH_COMM_SIZE];
	struct watch_script scripts[WATCH_SCRIPTS];
	__u8 bytes[WATCH_STACK_PAGES * WATCH_PAGE];
};

/**
 * struct watch_search - where a search of the probe has got to
 * @interpreter: the Python interpreter whose threads are next
 * @at: a thread state, and then a frame
 * @self: the thread's pthread_t, until its thread state has been found
 * @in_softirq: the kernel's frame that dispatches softirqs has been passed
 */
struct watch_search {
	__u64 interpreter;
	__u64 at;
	__u64 self;
	__u64 in_softirq;
};

/**
 * struct watch_buffer - a stack, and for a sleep what it was about
 * @syscall: as in &struct watch_stretch
 * @file: likewise
 * @path: likewise
 * @search: the state of a search through it. The verifier takes the first values of such state
 *	for constants if it is on the stack, and removes the code for later steps.
 * @stack: the record
 */
struct watch_buffer {
	__s64 syscall;
	struct watch_file file;
	struct watch_path path;
	struct watch_search search;
	struct watch_stack stack;
};

enum watch_runtime_kind {
	WATCH_NATIVE,
	WATCH_V8,
	WATCH_PYTHON
};

/**
 * struct watch_runtime - how to find a thread's script functions. All but two are byte offsets.
 * @interpreters: the address of the pointer to Python's newest interpreter
 * @kind: &enum watch_runtime_kind; the loader writes it last
 * @shared: V8: from a function to its SharedFunctionInfo
 * @next_interpreter: from an interpreter to the next
 * @threads: from an interpreter to its first thread state
 * @next_thread: from a thread state to the next
 * @thread_id: from a thread state to its pthread_t
 * @frame: from a thread state to its innermost frame
 * @frame_within: if not negative, @frame leads to a structure that has the frame here
 * @code: from a frame to its code object
 * @caller: from a frame to its caller
 */
struct watch_runtime {
	__u64 interpreters;
	__u32 kind;
	__u32 shared;
	__u32 next_interpreter;
	__u32 threads;
	__u32 next_thread;
	__u32 thread_id;
	__u32 frame;
	__s32 frame_within;
	__u32 code;
	__u32 caller;
};

/**
 * struct watch_thread - a followed thread. The thread itself and the scheduler's hooks write it,
 * and the scheduler keeps those apart.
 * @since: when @reason began
 * @woken: when its last wait was woken
 * @task: its task_struct
 * @sp: its stack pointer in its loop's wait
 * @call: the system call of that wait
 * @fd: the epoll of that wait, or else the first file that it polls
 * @loop: the slot of its loop
 * @pid: as in &struct watch_header
 * @tid: as in &struct watch_header
 * @cpu: the CPU that it waits for
 * @place: its place among those who wait for that CPU, from 1; or 0
 * @buffer: the buffer that holds the stack of its sleep, from 1; or 0
 * @ticks: samples that found it on the CPU since the last one that was sent
 * @reason: &enum watch_reason
 * @polling: the last wait that it began was its loop's
 * @waiting: it sleeps in that wait, or has not run since
 * @woken_early: a wake-up came while it still ran
 * @sent: when the stack of a sleep was last sent
 * @sent_site: where that was
 * @faults: its page faults up to the last sample
 * @fault_ip: the instruction of the last fault that was sampled
 * @irq_ns: the time of interrupts named @irq that has not been reported yet
 * @irq: their name
 * @runtime: written by the loader
 */
struct watch_thread {
	__u64 since;
	__u64 woken;
	__u64 task;
	__u64 sp;
	__s32 call;
	__s32 fd;
	__u32 loop;
	__u32 pid;
	__u32 tid;
	__u32 cpu;
	__u32 place;
	__u32 buffer;
	__u32 ticks;
	__u8 reason;
	__u8 polling;
	__u8 waiting;
	__u8 woken_early;
	__u64 sent;
	__u64 sent_site;
	__u64 faults;
	__u64 fault_ip;
	__u64 irq_ns;
	__u64 irq[WATCH_COMM_SIZE / sizeof(__u64)];
	struct watch_runtime runtime;
};

/**
 * struct watch_loop - an epoll and the threads that wait on it, or one thread's poll or select. A
 * turn is open only while none of them sleeps in the wait. They share this without a lock: a
 * race can move the edge of a turn by the length of a hook.
 * @id: counts from 1
 * @epoll: its struct eventpoll, or 0
 * @turn: when the open turn began to run, or 0
 * @woken: when that turn fell due; it is kept after the turn
 * @slept_until: the end of its last sleep in the wait
 * @deadline: when its last wait with a timeout would have ended, or 0
 * @oldest: the earliest due time that this turn has served, or else @woken
 * @horizon: the same, of the recent turn that reached back farthest
 * @horizon_end: when that turn ended
 * @lost: as in &struct watch_header
 * @horizon_turns: the turns since
 * @owner: the slot of the thread whose turn it is: the last to leave the wait
 * @sleepers: the threads that are @waiting
 * @threads: all its threads
 * @waits: how often it has waited, up to 2
 * @closed: its epoll has been closed
 * @reported: a record has told of the open turn, so its end must be told too
 * @at_least: the open turn began before the probe came
 */
struct watch_loop {
	__u64 id;
	__u64 epoll;
	__u64 turn;
	__u64 woken;
	__u64 slept_until;
	__u64 deadline;
	__u64 oldest;
	__u64 horizon;
	__u64 horizon_end;
	__u64 lost;
	__u32 horizon_turns;
	__u32 owner;
	__s32 sleepers;
	__s32 threads;
	__u8 waits;
	__u8 closed;
	__u8 reported;
	__u8 at_least;
};

/* A loop lives in the slot of the thread that began it, and the slot lasts until both are gone. */
struct watch_slot {
	__s64 users;
	struct watch_thread thread;
	struct watch_loop loop;
};

#endif
