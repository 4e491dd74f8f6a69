// SPDX-License-Identifier: GPL-2.0
/*
 * The rules of docs/contract.md, by number; frames.c has rules 3 and 4, and idle.c rule 7. Under
 * the virtual clock a callback that starts at T runs its body at T + 1 us.
 */
#include "fixture.h"

TEST_F(virtual, all_kinds_together)
{
	post(TASK("T"));
	post(FRAME("F"));
	post(JOB("J"));
	post(TICK("K"));
	post(IDLE("I"));
	post(TASK("U", URGENT));
	post(TASK("L", .after = 30 * MS));
	post(TASK("B", BACKGROUND));
	RUN("K J U T B I F L");
}

TEST_F(virtual, an_item_knows_its_id_label_sender_and_parent)
{
	struct spec *job = JOB("child");
	struct spec *task = post(TASK("parent", BACKGROUND, THEN(job)));

	RUN("parent child");
	EXPECT_EQ(task->id, task->call.id);
	EXPECT_EQ(0, task->call.parent);
	EXPECT_STREQ("parent", task->call.label);
	EXPECT_EQ((uintptr_t)task, task->call.payload);
	EXPECT_EQ(EVSCHED_TASK, task->call.kind);
	EXPECT_EQ(EVSCHED_BACKGROUND, task->call.prio);
	EXPECT_EQ(getpid(), task->call.pid);
	EXPECT_EQ(geteuid(), task->call.uid);
	EXPECT_EQ(EVSCHED_JOB, job->call.kind);
	EXPECT_EQ(task->id, job->call.parent);
}

static void check_id_is_new(struct spec *self)
{
	static int64_t last;

	EXPECT_LT(last, self->call.id);
	last = self->call.id;
}

TEST_F(virtual, ids_are_never_reused)
{
	struct spec *chain = TASK("T", .body = check_id_is_new, .times = 3 * MANY_WINDOWS);

	post(chain);
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(chain->times, chain->runs);
}

static void note_end(struct spec *self)
{
	work(40 * MS);
	note("end");
}

TEST_F(virtual, rule1_a_callback_runs_to_its_end)
{
	post(TASK("B", BACKGROUND, THEN(TICK("K"), TASK("U", URGENT)), .body = note_end));
	post(TASK("L", URGENT, .after = MS));
	post(FRAME("F"));
	RUN("B end K F U L");
}

TEST_F(virtual, rule2_a_checkpoint_follows_the_code_before_the_loop)
{
	post(TASK("U", URGENT));
	post(JOB("J1"));
	post(TICK("K1"));
	post(JOB("J2"));
	post(TICK("K2"));
	RUN("K1 K2 J1 J2 U");
}

TEST_F(virtual, rule2_a_checkpoint_follows_every_other_kind)
{
	hook(EVSCHED_ON_PAINT, TASK("P", THEN(JOB("p"))));
	post(TASK("T1", THEN(JOB("t"))));
	post(TASK("T2"));
	post(IDLE("I1", THEN(JOB("i"))));
	post(IDLE("I2"));
	post(FRAME("F1", THEN(JOB("f"))));
	post(FRAME("F2", THEN(TASK("T3"))));
	RUN("T1 t T2 I1 i I2 F1 f F2 P p T3");
}

TEST_F(virtual, rule2_additions_are_included)
{
	post(TASK("T"));
	post(TICK("K1", THEN(JOB("J2"), TICK("K3"))));
	post(TICK("K2"));
	post(JOB("J1", THEN(JOB("J3"))));
	RUN("K1 K2 K3 J1 J2 J3 T");
}

TEST_F(virtual, rule2_a_jobs_tick_waits_until_no_job_remains)
{
	post(JOB("J1", THEN(TICK("K1", THEN(JOB("J4"), TICK("K2"))), JOB("J3"))));
	post(JOB("J2"));
	post(TASK("T"));
	RUN("J1 J2 J3 K1 K2 J4 T");
}

