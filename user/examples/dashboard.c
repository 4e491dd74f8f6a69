// SPDX-License-Identifier: GPL-2.0
/*
 * A terminal dashboard that holds 60 frames a second and answers keys at once, while it serves
 * its figures over TCP and a second process floods it with background work. "q" quits.
 *
 *	dashboard [PORT]
 *
 * The loop is named, so "evsched stat dashboard" and "evsched why dashboard" can look inside.
 */
#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <error.h>
#include <evsched.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define WORK_NS (20 * EVSCHED_USEC)
#define BACKLOG 1500
#define BATCH	32

static struct {
	unsigned long long frames, missed, tasks, waiting, least_waiting, clients;
	unsigned long long keys, overtaken, worst_key_ns;
	char last_key;
} seen = { .least_waiting = BACKLOG, .last_key = ' ' };

static struct evsched_port *port;
static uint16_t tcp_port;
static int listener;
static struct termios cooked;

/* When the last two callbacks ended: a key should be younger than the earlier one. */
static uint64_t ends[2];

static int64_t check(int64_t result, const char *what)
{
	if (result < 0)
		error(EXIT_FAILURE, -result, "%s", what);
	return result;
}

static void mark_end(struct evsched_loop *loop)
{
	ends[0] = ends[1];
	ends[1] = evsched_now(loop);
}

static int describe(char *text, size_t size)
{
	return snprintf(text, size,
			"frames %llu\nmissed %llu\ntasks %llu\nwaiting %llu\nleast-waiting %llu\n"
			"clients %llu\nkeys %llu\novertaken-keys %llu\nworst-key-wait-us %llu\n",
			seen.frames, seen.missed, seen.tasks, seen.waiting, seen.least_waiting,
			seen.clients, seen.keys, seen.overtaken, seen.worst_key_ns / EVSCHED_USEC);
}

static void draw(struct evsched_loop *loop, void *arg);

static const struct evsched_item next_frame = { .label = "draw", .fn = draw };

static void draw(struct evsched_loop *loop, void *arg)
{
	struct evsched_results flood;
	struct evsched_call call;
	char figures[512];

	evsched_current(loop, &call);
	/* Asked for first, so that a frame that overruns is counted as missing its vsync. */
	check(evsched_frame(loop, &next_frame, NULL), "requesting a frame");
	seen.frames++;
	seen.missed += call.frame.missed;
	evsched_port_results(port, &flood, false);
	seen.waiting = flood.pending;
	if (seen.waiting < seen.least_waiting)
		seen.least_waiting = seen.waiting;

	describe(figures, sizeof(figures));
	printf("\033[H\033[J%*s\nlistening on 127.0.0.1:%u\nlast key [%c]; q quits\n\n%s",
	       (int)(call.frame.number % 60) + 1, "*", tcp_port, seen.last_key, figures);
	fflush(stdout);
	mark_end(loop);
}

static void on_key(struct evsched_loop *loop, void *arg)
{
	const uint64_t now = evsched_now(loop);
	struct evsched_call call;
	unsigned char key;

	evsched_current(loop, &call);
	if (read(STDIN_FILENO, &key, 1) != 1 || key == 'q') {
		evsched_stop(loop);
		return;
	}
	seen.keys++;
	seen.last_key = isprint(key) ? key : '?';
	/* The module stamped the key when it arrived, however busy this thread was. */
	seen.overtaken += call.due < ends[0];
	if (now - call.due > seen.worst_key_ns)
		seen.worst_key_ns = now - call.due;
}

static void on_client(struct evsched_loop *loop, void *arg)
{
	const int client = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
	char figures[512];

	if (client >= 0) {
		seen.clients++;
		send(client, figures, describe(figures, sizeof(figures)), MSG_NOSIGNAL);
		close(client);
	}
	mark_end(loop);
}

static void on_signal(struct evsched_loop *loop, void *arg)
{
	evsched_stop(loop);
}

