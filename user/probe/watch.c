// SPDX-License-Identifier: GPL-2.0
#include <bpf/bpf.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "bpf.h"
#include "hooks.h"
#include "util/file.h"
#include "util/message.h"
#include "watch.h"
#include "watch.skel.h"

/**
 * struct watch - the attached probe
 * @config: as it was given
 * @skeleton: its programs and maps
 * @ring: its records
 * @links: those that the skeleton does not hold
 * @link_count: their number
 * @offset: our clock less the probe's
 * @until: see watch_drain()
 * @error: a scan has failed, and that has been said
 */
struct watch {
	struct watch_config config;
	struct watch_bpf *skeleton;
	struct ring_buffer *ring;
	struct bpf_link **links;
	size_t link_count;
	int64_t offset;
	uint64_t until;
	bool error;
};

static int64_t time_namespace_offset(void)
{
	struct phrase offset = read_fact("/proc/self/timens_offsets", "monotonic");
	char *nanoseconds;
	int64_t seconds = strtoll(offset.text, &nanoseconds, 10);

	return seconds * 1000000000 + strtoll(nanoseconds, NULL, 10);
}

static int take_record(void *arg, void *record, size_t size __attribute__((unused)))
{
	struct watch *watch = arg;
	struct watch_header header = *(const struct watch_header *)record;

	header.to += watch->offset;
	header.woken += watch->offset;
	if (header.turn)
		header.turn += watch->offset;
	if (header.from && header.type != WATCH_SAMPLE)
		header.from += watch->offset;
	watch->config.take(watch->config.arg, &header, record);
	/* An error is the only way to make libbpf return while records keep coming. */
	return header.to > watch->until ? -EAGAIN : 0;
}

static bool keep_link(struct watch *watch, struct bpf_link *link)
{
	if (!link)
		return false;
	watch->links = must_grow(watch->links, watch->link_count, sizeof(link));
	watch->links[watch->link_count++] = link;
	return true;
}

/* A CPU that is offline has no clock. */
static int attach_sampler(struct watch *watch)
{
	struct perf_event_attr clock = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(clock),
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = WATCH_PERIOD,
	};

	for (int cpu = 0; cpu < libbpf_num_possible_cpus(); cpu++) {
		const int fd = (int)syscall(SYS_perf_event_open, &clock, -1, cpu, -1,
					    PERF_FLAG_FD_CLOEXEC);

		if (fd < 0 && errno == ENODEV)
			continue;
		if (fd < 0 ||
		    !keep_link(watch,
			       bpf_program__attach_perf_event(watch->skeleton->progs.on_sample,
							      fd)))
			return -errno;
	}
	return 0;
}

