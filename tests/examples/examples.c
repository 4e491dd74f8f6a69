// SPDX-License-Identifier: GPL-2.0
/* Uses the programs of user/examples as a person would: at a terminal and over loopback. */
#include <arpa/inet.h>
#include <pty.h>

#include "../kselftest/helpers.h"

#define EXAMPLES "build/examples/"

/* What the example has written to its terminal since it last cleared the screen. */
static char screen[1 << 16];
static size_t shown;
static int terminal;

static pid_t start(const char *program, const char *argument)
{
	const pid_t child = forkpty(&terminal, NULL, NULL, NULL);

	if (!child) {
		execl(program, program, argument, NULL);
		_exit(127);
	}
	return child;
}

/* Returns false once the example has closed its terminal. */
static bool look(uint64_t timeout)
{
	ssize_t size;
	char *clear;

	if (!poll_events(terminal, POLLIN, timeout))
		return true;
	size = read(terminal, screen + shown, sizeof(screen) - shown - 1);
	if (size <= 0)
		return false;
	shown += size;
	screen[shown] = 0;
	while ((clear = strstr(screen, "\033[J"))) {
		shown = strlen(clear + 3);
		memmove(screen, clear + 3, shown + 1);
	}
	return true;
}

/* The number after @name, or -1 if that line is not there in full. */
static long figure(const char *text, const char *name)
{
	const char *at = strstr(text, name);

	return at && strchr(at + 1, '\n') ? strtol(at + strlen(name), NULL, 10) : -1;
}

static long wait_for_port(void)
{
	long port = -1;

	(void)eventually(!look(100 * MS) || (port = figure(screen, "listening on 127.0.0.1:")) > 0);
	return port;
}

static int connect_to(long port)
{
	const struct sockaddr_in address = { AF_INET, htons(port), { htonl(INADDR_LOOPBACK) } };
	const int fd = socket(AF_INET, SOCK_STREAM, 0);

	if (fd < 0 || !connect(fd, (const struct sockaddr *)&address, sizeof(address)))
		return fd;
	close(fd);
	return -1;
}

static int finish(pid_t child)
{
	if (!eventually(!look(100 * MS)))
		kill(child, SIGKILL);
	return join(child);
}

FIXTURE(dashboard)
{
	pid_t child;
	long port;
	long keys;
	long clients;
};

FIXTURE_SETUP(dashboard)
{
	self->child = start(EXAMPLES "dashboard", NULL);
	self->port = wait_for_port();
	ASSERT_LT(0, self->port)
	TH_LOG("%s", screen);
}

FIXTURE_TEARDOWN(dashboard)
{
	close(terminal);
}

/* Types a key every 23 ms, so that they meet every phase of a frame, and asks for the figures. */
static void use(struct __test_metadata *_metadata, FIXTURE_DATA(dashboard) * self, uint64_t ns)
{
	const uint64_t end = now_ns() + ns;

	while (now_ns() < end) {
		const uint64_t next = now_ns() + 23 * MS;

		ASSERT_EQ(1, write(terminal, "k", 1));
		if (self->keys++ % 10 == 0) {
			const int server = connect_to(self->port);
			char reply[512] = {};

			ASSERT_LT(0, recv(server, reply, sizeof(reply) - 1, MSG_WAITALL));
			EXPECT_EQ(++self->clients, figure(reply, "\nclients "));
			close(server);
		}
		for (uint64_t now; (now = now_ns()) < next;) {
			const bool alive = look(MS + next - now);

			ASSERT_TRUE(alive);
		}
	}
	ASSERT_EQ(1, write(terminal, "q", 1));
	ASSERT_EQ(0, finish(self->child));
	ASSERT_NE(NULL, strstr(screen, "at the end:"));
	EXPECT_EQ(self->keys, figure(screen, "\nkeys "));
	EXPECT_EQ(self->clients, figure(screen, "\nclients "));
	EXPECT_LT(0, figure(screen, "\ntasks "));
}

