// SPDX-License-Identifier: GPL-2.0
/*
 * A loop whose thread is stuck in a watched file's poll method. An epoll's method waits while
 * another process copies its events out, and here that copy waits for a page.
 */
#include <sys/epoll.h>
#include <sys/eventfd.h>

#include "support/harness.h"
#include "support/netlink.h"

/* The stuck enter has retired the port's only item, and has told nobody yet. */
FIXTURE(stuck)
{
	struct raw raw;
	int port;
	int ready;
	pid_t copier;
	struct blocked inside;
	struct blocked waiter;
	struct evsched_results results;
};

static void on_signal(int signal)
{
}

FIXTURE_SETUP(stuck)
{
	const int epoll = epoll_create1(0);
	struct evsched_watch watch;
	struct epoll_event event = { .events = EPOLLIN };

	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = on_signal }, NULL);
	self->raw = raw_open(create(.port_items = 1));
	self->port = port_of(self->raw.fd);
	self->ready = eventfd(1, 0);
	ASSERT_EQ(0, epoll_ctl(epoll, EPOLL_CTL_ADD, self->ready, &event));
	ASSERT_GT(send_item(self->port), 0);
	watch = raw_watch(&self->raw, epoll);
	ASSERT_EQ(0, call(self->raw.fd, WATCH, &watch));
	ASSERT_EQ(0, call(self->raw.fd, ENTER, 0));
	/* The next enter polls the watch, which waits behind the port's item. */
	ASSERT_EQ(1, self->raw.shared->lease_count);
	leased(&self->raw, 0)->id = EVSCHED_ID_TAKEN;
	self->raw.shared->lease_head = 1;
	start_blocked(&self->waiter, self->port, EVSCHED_IOC_DRAIN, &self->results);

	in_child(self->copier) {
		void *page;

		slow_page(&page);
		reach(1);
		epoll_wait(epoll, page, 1, -1);
	}
	await(1);
	ASSERT_TRUE(eventually(asleep(self->copier)));
	start_blocked(&self->inside, self->raw.fd, EVSCHED_IOC_ENTER, NULL);
}

FIXTURE_TEARDOWN(stuck)
{
}

TEST_F(stuck, outsiders_are_still_answered)
{
	struct nl_sock *sock = connect_family();
	const uint64_t loop = self->raw.shared->loop;
	const int64_t id = send_item(self->port);

	EXPECT_EQ(0, get_pending(sock, loop));
	EXPECT_EQ(1, dump(sock));
	EXPECT_EQ(0, set_loop(sock, loop, EVSCHED_SET_HIDDEN, 1));
	EXPECT_EQ(0, cancel_items(sock, loop, &id, 1));
	EXPECT_EQ(1, reply.id_count);
	EXPECT_GE(reader_of(device(), .id = loop), 0);
	kill_and_join(self->copier);
	EXPECT_EQ(0, finish_blocked(&self->inside));
}

TEST_F(stuck, its_death_wakes_senders_at_once)
{
	struct evsched_message message = {};
	struct blocked sender;

	ASSERT_GT(send_item(self->port), 0);
	start_blocked(&sender, self->port, EVSCHED_IOC_SEND, &message);
	EXPECT_EQ(0, close(self->raw.fd));
	EXPECT_EQ(-EPIPE, finish_blocked(&sender));
	kill_and_join(self->copier);
	EXPECT_EQ(-EPIPE, finish_blocked(&self->inside));
}

TEST_F(stuck, a_post_that_takes_the_room_does_not_hide_the_end)
{
	ASSERT_GT(send_item(port_of(self->raw.fd), .time = HOUR), 0);
	kill_and_join(self->copier);
	EXPECT_EQ(0, finish_blocked(&self->waiter));
	EXPECT_EQ(1, self->results.ran);
}

TEST_F(stuck, a_signal_before_the_sleep_does_not_hide_the_end)
{
	eventfd_t count;

	eventfd_read(self->ready, &count);
	pthread_kill(self->inside.thread, SIGUSR1);
	kill_and_join(self->copier);
	EXPECT_EQ(-EINTR, finish_blocked(&self->inside));
	EXPECT_EQ(0, finish_blocked(&self->waiter));
	EXPECT_EQ(1, self->results.ran);
}

TEST_HARNESS_MAIN
