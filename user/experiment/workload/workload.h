/* SPDX-License-Identifier: GPL-2.0 */
/* A workload, checked and with its names resolved. docs/workloads.md describes the keys. */
#ifndef EXPERIMENT_WORKLOAD_WORKLOAD_H
#define EXPERIMENT_WORKLOAD_WORKLOAD_H

#include <sched.h>

#include "experiment/item.h"
#include "text.h"

#define WORKLOAD_TIME_MAX   (30ULL * 24 * 3600 * EVSCHED_SEC)
#define WORKLOAD_REPEAT_MAX 1000
#define WORKLOAD_LOOPS_MAX  64
#define WORKLOAD_HOGS_MAX   1024
#define WORKLOAD_RATE_MIN   0.0001
#define WORKLOAD_RATE_MAX   1e7
#define WORKLOAD_COUNT_MAX  1000000000000
/* What is left of a chain travels in a callback's argument. */
#define WORKLOAD_CHAIN_MAX (sizeof(void *) > 4 ? 1000000000 : 1000000)

struct json_object;

/* Where and how a thread runs. What is not set is inherited from evsched itself. */
struct placement {
	cpu_set_t cpus;
	enum {
		CLASS_INHERITED,
		CLASS_OTHER,
		CLASS_BATCH,
		CLASS_IDLE,
		CLASS_FIFO,
		CLASS_RR
	} class;
	unsigned int rt_prio;
	struct nice {
		int value;
		bool given;
	} nice;
};

struct loop_spec {
	struct placement placement;
	const char *name;
	const char *policy; /* NULL for the default order */
	uint64_t frame_period;
	struct range paint;
	bool paints;
	bool hidden;
	bool named;
	uint64_t max_items;
	uint64_t port_items;
};

enum sender_type {
	SENDER_DEFAULT,
	SENDER_PROCESS,
	SENDER_THREAD
};

struct sender_spec {
	struct placement placement;
	const char *name;
	enum sender_type type;
	bool implicit; /* made for one section, whose name it has */
};

struct hog_spec {
	struct placement placement;
	const char *name;
	uint64_t count;
	struct range work;
	struct range sleep;
};

enum arrival {
	ARRIVAL_PERIODIC,
	ARRIVAL_POISSON,
	ARRIVAL_BURST
};

/* The sections that a key names, as indices of &workload.sections. */
struct section_list {
	const char *text;
	unsigned int *at;
	unsigned int count;
};

/**
 * struct section - a section that describes an item
 * @spec: the keys that it shares with the command line
 * @rate: arrivals a second, or 0
 * @offset: when they begin
 * @arrival: how they are spread
 * @burst: how many arrive together
 * @count: with @rate or an interval, how many in all, or 0; else how many each posting makes
 * @chain: how often an item runs, each time as a new item, before its follow-ups
 * @then: its follow-ups
 * @cancel: the sections whose newest item it cancels
 * @loop_name: as written, or NULL
 * @sender_name: likewise
 * @loop: the index of its loop
 * @sender: with @rate, the index of its sender
 * @at_start: its own loop posts it when the run starts
 * @text: where it came from
 */
struct section {
	struct item_spec spec;
	double rate;
	uint64_t offset;
	enum arrival arrival;
	uint64_t burst;
	uint64_t count;
	uint64_t chain;
	struct section_list then;
	struct section_list cancel;
	const char *loop_name;
	const char *sender_name;
	unsigned int loop;
	unsigned int sender;
	bool at_start;
	const struct text_section *text;
};

/**
 * struct workload - borrows its strings from the &struct workload_text that it was built from
 * @defaults: the loop keys of [global]; first, because those keys are offsets from it
 * @duration: how long to measure, or 0 for as long as there is work
 * @warmup: how long to run before that
 * @seed: that of the first run; each repeat takes the next
 * @repeat: the number of runs
 * @engine: the engine
 * @virtual_clock: the clock
 * @endless: a section that never ends while there is no duration, or NULL
 */
struct workload {
	struct loop_spec defaults;
	uint64_t duration;
	uint64_t warmup;
	uint64_t seed;
	uint64_t repeat;
	enum evsched_engine engine;
	bool virtual_clock;
	const struct section *endless;

	struct section *sections;
	struct loop_spec *loops;
	struct sender_spec *senders;
	struct hog_spec *hogs;
	unsigned int nr_sections;
	unsigned int nr_loops;
	unsigned int nr_senders;
	unsigned int nr_hogs;
};

/* Returns 0, or -EINVAL with the cause and the place. Call workload_free() either way. */
int workload_build(struct workload *workload, const struct workload_text *text,
		   struct workload_error *error);
void workload_free(struct workload *workload);

/* The last step of workload_build(): decides what starts the run, and checks that it can end. */
int workload_plan(struct workload *workload, struct workload_error *error);

/* {"SECTION": {"KEY": "VALUE", ...}, ...}, with defaults filled in and values in one spelling. */
struct json_object *workload_expand(const struct workload *workload);
/* Prints that as a workload file. */
void workload_print(FILE *file, struct json_object *expanded);

static inline const char *section_label(const struct section *section)
{
	return section->spec.item.label;
}

/* How many items one posting of a section makes. */
static inline uint64_t section_copies(const struct section *section)
{
	return section->rate || section->spec.every ? 1 : section->count;
}

#endif