/* Each of the flood's items stands for a short computation. */
static void on_message(struct evsched_loop *loop, void *arg)
{
	const uint64_t until = evsched_now(loop) + WORK_NS;

	while (evsched_now(loop) < until)
		for (volatile int i = 0; i < 200; i++)
			;
	seen.tasks++;
	mark_end(loop);
}

static void send_batch(void)
{
	struct evsched_message batch[BATCH];
	int err;

	for (int i = 0; i < BATCH; i++)
		batch[i] = (struct evsched_message){ .label = "flood", .prio = EVSCHED_BACKGROUND };
	err = evsched_send(port, batch, BATCH);
	if (err && err != -EINTR)
		_exit(err != -EPIPE);
}

/* The child sleeps while the loop is full, and ends when the loop does. */
static pid_t start_flood(struct evsched_loop *loop)
{
	pid_t child;

	check(evsched_port_create(&port, loop, 0), "making a port");
	for (int i = 0; i < BACKLOG / BATCH; i++)
		send_batch();
	child = fork();
	if (child < 0)
		error(EXIT_FAILURE, errno, "fork");
	if (child)
		return child;
	for (;;)
		send_batch();
}

static void listen_on(uint16_t wanted)
{
	struct sockaddr_in address = { AF_INET, htons(wanted), { htonl(INADDR_LOOPBACK) }, {} };
	socklen_t size = sizeof(address);

	listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (listener < 0 ||
	    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) ||
	    bind(listener, (struct sockaddr *)&address, size) || listen(listener, SOMAXCONN) ||
	    getsockname(listener, (struct sockaddr *)&address, &size))
		error(EXIT_FAILURE, errno, "listening on port %u", wanted);
	tcp_port = ntohs(address.sin_port);
}

static void restore_terminal(void)
{
	tcsetattr(STDIN_FILENO, TCSANOW, &cooked);
}

static void take_single_keys(void)
{
	struct termios raw;

	if (tcgetattr(STDIN_FILENO, &cooked))
		error(EXIT_FAILURE, errno, "standard input must be a terminal");
	raw = cooked;
	raw.c_lflag &= ~(ICANON | ECHO);
	tcsetattr(STDIN_FILENO, TCSANOW, &raw);
	atexit(restore_terminal);
	setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
}

static int catch_signals(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

int main(int argc, char **argv)
{
	const struct evsched_config config = { .name = "dashboard", .port_items = BACKLOG };
	const struct evsched_item key = { .label = "key", .fn = on_key, .prio = EVSCHED_URGENT };
	const struct evsched_item quit = { .label = "signal",
					   .fn = on_signal,
					   .prio = EVSCHED_URGENT };
	const struct evsched_item client = { .label = "client", .fn = on_client };
	struct evsched_loop *loop;
	char figures[512];
	pid_t flood;

	check(evsched_open(&loop, &config), "opening a loop on " EVSCHED_DEVICE);
	take_single_keys();
	listen_on(argc > 1 ? atoi(argv[1]) : 0);
	evsched_on(loop, EVSCHED_ON_MESSAGE, on_message, NULL);
	check(evsched_watch(loop, &key, NULL, STDIN_FILENO, POLLIN, 0), "watching the terminal");
	check(evsched_watch(loop, &quit, NULL, catch_signals(), POLLIN, 0), "watching for signals");
	check(evsched_watch(loop, &client, NULL, listener, POLLIN, 0), "watching the socket");
	flood = start_flood(loop);
	check(evsched_frame(loop, &next_frame, NULL), "requesting a frame");

	check(evsched_run(loop), "running the loop");

	evsched_close(loop);
	evsched_port_close(port);
	waitpid(flood, NULL, 0);
	describe(figures, sizeof(figures));
	printf("\033[H\033[Jat the end:\n%s", figures);
	return EXIT_SUCCESS;
}