/* Apart from devices, only x86 has tracepoints for its interrupts, and not each in every kernel. */
static void attach_interrupts(struct watch *watch)
{
	const struct watch_bpf *skeleton = watch->skeleton;
	const struct {
		const char *name;
		const struct bpf_program *entry;
	} kinds[] = {
		{ "irq_handler", NULL },
		{ "local_timer", skeleton->progs.on_timer_irq },
		{ "call_function", skeleton->progs.on_call_irq },
		{ "call_function_single", skeleton->progs.on_call_irq },
		{ "irq_work", skeleton->progs.on_work_irq },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (keep_link(watch,
			      bpf_program__attach_raw_tracepoint(skeleton->progs.on_irq_exit,
								 phrase("%s_exit", kinds[i].name)
									 .text)) &&
		    kinds[i].entry)
			keep_link(watch, bpf_program__attach_raw_tracepoint(kinds[i].entry,
									    phrase("%s_entry",
										   kinds[i].name)
										    .text));
}

/* Each CPU, and each object file of the target, takes a descriptor. */
static void allow_descriptors(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

static int load(struct watch *watch)
{
	const struct watch_config *config = &watch->config;
	struct watch_bpf *skeleton = watch->skeleton;
	struct timespec jiffy;
	int err;

	clock_getres(CLOCK_MONOTONIC_COARSE, &jiffy);
	skeleton->rodata->scope = config->scope;
	skeleton->rodata->target = config->target;
	skeleton->rodata->floor_ns = config->floor;
	skeleton->rodata->explain = config->explain;
	skeleton->rodata->jiffy_ns = jiffy.tv_nsec;
	allow_descriptors();
	err = watch_bpf__load(skeleton) ?: watch_bpf__attach(skeleton);
	if (err)
		return err;
	watch->ring = ring_buffer__new(bpf_map__fd(skeleton->maps.records), take_record, watch,
				       NULL);
	if (!watch->ring)
		return -errno;
	if (!config->explain)
		return 0;
	attach_interrupts(watch);
	return attach_sampler(watch);
}

static bool machine_problem(enum watch_scope scope, struct problem *problem)
{
#ifndef __x86_64__
	if (scope != WATCH_MODULE_LOOP)
		return problem_set(problem, "", "attaching to a program works on x86-64 alone");
#endif
	(void)scope;
	return bpf_problem(true, problem);
}

bool watch_problem(enum watch_scope scope, struct problem *problem)
{
	bpf_quiet();
	return machine_problem(scope, problem) || !hooks_choose(NULL, scope, true, problem);
}

struct watch *watch_open(const struct watch_config *config, struct problem *problem)
{
	struct watch *watch;
	int err;

	bpf_quiet();
	if (machine_problem(config->scope, problem))
		return NULL;
	watch = must(calloc(1, sizeof(*watch)));
	watch->config = *config;
	watch->offset = time_namespace_offset();
	watch->skeleton = must(watch_bpf__open());
	if (hooks_choose(watch->skeleton->obj, config->scope, config->explain, problem)) {
		/* Looking for hooks and symbols that may be missing has left warnings. */
		bpf_quiet();
		err = load(watch);
		if (!err)
			return watch;
		problem_set(problem, "", "the kernel refuses the probe: %s", strerror(-err));
	}
	watch_close(watch);
	return NULL;
}

void watch_close(struct watch *watch)
{
	if (!watch)
		return;
	while (watch->link_count)
		bpf_link__destroy(watch->links[--watch->link_count]);
	free(watch->links);
	ring_buffer__free(watch->ring);
	watch_bpf__destroy(watch->skeleton);
	free(watch);
}

/* The iterators write nothing, so each read goes on to the end, or for a million objects. */
static void run_iterator(struct watch *watch, const struct bpf_link *link)
{
	const int fd = bpf_iter_create(bpf_link__fd(link));
	ssize_t result = -1;
	char byte;

	while (fd >= 0 && (result = read(fd, &byte, 1)) < 0 && (errno == EAGAIN || errno == EINTR))
		;
	if (result < 0 && !watch->error)
		remark("cannot look at the target's threads and files: %s", strerror(errno));
	watch->error |= result < 0;
	if (fd >= 0)
		close(fd);
}

void watch_scan_tasks(struct watch *watch, enum watch_request request, uint32_t wanted)
{
	watch->skeleton->bss->request = request;
	watch->skeleton->bss->wanted_tid = wanted;
	watch->skeleton->bss->members = 0;
	run_iterator(watch, watch->skeleton->links.scan_tasks);
}

void watch_scan_files(struct watch *watch, enum watch_request request)
{
	watch->skeleton->bss->request = request;
	run_iterator(watch, watch->skeleton->links.scan_files);
}

void watch_drain(struct watch *watch, uint64_t until)
{
	watch->until = until;
	ring_buffer__consume(watch->ring);
}

struct watch_counts watch_counts(const struct watch *watch)
{
	const volatile struct watch_bpf__bss *bss = watch->skeleton->bss;

	return (struct watch_counts){ bss->lost, bss->members, bss->exits, bss->moves,
				      bss->uses_io_uring };
}

uint64_t watch_skipped(const struct watch *watch)
{
	struct bpf_program *program;
	uint64_t skipped = 0;

	bpf_object__for_each_program(program, watch->skeleton->obj) {
		struct bpf_prog_info info = {};
		uint32_t size = sizeof(info);

		if (bpf_program__autoload(program) &&
		    !bpf_obj_get_info_by_fd(bpf_program__fd(program), &info, &size))
			skipped += info.recursion_misses;
	}
	return skipped;
}

struct watch_slot *watch_slot(const struct watch *watch, uint32_t slot)
{
	return &watch->skeleton->bss->slots[slot];
}

int64_t watch_offset(const struct watch *watch)
{
	return watch->offset;
}

const struct watch_stack *watch_peek_stack(const struct watch *watch, uint32_t slot)
{
	static struct watch_buffer buffer;
	const uint32_t index = watch_slot(watch, slot)->thread.buffer - 1;

	if (bpf_map_lookup_elem(bpf_map__fd(watch->skeleton->maps.buffers), &index, &buffer))
		return NULL;
	return &buffer.stack;
}
