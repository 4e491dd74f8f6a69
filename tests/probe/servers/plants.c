// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "plants.h"

/* Each of these keeps its own name and its own frame. */
#define PLANT static __attribute__((noinline)) void
#define MSEC  1000000L

int paused_fd = -1;
int paused_ms;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t locked;

int listen_on(const char *port)
{
	struct sockaddr_in inet = { AF_INET, htons(atoi(port)), { htonl(INADDR_LOOPBACK) }, {} };
	struct sockaddr_un local = { .sun_family = AF_UNIX };
	const int fd = socket(*port == '/' ? AF_UNIX : AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);

	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 1 << 16, 1 << 16 });
	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int));
	snprintf(local.sun_path, sizeof(local.sun_path), "%s", port);
	if ((*port == '/' ? bind(fd, (void *)&local, sizeof(local)) :
			    bind(fd, (void *)&inet, sizeof(inet))) ||
	    listen(fd, 4096))
		err(1, "listen on %s", port);
	return fd;
}

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 * MSEC + time.tv_nsec;
}

static inline __attribute__((always_inline)) void spin(int ms)
{
	for (const long end = now() + ms * MSEC; now() < end;)
		for (volatile int i = 0; i < 20000; i++)
			;
}

PLANT planted_spin(int ms)
{
	spin(ms);
}

PLANT planted_second_spin(int ms)
{
	spin(ms);
}

/* Three quarters in one function, and a quarter in another. */
PLANT planted_both(int ms)
{
	planted_spin(ms / 4 * 3);
	planted_second_spin(ms / 4);
}

/* The symbols of a C++ method and of a Rust function. */
PLANT planted_cxx(int ms) __asm__("_ZN4shop6Basket5priceEi");
PLANT planted_rust(int ms) __asm__("_ZN4shop6basket5price17h0123456789abcdefE");
PLANT planted_hostile(int ms) __asm__("\"=1+1\033[31m<b id=own>\"");

PLANT planted_cxx(int ms)
{
	spin(ms);
}

PLANT planted_rust(int ms)
{
	spin(ms);
}

PLANT planted_hostile(int ms)
{
	spin(ms);
}

PLANT planted_sleep(int ms)
{
	usleep(ms * 1000);
}

PLANT planted_naps(int ms)
{
	for (const long end = now() + ms * MSEC; now() < end;)
		usleep(700);
}

/* A wait of the callback's own, deeper in the stack than the loop's. */
PLANT planted_inner_loop(int ms)
{
	const int epoll = epoll_create1(0);

	epoll_wait(epoll, &(struct epoll_event){}, 1, ms);
	close(epoll);
}

/* A call to a database that does not answer in time. */
PLANT planted_query(int ms)
{
	struct sockaddr_in address = { AF_INET, htons(5432), { htonl(INADDR_LOOPBACK) }, {} };
	const int database = listen_on("5432"), fd = socket(AF_INET, SOCK_STREAM, 0);

	if (!connect(fd, (void *)&address, sizeof(address)))
		poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, ms);
	close(fd);
	close(database);
}

static void *hold_lock(void *ms)
{
	prctl(PR_SET_NAME, "lock-holder");
	pthread_mutex_lock(&lock);
	sem_post(&locked);
	usleep((long)ms * 1000);
	pthread_mutex_unlock(&lock);
	return NULL;
}

PLANT planted_lock(int ms)
{
	pthread_t thread;

	pthread_create(&thread, NULL, hold_lock, (void *)(long)ms);
	sem_wait(&locked);
	pthread_mutex_lock(&lock);
	pthread_mutex_unlock(&lock);
	pthread_join(thread, NULL);
}

/* Each write to a new page is a minor fault. */
PLANT planted_touch(int ms)
{
	const size_t size = 1UL << 30;
	volatile char *page = mmap(NULL, size, PROT_WRITE,
				   MAP_PRIVATE | MAP_NORESERVE | MAP_ANONYMOUS, -1, 0);

	madvise((void *)page, size, MADV_NOHUGEPAGE);
	for (const long end = now() + ms * MSEC; now() < end;)
		for (int i = 0; i < 256; i++, page += 4096)
			*page = 1;
}

static int pager, pager_ms;

static void *supply_page(void *page)
{
	usleep(pager_ms * 1000);
	ioctl(pager, UFFDIO_ZEROPAGE, &(struct uffdio_zeropage){ .range = { (long)page, 4096 } });
	return NULL;
}

