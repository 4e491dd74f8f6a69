/* SPDX-License-Identifier: GPL-2.0 */
/* Why the module's device cannot be used, and what to do about it. */
#ifndef UTIL_DEVICE_H
#define UTIL_DEVICE_H

#include "message.h"

#define MODULE_SYSFS "/sys/module/evsched"

/* Returns whether @err, from opening the device, is about the device; if so fills in @problem. */
bool device_problem(int err, struct problem *problem);

#endif