TEST_F(virtual, rule2_a_chain_of_jobs_starves_everything)
{
	struct spec *chain = post(JOB("J", .work = MS, .times = 3000));
	struct spec *timer = post(TASK("U", URGENT, .after = MS, .cancels = chain));

	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(3000, chain->runs);
	EXPECT_EQ(1, timer->runs);
}

static void on_checkpoint(struct evsched_loop *running, void *arg)
{
	struct spec **next = arg;

	note("|");
	if (*next)
		post(*next);
	*next = NULL;
}

TEST_F(virtual, rule2_the_hook_ends_each_checkpoint)
{
	struct spec *nothing = NULL;

	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_CHECKPOINT, on_checkpoint, &nothing));
	post(JOB("J"));
	post(TASK("A", THEN(JOB("a"), TICK("k"))));
	post(TASK("B"));
	RUN("J | A k a | B |");
	EXPECT_EQ(5 * US, evsched_now(loop));

	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_CHECKPOINT, NULL, NULL));
	post(TASK("C"));
	RUN("C");
}

TEST_F(virtual, rule2_the_hook_may_post_more)
{
	struct spec *more = JOB("more", THEN(TICK("k")));

	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_CHECKPOINT, on_checkpoint, &more));
	post(TASK("T"));
	RUN("| more k | T |");
}

static void post_and_leave(struct evsched_loop *running, void *arg)
{
	EXPECT_EQ(0, evsched_on(running, EVSCHED_ON_CHECKPOINT, NULL, NULL));
	post(arg);
}

TEST_F(virtual, rule2_the_hook_may_remove_itself)
{
	ASSERT_EQ(0, evsched_on(loop, EVSCHED_ON_CHECKPOINT, post_and_leave, JOB("J")));
	post(TASK("T"));
	RUN("J T");
}

TEST_F(virtual, rule5_six_lanes_in_order)
{
	post(TASK("b", BACKGROUND));
	post(TASK("b+", .prio = EVSCHED_BACKGROUND | EVSCHED_CONTINUATION));
	post(TASK("n"));
	post(TASK("n+", .prio = EVSCHED_NORMAL | EVSCHED_CONTINUATION));
	post(TASK("u", URGENT));
	post(TASK("u+", .prio = EVSCHED_URGENT | EVSCHED_CONTINUATION));
	RUN("u+ u n+ n b+ b");
}

TEST_F(virtual, rule5_the_oldest_of_the_best_rank)
{
	post(TASK("A", THEN(TASK("D"), TASK("U", URGENT))));
	post(TASK("B", THEN(TASK("Y", .prio = EVSCHED_CONTINUATION))));
	post(TASK("C"));
	RUN("A U B Y C D");
}

TEST_F(virtual, rule5_a_new_priority_keeps_the_age)
{
	struct spec *up, *down;

	post(TASK("N1"));
	up = post(TASK("up", BACKGROUND));
	post(TASK("N2"));
	down = post(TASK("down", URGENT));
	post(TASK("N3"));
	EXPECT_EQ(0, evsched_set_prio(loop, down->id, EVSCHED_NORMAL));
	EXPECT_EQ(0, evsched_set_prio(loop, up->id, EVSCHED_NORMAL));
	RUN("N1 up N2 down N3");
	EXPECT_EQ(EVSCHED_NORMAL, up->call.prio);
}

static struct spec *leased[4];

static void reshuffle(struct spec *self)
{
	EXPECT_EQ(0, evsched_set_prio(loop, leased[0]->id, EVSCHED_BACKGROUND));
	EXPECT_EQ(0, evsched_cancel(loop, leased[1]->id));
	EXPECT_EQ(0, evsched_set_prio(loop, leased[3]->id, EVSCHED_URGENT));
}

TEST_F(virtual, rule5_changes_inside_a_lease)
{
	post(TASK("first", .after = MS, .body = reshuffle));
	leased[0] = post(TASK("A", .after = MS));
	leased[1] = post(TASK("B", .after = MS));
	leased[2] = post(TASK("C", .after = MS));
	leased[3] = post(TASK("D", .after = MS));
	RUN("first D C A");
}

