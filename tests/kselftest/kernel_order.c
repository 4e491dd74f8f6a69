// SPDX-License-Identifier: GPL-2.0
/* One order: the module stamps what happens while the loop's thread is busy. */
#define KERNEL_ENGINE_ONLY
#include <sys/eventfd.h>

#include "fixture.h"

/* What may arrive: a file's wake-up, a timer, a post from outside, the loop's own post. */
#define SOURCES "ftop"

static const char *plan;
static struct evsched_port *port;
static int file;

static void arrive(char source)
{
	static struct spec timer = { .label = "t", .after = MS }, own = { .label = "p" };
	pid_t child;

	if (source == 't') {
		post(&timer);
		sleep_ns(timer.after);
	} else if (source == 'p') {
		post(&own);
	} else {
		child = fork();
		if (!child)
			_exit(source == 'f' ? eventfd_write(file, 1) : send_task(port, "o", 0));
		EXPECT_EQ(0, join(child));
	}
}

static void long_callback(struct spec *self)
{
	for (const char *source = plan; *source; source += source[1] ? 2 : 1)
		arrive(*source);
	evsched_port_close(port);
	order[0] = 0;
}

TEST_F(real, rule6_files_timers_and_posts_run_in_the_order_they_happened)
{
	char sequence[] = "a b c d";

	for (int digits = 0; digits < 256; digits++) {
		unsigned int used = 0;

		for (int i = 0; i < 4; i++) {
			sequence[2 * i] = SOURCES[digits >> 2 * i & 3];
			used |= 1 << (digits >> 2 * i & 3);
		}
		if (used != 15)
			continue;
		plan = sequence;
		port = open_port(0);
		file = eventfd(0, 0);
		watch(TASK("f", .times = 1), file, POLLIN, 0);
		post(TASK("long", .body = long_callback));
		RUN(sequence);
		close(file);
	}
}

static uint64_t before_wake, after_wake;

static void wake_file_twice(struct spec *self)
{
	before_wake = now_ns();
	eventfd_write(file, 1);
	after_wake = now_ns();
	sleep_ns(2 * MS);
	eventfd_write(file, 1);
}

TEST_F(real, rule6_a_file_is_due_at_its_first_wake_up)
{
	struct spec *reader = TASK("f", .times = 1);

	file = eventfd(0, 0);
	watch(reader, file, POLLIN, 0);
	post(TASK("long", .body = wake_file_twice));
	RUN("long f");
	EXPECT_LE(before_wake, reader->call.due);
	EXPECT_GE(after_wake, reader->call.due);
}

static void wake_and_drain(struct spec *self)
{
	eventfd_t value;

	eventfd_write(file, 1);
	eventfd_read(file, &value);
}

TEST_F(real, a_file_that_is_no_longer_ready_does_not_run)
{
	file = eventfd(0, 0);
	watch(TASK("f", URGENT, UNREF), file, POLLIN, 0);
	post(TASK("drain", .body = wake_and_drain));
	post(TASK("end"));
	RUN("drain end");
}

static void send_urgent(struct spec *self)
{
	if (self->runs == 3)
		EXPECT_EQ(0, send_task(port, "U", EVSCHED_URGENT));
	if (self->runs == 5)
		evsched_port_close(port);
}

TEST_F(real, an_urgent_post_ends_a_lease)
{
	struct spec *task = TASK("T", .body = send_urgent);
	const struct evsched_item item = item_of(task);

	port = open_port(0);
	for (int i = 0; i < 6; i++)
		ASSERT_LT(0, evsched_timer_at(loop, &item, task, 1, 0));
	RUN("T T T U T T T");
}

static struct spec *urgent_timer;

static void go_on_until_the_timer(struct spec *self)
{
	if (!urgent_timer->runs)
		post(self);
	order[0] = 0;
}

TEST_F(real, a_timer_breaks_into_a_chain_that_makes_no_system_call)
{
	urgent_timer = TASK("L", .after = 5 * MS);
	post(TASK("first", THEN(urgent_timer)));
	post(TASK("T", .body = go_on_until_the_timer));
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(1, urgent_timer->runs);
}

TEST_HARNESS_MAIN
