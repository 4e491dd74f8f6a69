// SPDX-License-Identifier: GPL-2.0
#include "board.h"

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/stop.h"

static_assert(WORKLOAD_SECTIONS_MAX < 1 << PAYLOAD_SECTION_BITS, "a payload names any section");
static_assert(2 * WORKLOAD_TIME_MAX < BOARD_HORIZON, "a payload holds any time of a run");

enum {
	BOARD_SETUP,
	BOARD_RUNNING,
	BOARD_OVER
};

struct board *board_new(const struct workload *workload)
{
	size_t size = sizeof(struct board) + workload->nr_sections * sizeof(struct board_section);
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct board *board = must(memory == MAP_FAILED ? NULL : memory);

	board->size = size;
	return board;
}

void board_free(struct board *board)
{
	munmap(board, board->size);
}

static void enter_phase(struct board *board, uint32_t phase)
{
	board->phase = phase;
	syscall(SYS_futex, &board->phase, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

/* Unlike poll(), a futex takes an absolute time and adds no slack in proportion to it. */
static void wait_in_phase(struct board *board, uint32_t phase, const struct timespec *until)
{
	syscall(SYS_futex, &board->phase, FUTEX_WAIT_BITSET, phase, until, NULL,
		FUTEX_BITSET_MATCH_ANY);
}

void board_start(struct board *board, const struct workload *workload, uint64_t origin)
{
	board->origin = origin;
	board->warm = origin + workload->warmup;
	board->end = workload->duration ? board->warm + workload->duration : origin + BOARD_HORIZON;
	enter_phase(board, BOARD_RUNNING);
}

void board_finish(struct board *board)
{
	enter_phase(board, BOARD_OVER);
}

bool board_sleep_until(struct board *board, uint64_t when)
{
	const struct timespec until = { when / EVSCHED_SEC, when % EVSCHED_SEC };

	while (board->phase == BOARD_RUNNING && monotonic_now() < when)
		wait_in_phase(board, BOARD_RUNNING, &until);
	return board->phase == BOARD_RUNNING;
}

bool board_await_start(struct board *board)
{
	while (board->phase == BOARD_SETUP)
		wait_in_phase(board, BOARD_SETUP, NULL);
	return board_sleep_until(board, board->origin);
}

bool board_running(const struct board *board)
{
	return board->phase == BOARD_RUNNING && monotonic_now() < board->end;
}

/* The finaliser of SplitMix64: seeds that differ in one bit give unrelated streams. */
static uint64_t mix(uint64_t value)
{
	value += 0x9e3779b97f4a7c15;
	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
	value = (value ^ value >> 27) * 0x94d049bb133111eb;
	return value ^ value >> 31;
}

struct random random_new(uint64_t seed, const char *name, enum stream stream)
{
	uint64_t hash = mix(mix(seed) ^ stream);

	for (; *name; name++)
		hash = mix(hash ^ tolower((unsigned char)*name));
	return (struct random){ { hash, hash >> 16, hash >> 32 } };
}

struct random random_for_section(uint64_t seed, const struct workload *workload,
				 const struct section *section, enum stream stream)
{
	/* Letter case does not change a stream, yet [a] and [A] must not share one. */
	for (const struct section *other = workload->sections; other < section; other++)
		if (!strcasecmp(section_label(other), section_label(section)))
			seed = mix(seed);
	return random_new(seed, section_label(section), stream);
}

double random_fraction(struct random *random)
{
	return erand48(random->state);
}

const struct section *payload_section(const struct workload *workload, unsigned int loop,
				      uint64_t payload, const char *label)
{
	unsigned int index = payload_index(payload);
	const struct section *section;

	if (index >= workload->nr_sections)
		return NULL;
	section = &workload->sections[index];
	if (section->loop != loop)
		return NULL;
	if (workload->loops[loop].named && strcmp(label, section_label(section)) != 0)
		return NULL;
	return section;
}
