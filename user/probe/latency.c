// SPDX-License-Identifier: GPL-2.0
#include "latency.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bpf.h"
#include "latency.skel.h"
#include "trace/events.h"
#include "util/loop.h"
#include "util/message.h"

static int load(struct probe *probe, enum latency_by by, uint64_t loop, uint32_t groups)
{
	const int cpus = libbpf_num_possible_cpus();
	struct latency_bpf *skeleton;
	uint32_t slots;
	void *mapping;
	int err;

	if (cpus < 0)
		return cpus;
	skeleton = latency_bpf__open();
	if (!skeleton)
		return -errno;
	probe->skeleton = skeleton;

	if (by == LATENCY_BY_QUEUE)
		groups = 0;
	skeleton->rodata->only_loop = loop;
	skeleton->rodata->by = by;
	skeleton->rodata->queue_slots = cpus * EVSCHED_KINDS;
	skeleton->rodata->group_slots = groups;
	slots = 2 * (cpus * EVSCHED_KINDS + groups);
	bpf_map__set_max_entries(skeleton->maps.slots, slots);
	bpf_map__set_max_entries(skeleton->maps.groups, 2 * groups + 1);
	err = latency_bpf__load(skeleton);
	if (err)
		return err;

	probe->bytes = slots * sizeof(*probe->slots);
	mapping = mmap(NULL, probe->bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
		       bpf_map__fd(skeleton->maps.slots), 0);
	if (mapping == MAP_FAILED)
		return -errno;
	probe->slots = mapping;
	return latency_bpf__attach(skeleton);
}

/* Only the loops that the probe asks for pay for it. */
static int record_loops(struct probe *probe, uint64_t loop)
{
	const int device = open(EVSCHED_DEVICE, O_RDWR | O_CLOEXEC);
	int err;

	probe->recording = device < 0 ? -1 : ioctl(device, EVSCHED_IOC_PROBE, &loop);
	err = errno;
	if (device >= 0)
		close(device);
	probe->records = probe->recording >= 0;
	if (probe->records)
		return STATUS_OK;
	return loop_fail(loop ? loop_title("", loop).text : NULL,
			 device >= 0 && err == ENOENT ? -ESRCH : -err);
}

int probe_attach(struct probe *probe, enum latency_by by, uint64_t loop, uint32_t groups)
{
	int err;

	bpf_quiet();
	err = load(probe, by, loop, groups);
	return err ? bpf_failed("the latency probe", err) : record_loops(probe, loop);
}

/* Returns how many samples it moved. */
static uint64_t move_hist(struct latency_hist *from, struct hist *queue, struct hist *group)
{
	struct hist hist = {};
	uint64_t count = 0;

	for (unsigned int i = bucket_of(~from->not_min); i <= bucket_of(from->max); i++) {
		hist_add_bucket(&hist, i, from->buckets[i]);
		count += from->buckets[i];
		from->buckets[i] = 0;
	}
	hist_add_totals(&hist, count, from->sum, ~from->not_min, from->max);
	memset(from, 0, offsetof(struct latency_hist, buckets));

	hist_merge(queue, &hist);
	if (group)
		hist_merge(group, &hist);
	hist_free(&hist);
	return count;
}

static void move_slot(struct latency_slot *slot, struct tally *tally, unsigned int kind,
		      struct group *group)
{
	struct times *queue = &tally->queues[kind];
	uint64_t count;

	move_hist(&slot->wait, &queue->wait, group ? &group->times.wait : NULL);
	count = move_hist(&slot->run, &queue->run, group ? &group->times.run : NULL);
	if (!group && tally->by != LATENCY_BY_QUEUE)
		tally->ungrouped += count;
}

static void empty_half(struct probe *probe, struct tally *tally, uint32_t start)
{
	const struct latency_bpf *skeleton = probe->skeleton;
	const uint32_t queue_slots = skeleton->rodata->queue_slots;
	__u64 *taken = &skeleton->bss->groups_taken[start != 0];
	struct latency_slot *slot = &probe->slots[start];

	for (uint32_t i = 0; i < queue_slots; i++, slot++)
		move_slot(slot, tally, i % EVSCHED_KINDS, NULL);

	for (uint32_t i = 0; i < *taken && i < skeleton->rodata->group_slots; i++, slot++) {
		const unsigned int kind = (slot->key.queue_slot - start) % EVSCHED_KINDS;

		move_slot(slot, tally, kind, tally_group(tally, kind, &slot->key));
		bpf_map_delete_elem(bpf_map__fd(skeleton->maps.groups), &slot->key);
	}
	*taken = 0;
}

int probe_collect(struct probe *probe, struct tally *tally)
{
	const struct latency_bpf *skeleton = probe->skeleton;
	const uint32_t half = skeleton->rodata->queue_slots + skeleton->rodata->group_slots;
	const uint32_t start = skeleton->bss->half_start, zero = 0;
	const int token = bpf_map__fd(skeleton->maps.token);
	struct bpf_prog_info info = {};
	uint32_t size = sizeof(info);
	uint64_t lost;

	__atomic_store_n(&skeleton->bss->half_start, half - start, __ATOMIC_SEQ_CST);
	if (bpf_map_update_elem(bpf_map__fd(skeleton->maps.fence), &zero, &token, BPF_ANY) ||
	    bpf_obj_get_info_by_fd(bpf_program__fd(skeleton->progs.latency), &info, &size))
		return fail(STATUS_LACKING, "cannot read the latency probe: %s", strerror(errno));
	empty_half(probe, tally, start);

	/* The kernel skips a program that is already running on the same CPU, and counts that. */
	lost = skeleton->bss->lost + info.recursion_misses;
	tally->lost += lost - probe->lost;
	probe->lost = lost;
	return STATUS_OK;
}

void probe_detach(struct probe *probe)
{
	/* The loops hand in what their journals still hold. */
	if (probe->records)
		close(probe->recording);
	probe->records = false;
	latency_bpf__detach(probe->skeleton);
}

void probe_free(struct probe *probe)
{
	if (probe->records)
		close(probe->recording);
	if (probe->slots)
		munmap(probe->slots, probe->bytes);
	latency_bpf__destroy(probe->skeleton);
}
