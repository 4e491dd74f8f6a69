/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Copies of user stacks, which the loader unwinds. A hook reads the current thread's memory. Only
 * the task iterator, which may sleep, can read another's; so each function here is made twice.
 */
#ifndef WATCH_STACKS_H
#define WATCH_STACKS_H

#define BUFFERS	       128
#define BUFFER_TRIES   8
#define STACK_WORDS    (WATCH_STACK_PAGES * WATCH_PAGE / sizeof(__u64))
#define PYTHON_THREADS 1024
#define SYSCALL_POLL   7
#define SYSCALL_PPOLL  271

/* A thread takes one of the first BUFFERS for a sleep or a sample. The last is the iterator's. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, BUFFERS + 1);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, sizeof(struct watch_buffer));
} buffers SEC(".maps");

__u32 buffer_taken[BUFFERS];

/* Buffers are numbered from 1. */
static __always_inline struct watch_buffer *buffer_at(__u32 number)
{
	number--;
	return bpf_map_lookup_elem(&buffers, &number);
}

/* Returns a buffer's number, or 0. */
__noinline int take_buffer(__u32 slot)
{
	for (__u32 i = 0; i < BUFFER_TRIES; i++) {
		const __u32 index = within(slot + i, BUFFERS);

		if (!__sync_val_compare_and_swap(&buffer_taken[index], 0, 1))
			return index + 1;
	}
	return 0;
}

static __always_inline void release_buffer(__u32 number)
{
	__sync_lock_test_and_set(&buffer_taken[within(number - 1, BUFFERS)], 0);
}

/**
 * struct walk - a search for script functions
 * @task: the thread, if it is not the current one
 * @stack: takes what is found
 * @runtime: says where to look
 * @search: how far it has got
 */
struct walk {
	struct task_struct *task;
	struct watch_stack *stack;
	const struct watch_runtime *runtime;
	struct watch_search *search;
};

static __always_inline long read_user(struct task_struct *task, bool other, void *to, __u32 size,
				      __u64 from)
{
	if (other)
		return bpf_copy_from_user_task(to, size, (const void *)from, task, 0);
	return bpf_probe_read_user(to, size, (const void *)from);
}

/* Gives 0 for memory that cannot be read. */
static __always_inline __u64 user_word(struct task_struct *task, bool other, __u64 address)
{
	__u64 word = 0;

	read_user(task, other, &word, sizeof(word), address);
	return word;
}

/* Returns whether there is no room for more. */
static __always_inline long add_script(struct watch_stack *stack, __u64 frame, __u64 object)
{
	stack->scripts[within(stack->script_count, WATCH_SCRIPTS)] =
		(struct watch_script){ frame, object };
	return ++stack->script_count >= WATCH_SCRIPTS;
}

/*
 * Native code breaks the chain of frame pointers, so this tries every word of the stack. A frame of
 * JavaScript holds its caller's frame pointer, above a context and a function, which are both
 * tagged with 1. The loader uses only the frames that it reaches by unwinding.
 */
static __always_inline long v8_step(__u32 index, struct walk *walk, bool other)
{
	struct watch_stack *stack = walk->stack;
	__u64 first = index, frame;
	const __u64 *words;

	barrier_var(first);
	if (first >= STACK_WORDS - 2)
		return true;
	words = (const __u64 *)stack->bytes + first;
	frame = stack->base + (first + 2) * sizeof(__u64);
	if (!(words[0] & words[1] & 1) || words[2] - frame > 1 << 20 ||
	    frame - 2 * sizeof(__u64) < stack->registers[7])
		return false;
	return add_script(stack, frame,
			  user_word(walk->task, other, words[0] - 1 + walk->runtime->shared));
}

/* Each step moves on by one interpreter, one thread state or one frame. */
static __always_inline long python_step(struct walk *walk, bool other)
{
	const struct watch_runtime *runtime = walk->runtime;
	struct watch_search *search = walk->search;
	struct task_struct *task = walk->task;
	const __u64 at = search->at;

	if (!search->self) {
		search->at = user_word(task, other, at + runtime->caller);
		return !at ||
		       add_script(walk->stack, at, user_word(task, other, at + runtime->code));
	}
	if (!at) {
		if (!search->interpreter)
			return true;
		search->at = user_word(task, other, search->interpreter + runtime->threads);
		search->interpreter = user_word(task, other,
						search->interpreter + runtime->next_interpreter);
	} else if (user_word(task, other, at + runtime->thread_id) != search->self) {
		search->at = user_word(task, other, at + runtime->next_thread);
	} else {
		search->self = 0;
		search->at = user_word(task, other, at + runtime->frame);
		if (runtime->frame_within >= 0)
			search->at = user_word(task, other, search->at + runtime->frame_within);
	}
	return false;
}