/* A page that is slow to arrive. */
PLANT planted_fetch(int ms)
{
	char *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct uffdio_register area = { .range = { (long)page, 4096 },
					.mode = UFFDIO_REGISTER_MODE_MISSING };
	struct uffdio_api api = { .api = UFFD_API };
	pthread_t thread;

	pager = (int)syscall(SYS_userfaultfd, 0);
	pager_ms = ms;
	if (ioctl(pager, UFFDIO_API, &api) || ioctl(pager, UFFDIO_REGISTER, &area))
		err(1, "userfaultfd");
	pthread_create(&thread, NULL, supply_page, page);
	(void)*(volatile char *)page;
	pthread_join(thread, NULL);
}

PLANT planted_stop(int ms)
{
	timer_t timer;

	timer_create(CLOCK_MONOTONIC,
		     &(struct sigevent){ .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGCONT },
		     &timer);
	timer_settime(timer, 0, &(struct itimerspec){ .it_value.tv_nsec = ms * MSEC }, NULL);
	raise(SIGSTOP);
}

/* Spends a budget of 2 ms, which is renewed after the period. The words are a struct sched_attr. */
PLANT planted_deadline(int ms)
{
	const long attr[6] = {
		48 | (long)SCHED_DEADLINE << 32, 0, 0, 2 * MSEC, ms * MSEC, ms * MSEC
	};

	if (syscall(SYS_sched_setattr, 0, attr, 0))
		err(1, "sched_setattr");
	spin(50);
	sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){});
}

static void interrupt(const char *parameter, int ms)
{
	const int fd = open(parameter, O_WRONLY);

	dprintf(fd, "%d", ms);
	close(fd);
}

PLANT planted_hard(int ms)
{
	interrupt("/sys/module/interrupts/parameters/hard", ms);
}

PLANT planted_soft(int ms)
{
	interrupt("/sys/module/interrupts/parameters/soft", ms);
}

/* Runs generated code, which a perf map names twice: the later line counts. */
PLANT planted_generated(int ms)
{
	/* push %rbp; mov %rsp, %rbp; 1: dec %edi; jnz 1b; pop %rbp; ret */
	static const unsigned char code[] = { 0x55, 0x48, 0x89, 0xe5, 0xff,
					      0xcf, 0x75, 0xfc, 0x5d, 0xc3 };
	void *page = mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[32];
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "a");
	if (map) {
		fprintf(map, "%lx 10 old code\r\n%lx 10 jit:hot loop\n", (long)page, (long)page);
		fclose(map);
	}
	memcpy(page, code, sizeof(code));
	for (const long end = now() + ms * MSEC; now() < end;)
		((void (*)(int))page)(100000);
}

PLANT planted_exit(int ms)
{
	planted_spin(ms);
	_exit(0);
}

void plant(const char *line)
{
	static const struct {
		const char *word;
		void (*fn)(int ms);
	} plants[] = {
		{ "spin ", planted_spin },
		{ "both ", planted_both },
		{ "cxx ", planted_cxx },
		{ "rust ", planted_rust },
		{ "hostile ", planted_hostile },
		{ "sleep ", planted_sleep },
		{ "naps ", planted_naps },
		{ "inner ", planted_inner_loop },
		{ "query ", planted_query },
		{ "lock ", planted_lock },
		{ "touch ", planted_touch },
		{ "fetch ", planted_fetch },
		{ "stop ", planted_stop },
		{ "deadline ", planted_deadline },
		{ "hard ", planted_hard },
		{ "soft ", planted_soft },
		{ "generated ", planted_generated },
		{ "exit ", planted_exit },
	};

	for (size_t i = 0; i < sizeof(plants) / sizeof(plants[0]); i++)
		if (!strncmp(line, plants[i].word, strlen(plants[i].word)))
			plants[i].fn(atoi(line + strlen(plants[i].word)));
}

bool serve_line(int fd)
{
	char line[256] = "";
	const ssize_t size = read(fd, line, sizeof(line) - 1);

	if (size < 0 && errno == EAGAIN)
		return true;
	if (size <= 0) {
		close(fd);
		return false;
	}
	if (sscanf(line, "pause %d", &paused_ms) == 1)
		paused_fd = fd;
	plant(line);
	return send(fd, "ok\n", 3, MSG_NOSIGNAL) > 0 || true;
}
