/* SPDX-License-Identifier: GPL-2.0 */
/* All that differs between the supported kernels. Kbuild probes for each. */
#ifndef EVSCHED_COMPAT_H
#define EVSCHED_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/mm.h>

#ifndef __flatten
#define __flatten __attribute__((__flatten__))
#endif

#ifndef EVS_HAS_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifndef EVS_HAS_VM_FLAGS_SET
static inline void vm_flags_set(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags |= flags;
}
#endif

#endif
