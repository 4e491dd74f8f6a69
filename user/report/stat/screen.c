// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "screen.h"
#include "util/message.h"
#include "util/stop.h"

#define HOME	    "\033[H"
#define CLEAR_LINE  "\033[K"
#define CLEAR_BELOW "\033[J"
#define WRAP_OFF    "\033[?7l"
#define WRAP_ON	    "\033[?7h"

#define DEFAULT_ROWS 24

/* A background job that touched the modes would be stopped. */
static bool in_foreground(void)
{
	return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

bool screen_open(struct screen *screen, struct output *out)
{
	const char *term = getenv("TERM");

	if (!out->terminal || (term && !strcmp(term, "dumb")))
		return false;
	*screen = (struct screen){ .terminal = out, .page = { .colour = out->colour } };
	screen->keys = in_foreground() && !tcgetattr(STDIN_FILENO, &screen->saved);
	return true;
}

void screen_close(struct screen *screen)
{
	if (screen->keys && in_foreground())
		tcsetattr(STDIN_FILENO, TCSANOW, &screen->saved);
}

struct output *screen_begin(struct screen *screen)
{
	screen->page.file = must(open_memstream(&screen->text, &screen->size));
	return &screen->page;
}

void screen_end(struct screen *screen)
{
	FILE *file = screen->terminal->file;
	struct winsize size = {};
	const char *line;
	int rows;

	fclose(screen->page.file);
	ioctl(screen->terminal->fd, TIOCGWINSZ, &size);
	rows = size.ws_row ? size.ws_row : DEFAULT_ROWS;

	/* The last row stays free for the cursor, so that nothing scrolls. */
	fputs(HOME WRAP_OFF, file);
	for (line = must(screen->text); *line && --rows > 0;) {
		int length = (int)strcspn(line, "\n");

		fprintf(file, CLEAR_LINE "%.*s\n", length, line);
		line += length + (line[length] == '\n');
	}
	fputs(CLEAR_BELOW WRAP_ON, file);
	free(screen->text);
}

void screen_wait(struct screen *screen, uint64_t until)
{
	struct termios modes = screen->saved;
	char key;

	/* Each time, because the shell resets the modes when the job is suspended. */
	modes.c_lflag &= ~(ICANON | ECHO);
	modes.c_cc[VMIN] = 1;
	if (screen->keys && in_foreground() && !tcsetattr(STDIN_FILENO, TCSANOW, &modes)) {
		while (stop_wait(STDIN_FILENO, until) && read(STDIN_FILENO, &key, 1) == 1)
			if (key == 'q')
				stop_request();
	}
	stop_wait(-1, until);
}
