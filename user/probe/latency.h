/* SPDX-License-Identifier: GPL-2.0 */
/* Loads the latency probe and collects its samples. bpf/latency.h describes the slots. */
#ifndef PROBE_LATENCY_H
#define PROBE_LATENCY_H

#include "trace/tally.h"

/* Collect at least this often. */
#define PROBE_PERIOD 1000000000ULL

/* Start all zero. */
struct probe {
	struct latency_bpf *skeleton;
	struct latency_slot *slots;
	size_t bytes;
	bool records;
	int recording; /* the descriptor that has the loops recorded */
	uint64_t lost; /* up to the last collection */
};

/* Both return an exit status, having said why. @groups is the room for groups in one period. */
int probe_attach(struct probe *probe, enum latency_by by, uint64_t loop, uint32_t groups);
/* Moves every sample that was taken before the call into @tally. */
int probe_collect(struct probe *probe, struct tally *tally);

/* Takes no more samples. Those taken can still be collected. */
void probe_detach(struct probe *probe);
void probe_free(struct probe *probe);

#endif
