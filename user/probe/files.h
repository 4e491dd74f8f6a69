/* SPDX-License-Identifier: GPL-2.0 */
/* Words for the files, paths and system calls that the watch probe describes. */
#ifndef PROBE_FILES_H
#define PROBE_FILES_H

#include "../../bpf/watch.h"
#include "trace/notes.h"
#include "util/words.h"

/* The label is the same for all the connections of a service. The peer goes into @notes, if any. */
void describe_item(const struct watch_file *file, char label[EVSCHED_LABEL_SIZE],
		   struct notes *notes);

/* Notes a sleep's system call, and its file if that call takes one. */
void describe_sleep(const struct watch_stretch *stretch, struct notes *notes);

/* It begins with ".." if the probe had room only for its end. */
struct phrase path_words(const struct watch_path *path);

#endif