TEST_F(virtual, rule6_timers_join_their_rank_by_age)
{
	post(TASK("late", .after = 8 * MS));
	post(TASK("early", .after = 2 * MS));
	post(TASK("tie", .after = 2 * MS));
	post(TASK("urgent", URGENT, .after = 9 * MS));
	post(TASK("background", BACKGROUND, .after = MS));
	work(5 * MS);
	post(TASK("posted"));
	work(5 * MS);
	RUN("urgent early tie posted late background");
}

TEST_F(virtual, rule6_a_past_deadline_is_the_timers_age)
{
	struct spec *old = TASK("old");
	const struct evsched_item item = item_of(old);

	work(5 * MS);
	post(TASK("new"));
	ASSERT_LT(0, evsched_timer_at(loop, &item, old, 2 * MS, 0));
	RUN("old new");
	EXPECT_EQ(2 * MS, old->call.due);
}

TEST_F(virtual, rule6_the_clock_jumps_to_a_timer)
{
	struct spec *timer = post(TASK("T", .after = 3600 * EVSCHED_SEC));

	RUN("T");
	EXPECT_EQ(timer->after, timer->call.due);
	EXPECT_EQ(timer->after + US, evsched_now(loop));
	EXPECT_EQ(timer->after + 2 * US, evsched_now(loop));
}

static uint64_t deadline;

static void check_not_early(struct spec *self)
{
	EXPECT_LE(deadline, now_ns());
	self->after = 1 + self->runs * 37 % 50 * 20 * US;
	deadline = now_ns() + self->after;
}

TEST_F(real, rule6_a_timer_is_never_early)
{
	struct spec *timer = TASK("T", .after = MS, .body = check_not_early, .times = 50);

	deadline = now_ns() + timer->after;
	post(timer);
	EXPECT_EQ(0, evsched_run(loop));
	EXPECT_EQ(50, timer->runs);
}

static void note_beat(struct spec *self)
{
	char text[48];

	snprintf(text, sizeof(text), "%llums/%u", self->call.due / MS, self->call.missed);
	note(text);
	EXPECT_EQ(0, self->call.due % MS);
	EXPECT_EQ(self->id, self->call.id);
}

TEST_F(virtual, rule6_an_interval_keeps_its_grid)
{
	post(TASK("I", .after = 5 * MS, .every = 10 * MS, .work = 3 * MS, .body = note_beat,
		  .times = 3));
	RUN("I 5ms/0 I 15ms/0 I 25ms/0");
}

TEST_F(virtual, rule6_an_interval_reports_missed_beats)
{
	post(TASK("I", .after = 10 * MS, .every = 10 * MS, .body = note_beat, .times = 3));
	post(TASK("long", .after = 15 * MS, .work = 40 * MS));
	RUN("I 10ms/0 long I 20ms/3 I 60ms/0");
}

static void check_grid(struct spec *self)
{
	static uint64_t next;

	if (next)
		EXPECT_EQ(next, self->call.due);
	EXPECT_LE(self->call.due + self->call.missed * self->every, now_ns());
	next = self->call.due + (self->call.missed + 1) * self->every;
	if (self->runs == 3)
		sleep_ns(3 * self->every);
	if (self->runs == 4)
		EXPECT_LE(2, self->call.missed);
}

TEST_F(real, rule6_an_interval_does_not_drift)
{
	post(TASK("I", .every = 2 * MS, .body = check_grid, .times = 8));
	RUN("I I I I I I I I");
}

TEST_F(virtual, rule8_every_kind_can_be_cancelled)
{
	struct spec *all[] = { TASK("T"),
			       JOB("J"),
			       TICK("K"),
			       FRAME("F"),
			       IDLE("I"),
			       IDLE("O", .after = MS),
			       JOB("Q", .key = 1),
			       TASK("L", .after = MS),
			       TASK("V", .every = MS) };

	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		post(all[i]);
	for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
		EXPECT_EQ(0, evsched_cancel(loop, all[i]->id));
		EXPECT_EQ(-ENOENT, evsched_cancel(loop, all[i]->id));
	}
	RUN("");
	EXPECT_EQ(0, evsched_now(loop));
}

