// SPDX-License-Identifier: GPL-2.0
/*
 * The independent clock of the tests of attaching. It talks to loopback only.
 *
 *	client stall PORT BLOCKER VICTIM [fresh]
 *		Sends BLOCKER, and VICTIM on another connection a moment later, and prints the
 *		nanoseconds until that is answered. With "fresh", the victim connects only then.
 *	client ask PORT REQUEST		prints the answer
 *	client send PORT REQUEST [SIZE]	sends it, then SIZE more bytes, and keeps the connection
 *	client load PORT REQUEST CONNECTIONS ROUNDS
 *		One request at a time, on each connection in turn. Prints the nanoseconds for each.
 *	client flood PORT REQUEST CONNECTIONS ROUNDS
 *		The same with a request on every connection at once. Prints the longest wait.
 *
 * A PORT that begins with a slash is a Unix socket. In a request, a semicolon ends a line.
 */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/un.h>
#include <unistd.h>

#include "util/numbers.h"
#include "util/stop.h"

#define HEAD_START_US 50000

static char answer[4096];

static int dial(const char *port)
{
	struct sockaddr_in inet = { AF_INET, htons(atoi(port)), { htonl(INADDR_LOOPBACK) }, {} };
	struct sockaddr_un local = { .sun_family = AF_UNIX };
	const int fd = socket(*port == '/' ? AF_UNIX : AF_INET, SOCK_STREAM, 0), on = 1;

	snprintf(local.sun_path, sizeof(local.sun_path), "%s", port);
	if (*port == '/' ? connect(fd, (void *)&local, sizeof(local)) :
			   connect(fd, (void *)&inet, sizeof(inet)))
		err(1, "connect");
	setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
	return fd;
}

static char *request_of(const char *text)
{
	char *request = calloc(2, strlen(text) + 1), *end = request;

	for (; *text; text++)
		end = *text == ';' ? stpcpy(end, "\r\n") : mempcpy(end, text, 1);
	return request;
}

static void say(int fd, const char *request)
{
	if (write(fd, request, strlen(request)) < 0)
		err(1, "write");
}

static void hear(int fd)
{
	const ssize_t size = read(fd, answer, sizeof(answer) - 1);

	if (size <= 0)
		errx(1, "no answer");
	answer[size] = '\0';
}

static uint64_t ask(int fd, const char *request)
{
	const uint64_t start = monotonic_now();

	say(fd, request);
	hear(fd);
	return monotonic_now() - start;
}

/* The victim's request has been made a few times before, so that answering it takes no time. */
static uint64_t stall(const char *port, const char *blocker, const char *victim, bool fresh)
{
	const int first = dial(port);
	int second = dial(port);
	uint64_t start;

	for (int i = 0; i < 20; i++)
		ask(i % 2 ? first : second, victim);
	usleep(HEAD_START_US);
	say(first, blocker);
	usleep(HEAD_START_US);
	start = monotonic_now();
	if (fresh)
		second = dial(port);
	ask(second, victim);
	start = monotonic_now() - start;
	hear(first);
	return start;
}

static uint64_t load(const char *port, const char *request, int count, int rounds, bool at_once)
{
	int *fds = calloc(count, sizeof(*fds));
	uint64_t start, longest = 0;

	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 1 << 16, 1 << 16 });
	for (int i = 0; i < count; i++) {
		fds[i] = dial(port);
		longest = max_u64(longest, ask(fds[i], request));
	}
	start = monotonic_now();
	for (int round = 0; round < rounds; round++) {
		for (int i = 0; i < count; i++)
			say(fds[i], request), at_once ? (void)0 : hear(fds[i]);
		for (int i = 0; at_once && i < count; i++)
			hear(fds[i]);
		if (at_once) {
			longest = max_u64(longest, monotonic_now() - start);
			start = monotonic_now();
		}
	}
	free(fds);
	return at_once ? longest : (monotonic_now() - start) / count / rounds;
}

int main(int argc, char **argv)
{
	static char *request, *victim;

	if (argc < 4)
		errx(2, "see the top of client.c");
	request = request_of(argv[3]);
	if (!strcmp(argv[1], "stall") && argc >= 5) {
		victim = request_of(argv[4]);
		printf("%lu\n", stall(argv[2], request, victim, argc > 5));
	} else if (!strcmp(argv[1], "ask")) {
		ask(dial(argv[2]), request);
		fputs(answer, stdout);
	} else if (!strcmp(argv[1], "send")) {
		const int fd = dial(argv[2]);

		say(fd, request);
		usleep(HEAD_START_US);
		if (argc > 4 && write(fd, answer, atoi(argv[4])) < 0)
			err(1, "write");
		pause();
	} else if (argc == 6) {
		printf("%lu\n", load(argv[2], request, atoi(argv[4]), atoi(argv[5]),
				     !strcmp(argv[1], "flood")));
	} else {
		errx(2, "see the top of client.c");
	}
	return 0;
}
