// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The settings of a live loop. */
#include "internal.h"

int evs_check_setting(u32 setting, u64 value)
{
	static const struct {
		u64 least, most;
	} ranges[EVSCHED_SETTINGS] = {
		[EVSCHED_SET_HIDDEN] = { 0, 1 },
		[EVSCHED_SET_FRAME_PERIOD] = { EVSCHED_FRAME_PERIOD_MIN, EVSCHED_FRAME_PERIOD_MAX },
		[EVSCHED_SET_LONG_TASK] = { EVSCHED_ALERT_TIME_MIN, EVSCHED_ALERT_TIME_MAX },
		[EVSCHED_SET_STARVED] = { EVSCHED_ALERT_TIME_MIN, EVSCHED_ALERT_TIME_MAX },
		[EVSCHED_SET_POLICY] = { 0, 1 },
		[EVSCHED_SET_EXTERNAL_VSYNC] = { 0, 1 },
		[EVSCHED_SET_PAINT] = { 0, 1 },
	};

	if (setting <= EVSCHED_SET_PAD || setting >= EVSCHED_SETTINGS)
		return -EINVAL;
	return value < ranges[setting].least || value > ranges[setting].most ? -EINVAL : 0;
}

void evs_apply_setting(struct evs_core *core, u32 setting, u64 value)
{
	if (core->settings[setting] == value)
		return;
	core->settings[setting] = value;

	if (setting == EVSCHED_SET_FRAME_PERIOD)
		evs_restart_frame_clock(core);
	else if (setting == EVSCHED_SET_HIDDEN || setting == EVSCHED_SET_EXTERNAL_VSYNC)
		evs_frames_shown(core);
	evs_ask_for_enter(core);
}