TEST_F(virtual, rule8_cancelling_works_until_the_start)
{
	struct spec *next = TASK("next"), *self_ = TASK("self");

	self_->cancels = self_;
	post(TASK("A", .cancels = next));
	post(next);
	post(self_);
	post(TASK("B", .cancels = self_));
	RUN("A (cancelled) self (too-late) B (too-late)");
}

TEST_F(virtual, rule8_a_full_loop_refuses_and_keeps_its_work)
{
	struct spec *timer;

	reopen((struct evsched_config){ .flags = EVSCHED_LOOP_VIRTUAL, .max_items = 3 });
	post(TASK("A", THEN(TASK("room"))));
	post(FRAME("F"));
	timer = post(TASK("L", .after = MS));
	EXPECT_EQ(-EAGAIN, try_post(TASK("x")));
	EXPECT_EQ(-EAGAIN, try_post(JOB("x")));
	EXPECT_EQ(-EAGAIN, try_post(JOB("x", .key = 1)));
	EXPECT_EQ(-EAGAIN, try_post(TICK("x")));
	EXPECT_EQ(-EAGAIN, try_post(FRAME("x")));
	EXPECT_EQ(-EAGAIN, try_post(IDLE("x")));
	EXPECT_EQ(-EAGAIN, try_post(TASK("x", .after = MS)));
	EXPECT_EQ(0, evsched_cancel(loop, timer->id));
	post(TASK("B"));
	RUN("A B room F");
}

TEST_F(virtual, rule8_the_default_quota)
{
	struct spec *task = TASK("T");

	for (int i = 0; i < EVSCHED_ITEMS_DEFAULT; i++)
		post(task);
	EXPECT_EQ(-EAGAIN, try_post(task));
	EXPECT_EQ(1, evsched_dispatch(loop, 0));
	EXPECT_EQ(1, task->runs);
	post(task);
	EXPECT_EQ(-EAGAIN, try_post(task));
}

TEST_F(virtual, rule8_owner_and_ports_have_separate_quotas)
{
	struct evsched_port *port;

	reopen((struct evsched_config){
		.flags = EVSCHED_LOOP_VIRTUAL, .max_items = 2, .port_items = 2 });
	port = open_port(EVSCHED_OPEN_NONBLOCK);
	post(TASK("own1"));
	EXPECT_EQ(0, send_task(port, "out1", EVSCHED_NORMAL));
	EXPECT_EQ(0, send_task(port, "out2", EVSCHED_NORMAL));
	EXPECT_EQ(-EAGAIN, send_task(port, "x", EVSCHED_URGENT));
	post(TASK("own2"));
	EXPECT_EQ(-EAGAIN, try_post(TASK("x")));
	evsched_port_close(port);
	RUN("own1 out1 out2 own2");
}

TEST_F(virtual, rule8_closing_drops_what_is_pending)
{
	post(TASK("T"));
	post(JOB("J", .key = 1));
	post(FRAME("F"));
	post(TASK("V", .every = MS));
	reopen((struct evsched_config){ .flags = EVSCHED_LOOP_VIRTUAL });
	RUN("");
}

TEST_F(virtual, rule9_posts_with_one_key_merge)
{
	struct spec *first = post(JOB("first", .key = 7));

	post(JOB("plain"));
	EXPECT_EQ(first->id, post(JOB("merged", .key = 7))->id);
	EXPECT_NE(first->id, post(JOB("other", .key = 7 + (1ULL << 32)))->id);
	RUN("first plain other");
}

TEST_F(virtual, rule9_a_key_is_free_once_its_job_starts_or_is_cancelled)
{
	EXPECT_EQ(0, evsched_cancel(loop, post(JOB("cancelled", .key = 7))->id));
	post(JOB("A", .key = 7, THEN(JOB("B", .key = 7), JOB("merged", .key = 7))));
	RUN("A B");
}

