/* SPDX-License-Identifier: GPL-2.0 */
/* Processes, users and cgroups. These helpers abort when they fail. */
#ifndef SUPPORT_SYSTEM_H
#define SUPPORT_SYSTEM_H

#include "wait.h"

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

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

/* A seeded generator; returns a number below @bound. */
uint64_t random_bits(uint64_t *state);
uint32_t random_below(uint64_t *state, uint32_t bound);

/* Zeroed memory that later children share. */
void *shared_memory(size_t size);

pid_t spawn(void);
void kill_and_join(pid_t pid);
void stop_process(pid_t pid);

/* A test and its children take turns by counting through numbered stages. */
void reach(int stage);
bool reached(int stage);
void await(int stage);

void become(uid_t uid);

/* Returns 0 or a negative errno. */
int write_file(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The rest of the first line that starts with @key, in a buffer that the next call reuses. */
const char *read_text(const char *key, const char *path_format, ...)
	__attribute__((format(printf, 2, 3)));
#define read_number(key, ...) strtoll(read_text(key, __VA_ARGS__), NULL, 10)

#define CGROUP(name) "/sys/fs/cgroup/" name
/* Moves a process, or the caller for 0, into a cgroup that accounts memory. */
void cgroup_enter(const char *cgroup, pid_t pid);

void send_fd(int socket, int fd);
int receive_fd(int socket);

/* A page on which any access waits until the returned descriptor is closed. */
int slow_page(void **page);

#endif