static __always_inline long script_step(__u32 index, struct walk *walk, bool other)
{
	if (walk->runtime->kind == WATCH_V8)
		return v8_step(index, walk, other);
	return python_step(walk, other);
}

static long own_script_step(__u32 index, void *walk)
{
	return !!script_step(index, walk, false);
}

static long other_script_step(__u32 index, void *walk)
{
	return !!script_step(index, walk, true);
}

static __always_inline void find_scripts(struct task_struct *task, bool other,
					 struct watch_buffer *buffer,
					 const struct watch_runtime *runtime)
{
	struct watch_stack *stack = &buffer->stack;
	struct walk walk = { task, stack, runtime, &buffer->search };
	__u32 steps = stack->size / sizeof(__u64) - 2;

	if (runtime->kind == WATCH_NATIVE || !stack->size)
		return;
	if (runtime->kind == WATCH_PYTHON) {
		buffer->search.at = 0;
		buffer->search.self = task->thread.fsbase;
		buffer->search.interpreter = user_word(task, other, runtime->interpreters);
		steps = PYTHON_THREADS + WATCH_SCRIPTS;
	}
	bpf_loop(steps, other ? other_script_step : own_script_step, &walk, 0);
}

static __always_inline const struct pt_regs *user_registers(struct task_struct *task)
{
	return (const struct pt_regs *)bpf_task_pt_regs(task);
}

static __always_inline bool is_64_bit(const struct pt_regs *regs)
{
	return (__u16)BPF_CORE_READ(regs, cs) == USER64_CS;
}

/* One large read would fail whole at the top of the stack, so this goes page by page. */
static __always_inline void copy_stack(struct task_struct *task, bool other, __u32 slot,
				       struct watch_buffer *buffer)
{
	const struct pt_regs *regs = user_registers(task);
	struct watch_stack *stack = &buffer->stack;
	__u64 *to = stack->registers;

	stack->size = 0;
	stack->script_count = 0;
	if (!HAVE_REGISTERS || !is_64_bit(regs))
		return;
	/* clang-format off */
	*to++ = regs->ax, *to++ = regs->dx, *to++ = regs->cx, *to++ = regs->bx;
	*to++ = regs->si, *to++ = regs->di, *to++ = regs->bp, *to++ = regs->sp;
	*to++ = regs->r8, *to++ = regs->r9, *to++ = regs->r10, *to++ = regs->r11;
	*to++ = regs->r12, *to++ = regs->r13, *to++ = regs->r14, *to++ = regs->r15;
	*to = regs->ip;
	/* clang-format on */
	stack->site = regs->ip ^ regs->sp << 17;
	stack->base = regs->sp & -WATCH_PAGE;
	for (__u32 done = 0; done < sizeof(stack->bytes); done += WATCH_PAGE) {
		if (read_user(task, other, stack->bytes + done, WATCH_PAGE, stack->base + done))
			break;
		stack->size = done + WATCH_PAGE;
	}
	find_scripts(task, other, buffer, &thread_at(slot)->runtime);
}

/* A library that waits for one socket with a time limit does so in poll(). */
static __always_inline void describe_sleep(struct task_struct *task, bool other,
					   struct watch_buffer *buffer)
{
	const struct pt_regs *regs = user_registers(task);
	__u64 file;
	__u32 fd, kind;

	buffer->syscall = -1;
	buffer->file.kind = WATCH_NO_FILE;
	buffer->path.depth = 0;
	buffer->path.whole = false;
	if (!HAVE_REGISTERS || !is_64_bit(regs))
		return;
	buffer->syscall = (__s32)regs->orig_ax;
	fd = regs->di;
	if (buffer->syscall == SYSCALL_POLL || buffer->syscall == SYSCALL_PPOLL)
		fd = regs->si == 1 ? user_word(task, other, regs->di) : -1;
	file = file_at(address_of(task), fd);
	kind = kind_of_file(file);
	describe_file(kind, object_of(file, kind), 0, &buffer->file);
	if (kind == WATCH_OTHER_FILE)
		describe_path(file, &buffer->path);
}

__noinline int copy_own_stack(__u32 slot, __u32 number, __u32 asleep)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct watch_buffer *buffer = buffer_at(number);

	if (!buffer)
		return 0;
	copy_stack(task, false, slot, buffer);
	if (asleep)
		describe_sleep(task, false, buffer);
	return 0;
}

/* The header must have been filled in. */
static __always_inline void send_stack(__u32 slot, struct watch_stack *stack)
{
	__u64 size = stack->size;

	barrier_var(size);
	if (size > sizeof(stack->bytes) ||
	    bpf_ringbuf_output(&records, stack, offsetof(struct watch_stack, bytes) + size,
			       BPF_RB_NO_WAKEUP))
		count_lost(slot);
}

#endif