TEST_F(virtual, rule9_a_full_loop_still_merges)
{
	struct spec *job = JOB("J", .key = 1);

	reopen((struct evsched_config){ .flags = EVSCHED_LOOP_VIRTUAL, .max_items = 1 });
	post(job);
	EXPECT_EQ(job->id, try_post(JOB("merged", .key = 1)));
	RUN("J");
}

TEST_F(real, rule10_an_empty_loop_returns)
{
	RUN("");
}

TEST_F(virtual, rule10_stop_keeps_what_is_pending)
{
	post(TASK("A", THEN(JOB("J1", .stops = true), JOB("J2")), .stops = true));
	post(TASK("B"));
	EXPECT_EQ(1, evsched_run(loop));
	EXPECT_ORDER("A");
	EXPECT_EQ(1, evsched_run(loop));
	EXPECT_ORDER("J1");
	RUN("J2 B");
}

TEST_F(virtual, rule10_a_stop_before_the_run_counts_once)
{
	post(JOB("J"));
	evsched_stop(loop);
	evsched_stop(loop);
	EXPECT_EQ(1, evsched_run(loop));
	EXPECT_ORDER("");
	RUN("J");
}

static pid_t loop_thread;

static void *stop_when_asleep(void *arg)
{
	EXPECT_TRUE(eventually(task_state(loop_thread) == 'S'));
	if (arg)
		pthread_kill(*(pthread_t *)arg, SIGUSR1);
	else
		evsched_stop(loop);
	return NULL;
}

static void stop_by_signal(int signal)
{
	evsched_stop(loop);
}

TEST_F(real, rule10_another_thread_or_a_signal_handler_stops_a_sleeping_loop)
{
	const struct sigaction action = { .sa_handler = stop_by_signal, .sa_flags = SA_RESTART };
	pthread_t me = pthread_self(), thread;

	loop_thread = gettid();
	sigaction(SIGUSR1, &action, NULL);
	post(TASK("never", .after = 3600 * EVSCHED_SEC));
	for (int by_signal = 0; by_signal < 2; by_signal++) {
		ASSERT_EQ(0,
			  pthread_create(&thread, NULL, stop_when_asleep, by_signal ? &me : NULL));
		EXPECT_EQ(1, evsched_run(loop));
		pthread_join(thread, NULL);
	}
	EXPECT_ORDER("");
}

TEST_F(real, rule10_other_signals_do_not_end_the_run)
{
	interrupt_every(5 * MS);
	post(TASK("T", .after = 50 * MS));
	RUN("T");
	EXPECT_LT(0, interrupt_every(0));
}

TEST_F(virtual, rule10_unreferenced_items_do_not_keep_the_loop_running)
{
	post(TASK("due", UNREF));
	post(TASK("V", UNREF, .after = 4 * MS, .every = 4 * MS));
	post(FRAME("F", UNREF));
	post(IDLE("I", UNREF));
	RUN("");
	post(TASK("end", .after = 17 * MS));
	RUN("due I V V V V F end");
}

TEST_F(real, rule10_the_run_ends_in_the_middle_of_a_lease)
{
	struct evsched_port *port = open_port(0);

	post(TASK("own", .after = 1));
	post(TASK("A", .after = 1, UNREF));
	EXPECT_EQ(0, send_task(port, "outside", EVSCHED_NORMAL));
	evsched_port_close(port);
	post(TASK("B", UNREF));
	post(TASK("C", UNREF));
	RUN("own A outside");
	post(TASK("own", .after = 1));
	post(TASK("D", .after = 1, UNREF));
	RUN("B C own");
}

TEST_F(virtual, rule10_a_reference_can_be_dropped_and_taken)
{
	struct spec *a = post(TASK("A", .after = MS, UNREF));
	struct spec *b = post(TASK("B", .after = 2 * MS));

	for (int twice = 0; twice < 2; twice++) {
		EXPECT_EQ(0, evsched_set_ref(loop, a->id, true));
		EXPECT_EQ(0, evsched_set_ref(loop, b->id, false));
	}
	RUN("A");
	EXPECT_EQ(0, evsched_set_ref(loop, b->id, true));
	RUN("B");
}

TEST_HARNESS_MAIN
