// SPDX-License-Identifier: GPL-2.0
/* A write of N to "hard" or "soft" interrupts the writer for N milliseconds, in that context. */
#include <linux/interrupt.h>
#include <linux/irq_work.h>
#include <linux/module.h>

static unsigned int length_ms;

static void spin(void)
{
	const u64 end = ktime_get_ns() + (u64)length_ms * NSEC_PER_MSEC;

	while (ktime_get_ns() < end)
		barrier();
}

static void in_hard_interrupt(struct irq_work *work)
{
	spin();
}

static void in_soft_interrupt(struct tasklet_struct *tasklet)
{
	spin();
}

static struct irq_work work = IRQ_WORK_INIT_HARD(in_hard_interrupt);
static DECLARE_TASKLET(tasklet, in_soft_interrupt);

static int interrupt_writer(const char *text, const struct kernel_param *param)
{
	int error = kstrtouint(text, 10, &length_ms);

	if (error)
		return error;
	if (param->arg == &work) {
		irq_work_queue(&work);
		irq_work_sync(&work);
	} else {
		local_bh_disable();
		tasklet_schedule(&tasklet);
		local_bh_enable();
	}
	return 0;
}

static const struct kernel_param_ops ops = { .set = interrupt_writer };

module_param_cb(hard, &ops, &work, 0200);
module_param_cb(soft, &ops, &tasklet, 0200);

MODULE_DESCRIPTION("Interrupts of a known length, for evsched's tests");
MODULE_LICENSE("GPL");
