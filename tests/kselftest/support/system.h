/* SPDX-License-Identifier: GPL-2.0 */
/* Processes, users, cgroups and waiting. These helpers abort when they fail. */
#ifndef SUPPORT_SYSTEM_H
#define SUPPORT_SYSTEM_H

#include <errno.h>
#include <evsched.h>
#include <sys/types.h>

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

#define MS EVSCHED_MSEC

/* How long a condition may take on a loaded machine before the test fails. */
#define PATIENCE (60 * EVSCHED_SEC)

/* Two users who may open the device, and one who may not. */
enum {
	ALICE = 1000,
	BOB = 1001,
	OUTSIDER = 1002
};

void fail_at(const char *file, int line, const char *what) __attribute__((noreturn));

#define must(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, #condition))

/* Turns the result of a system call into the kernel's convention. */
static inline long sys(long result)
{
	return result < 0 ? -errno : result;
}

uint64_t now_ns(void);
void sleep_ns(uint64_t ns);

/* True as soon as the condition is, false when patience runs out. */
#define eventually(condition)                                        \
	({                                                           \
		const uint64_t give_up = now_ns() + PATIENCE;        \
		bool holds;                                          \
		while (!(holds = (condition)) && now_ns() < give_up) \
			sleep_ns(MS);                                \
		holds;                                               \
	})

/* A seeded generator; returns a number below @bound. */
uint64_t random_bits(uint64_t *state);
uint32_t random_below(uint64_t *state, uint32_t bound);

/* Zeroed memory that later children share. */
void *shared_memory(size_t size);

pid_t spawn(void);
/* Returns the exit status, or 128 and the signal. */
int join(pid_t pid);
void kill_and_join(pid_t pid);
void stop_process(pid_t pid);
bool asleep(pid_t tid);

/* A test and its children take turns by counting through numbered stages. */
void reach(int stage);
bool reached(int stage);
void await(int stage);

void become(uid_t uid);
void allow_files(unsigned int count);

/* Returns 0 or a negative errno. */
int write_file(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The rest of the first line that starts with @key, in a buffer that the next call reuses. */
const char *read_text(const char *key, const char *path_format, ...)
	__attribute__((format(printf, 2, 3)));
#define read_number(key, ...) strtoll(read_text(key, __VA_ARGS__), NULL, 10)

#define CGROUP(name) "/sys/fs/cgroup/" name
/* Moves a process, or the caller for 0, into a cgroup that accounts memory. */
void cgroup_enter(const char *cgroup, pid_t pid);

/* The poll events that @fd shows within @timeout. */
int poll_events(int fd, short events, uint64_t timeout);
void send_fd(int socket, int fd);
int receive_fd(int socket);

/* A page on which any access waits until the returned descriptor is closed. */
int slow_page(void **page);

#endif