TEST_F(dashboard, draws_and_answers)
{
	use(_metadata, self, 500 * MS);
	EXPECT_LT(0, figure(screen, "\nframes "));
}

TEST_F(dashboard, ctrl_c_ends_it_cleanly)
{
	ASSERT_EQ(1, write(terminal, "\003", 1));
	EXPECT_EQ(0, finish(self->child));
	EXPECT_NE(NULL, strstr(screen, "at the end:"));
}

/* For the counting guest alone, where the load on the host cannot show. */
TEST_F_TIMEOUT(dashboard, holds_its_frames_under_a_flood, 60)
{
	use(_metadata, self, 10 * EVSCHED_SEC);
	EXPECT_LE(600, figure(screen, "\nframes "));
	EXPECT_EQ(0, figure(screen, "\nmissed "));
	EXPECT_LE(1000, figure(screen, "\nleast-waiting "));
	EXPECT_LE(400000, figure(screen, "\ntasks "));
	EXPECT_EQ(0, figure(screen, "\novertaken-keys "));
	for (char *line = strtok(screen, "\r\n"); line; line = strtok(NULL, "\r\n"))
		ksft_print_msg("%s\n", line);
	fflush(stdout);
}

TEST(embedded_in_libuv)
{
	char expected[512] = "engine: kernel\r\n";

	for (int tick = 1; tick <= 3; tick++)
		sprintf(strchr(expected, 0),
			"libuv: tick %d\r\nevsched: urgent task\r\nevsched: job\r\nevsched: frame %d\r\n",
			tick, tick);
	EXPECT_EQ(0, finish(start(EXAMPLES "embed-libuv", NULL)));
	EXPECT_LT(0, figure(screen, "evsched: timer, after "));
	screen[strlen(expected)] = 0;
	EXPECT_STREQ(expected, screen);
}

/* The end that closes first holds the port in TIME_WAIT. */
TEST(a_server_restarts_on_its_port)
{
	static const char *const servers[] = { EXAMPLES "echo", EXAMPLES "dashboard" };

	for (int i = 0; i < 4; i++) {
		const pid_t child = start(servers[i / 2], "7000");
		char reply[512];
		int server;

		ASSERT_EQ(7000, wait_for_port());
		server = connect_to(7000);
		/* The dashboard speaks first, and bytes that it left unread would reset the socket. */
		if (i < 2)
			ASSERT_EQ(1, send(server, "x", 1, 0));
		ASSERT_LT(0, recv(server, reply, sizeof(reply), 0));
		kill(child, SIGTERM);
		ASSERT_EQ(0, finish(child));
		close(server);
		close(terminal);
		shown = 0;
		screen[0] = 0;
	}
}

TEST(echo_serves_others_while_one_client_does_not_read)
{
	static unsigned char out[251 * 256], in[sizeof(out)];
	const pid_t child = start(EXAMPLES "echo", NULL);
	const long port = wait_for_port();
	const int slow = connect_to(port), quick = connect_to(port);
	size_t sent = 0, received = 0;
	ssize_t size;

	for (size_t i = 0; i < sizeof(out); i++)
		out[i] = i % 251;
	while (poll_events(slow, POLLOUT, 200 * MS)) {
		size = send(slow, out + sent % 251, sizeof(out) - 251, MSG_DONTWAIT);
		ASSERT_LT(0, size);
		sent += size;
		ASSERT_GT(256 << 20, sent);
	}

	ASSERT_EQ(5, write(quick, "hello", 5));
	ASSERT_EQ(5, recv(quick, in, 5, MSG_WAITALL));
	EXPECT_EQ(0, memcmp(in, "hello", 5));

	shutdown(slow, SHUT_WR);
	while ((size = read(slow, in, sizeof(in) - 251)) > 0) {
		ASSERT_EQ(0, memcmp(in, out + received % 251, size));
		received += size;
	}
	EXPECT_EQ(sent, received);
	kill(child, SIGTERM);
	EXPECT_EQ(0, finish(child));
}

TEST_HARNESS_MAIN
