/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What becomes of a thread's time on the CPU. Samples find its functions, its page faults and the
 * softirqs that interrupt it, at no cost for each of those. Hard interrupts would hide from
 * samples, and so are timed.
 */
#ifndef WATCH_SAMPLES_H
#define WATCH_SAMPLES_H

#define KERNEL_FRAMES 48
/* A long turn is sampled about this many times for each doubling of its length. */
#define SAMPLES_PER_AGE 128
#define TICKS_MAX	25
/* Interrupts of one name are reported together, once they amount to this. */
#define IRQ_BATCH 200000
/* With this many faults between two samples, an instruction that faults does little else. */
#define FAULT_STORM 200

struct softirq_search {
	struct watch_buffer *buffer;
	__u32 frames;
};

/* Goes inward from the outermost frame, and stops after the one that dispatches softirqs. */
static long softirq_step(__u32 index, void *arg)
{
	static const char format[] = "%ps";
	struct softirq_search *search = arg;
	struct watch_stack *stack = &search->buffer->stack;
	const __u64 *name = (const __u64 *)stack->softirq;
	__u64 *frames = (__u64 *)stack->scripts;

	bpf_snprintf(stack->softirq, sizeof(stack->softirq), format,
		     &frames[within(search->frames - 1 - index, WATCH_SCRIPTS)], sizeof(__u64));
	if (search->buffer->search.in_softirq)
		return true;
	search->buffer->search.in_softirq = name[0] == WORD("__do_sof") ||
					    (name[0] == WORD("handle_s") &&
					     name[1] == WORD("oftirqs\0"));
	stack->softirq[0] = '\0';
	return false;
}

/* Borrows the room of the scripts, so it must come before the stack is copied. */
static __always_inline void name_softirq(void *ctx, struct watch_buffer *buffer)
{
	const long size = bpf_get_stack(ctx, buffer->stack.scripts, KERNEL_FRAMES * sizeof(__u64),
					0);
	struct softirq_search search = { buffer, size / sizeof(__u64) };

	buffer->search.in_softirq = false;
	if (size > 0)
		bpf_loop(search.frames, softirq_step, &search, 0);
}

/* Only a hypervisor's guest has any. The tick adds to the count as soon as the CPU runs again. */
static __always_inline __u64 newly_stolen(struct cpu *cpu)
{
	const __u64 before = cpu->stolen;

	if (!&kernel_cpustat)
		return 0;
	cpu->stolen = AS(kernel_cpustat, bpf_this_cpu_ptr(&kernel_cpustat))->cpustat[CPUTIME_STEAL];
	cpu->stolen |= 1;
	return before ? cpu->stolen - before : 0;
}

static __always_inline enum watch_reason what_ran(struct bpf_perf_event_data *ctx,
						  struct task_struct *task,
						  struct watch_thread *thread)
{
	const __u64 faults = thread->faults;

	thread->faults = task->min_flt + task->maj_flt;
	if (preempt_count() & IN_SOFTIRQ)
		return WATCH_SOFTIRQ;
	/* The kernel runs, for no system call, and the thread has had faults lately. */
	if (HAVE_REGISTERS && (long)ctx->regs.ip < 0 && (long)user_registers(task)->orig_ax < 0 &&
	    faults != thread->faults) {
		thread->fault_ip = user_registers(task)->ip;
		return WATCH_MINOR_FAULT;
	}
	/* A fault ends with interrupts off, so a sample of that arrives on its instruction. */
	if (ctx->regs.ip == thread->fault_ip && thread->faults - faults >= FAULT_STORM)
		return WATCH_MINOR_FAULT;
	return WATCH_ON_CPU;
}

static __always_inline bool sample_is_due(struct watch_thread *thread, __u64 now)
{
	const __u64 age = attached() ? now - loop_at(thread->loop)->woken : 0;

	return ++thread->ticks >= TICKS_MAX ||
	       thread->ticks >= age / SAMPLES_PER_AGE / WATCH_PERIOD;
}

