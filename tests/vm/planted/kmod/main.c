// SPDX-License-Identifier: GPL-2.0
/* Commits one fault on request, to show that tests/vm/run notices it. */
#include <linux/module.h>
#include <linux/slab.h>

static char *fault = "";
module_param(fault, charp, 0);
MODULE_PARM_DESC(fault, "warning, use-after-free or leak");

static char *block;

static int __init planted_init(void)
{
	int i;

	WARN_ON(!strcmp(fault, "warning"));

	/* Several blocks, because a stale copy of one pointer can hide its block from kmemleak. */
	for (i = 0; i < 16; i++) {
		WRITE_ONCE(block, kmalloc(64, GFP_KERNEL));
		if (!block)
			return -ENOMEM;
		memset(block, 1, 64);
		if (strcmp(fault, "leak"))
			kfree(block);
		if (!strcmp(fault, "use-after-free"))
			WRITE_ONCE(*READ_ONCE(block), 2);
	}
	return 0;
}
module_init(planted_init);

MODULE_DESCRIPTION("Planted faults for testing the evsched guest");
MODULE_LICENSE("GPL");