SEC("perf_event")
int on_sample(struct bpf_perf_event_data *ctx)
{
	struct task_struct *task = bpf_get_current_task_btf();
	const __u32 slot = *task_entry(task->pid) - FIRST_SLOT;
	struct cpu *cpu = cpu_at(task->thread_info.cpu);
	struct watch_thread *thread = thread_at(slot);
	__u64 stolen = newly_stolen(cpu), now;
	enum watch_reason reason;
	struct watch_buffer *buffer;
	__u32 number;

	/* This interrupt is of our own making, and no cause to report. */
	cpu->irq_since = 0;
	if ((int)slot < 0)
		return 0;
	now = bpf_ktime_get_ns();
	reason = what_ran(ctx, task, thread);
	if (thread->reason != WATCH_ON_CPU || !has_held_loop(slot, now, WATCH_BRIEF)) {
		thread->ticks = 0;
		return 0;
	}
	if (stolen)
		report_taken_time(slot, WATCH_STOLEN, NULL,
				  stolen < now - thread->since ? stolen : now - thread->since, now);
	number = sample_is_due(thread, now) ? take_buffer(slot) : 0;
	buffer = buffer_at(number);
	if (!buffer)
		return 0;
	buffer->stack.softirq[0] = '\0';
	if (reason == WATCH_SOFTIRQ)
		name_softirq(ctx, buffer);
	copy_own_stack(slot, number, false);
	fill_header(&buffer->stack.header, WATCH_SAMPLE, slot, (__u64)thread->ticks * WATCH_PERIOD,
		    now);
	buffer->stack.header.reason = reason;
	thread->ticks = 0;
	send_stack(slot, &buffer->stack);
	release_buffer(number);
	return 0;
}

/* Returns the CPU if the interrupt is to be timed. The caller then names it. */
static __always_inline struct cpu *begin_irq(void)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct cpu *cpu = cpu_at(task->thread_info.cpu);

	if (*task_entry(task->pid) < FIRST_SLOT)
		return NULL;
	cpu->irq_since = bpf_ktime_get_ns();
	return cpu;
}

static __always_inline int begin_vector(__u64 first, __u64 second)
{
	struct cpu *cpu = begin_irq();

	if (cpu) {
		cpu->irq[0] = first;
		cpu->irq[1] = second;
	}
	return 0;
}

SEC("raw_tp/irq_handler_entry")
int on_device_irq(const struct bpf_raw_tracepoint_args *ctx)
{
	const struct irqaction *action = AS(irqaction, ctx->args[1]);
	struct cpu *cpu = begin_irq();

	if (cpu) {
		__builtin_memset(cpu->irq, 0, sizeof(cpu->irq));
		bpf_probe_read_kernel_str(cpu->irq, sizeof(cpu->irq), BPF_CORE_READ(action, name));
	}
	return 0;
}

/* The loader attaches the next four, each to the tracepoints of its kind that the kernel has. */
SEC("raw_tp")
int on_timer_irq(const void *ctx __attribute__((unused)))
{
	return begin_vector(WORD("local ti"), WORD("mer\0\0\0\0\0"));
}

SEC("raw_tp")
int on_call_irq(const void *ctx __attribute__((unused)))
{
	return begin_vector(WORD("function"), WORD(" call\0\0\0"));
}

SEC("raw_tp")
int on_work_irq(const void *ctx __attribute__((unused)))
{
	return begin_vector(WORD("irq work"), 0);
}

SEC("raw_tp")
int on_irq_exit(const void *ctx __attribute__((unused)))
{
	struct task_struct *task = bpf_get_current_task_btf();
	const __u32 slot = *task_entry(task->pid) - FIRST_SLOT;
	struct cpu *cpu = cpu_at(task->thread_info.cpu);
	struct watch_thread *thread = thread_at(slot);
	const __u64 since = cpu->irq_since;
	__u64 now;

	cpu->irq_since = 0;
	if (!since || (int)slot < 0)
		return 0;
	now = bpf_ktime_get_ns();
	if (thread->reason != WATCH_ON_CPU || !has_held_loop(slot, now, WATCH_BRIEF)) {
		thread->irq_ns = 0;
		return 0;
	}
	if (thread->irq[0] != cpu->irq[0] || thread->irq[1] != cpu->irq[1]) {
		if (thread->irq_ns)
			report_taken_time(slot, WATCH_IRQ, thread->irq, thread->irq_ns, since);
		thread->irq_ns = 0;
		thread->irq[0] = cpu->irq[0];
		thread->irq[1] = cpu->irq[1];
	}
	thread->irq_ns += now - since;
	if (thread->irq_ns >= IRQ_BATCH) {
		report_taken_time(slot, WATCH_IRQ, thread->irq, thread->irq_ns, now);
		thread->irq_ns = 0;
	}
	return 0;
}

#endif
