# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# Reading workload files: as people save them, and with each kind of mistake.

# shellcheck source=tests/experiment/workloads.sh
. "$top/tests/experiment/workloads.sh"

clean() {
	workload '[global]' 'duration = 1s' '[input]' 'prio = urgent' 'rate = 120/s' 'work = 200us' \
		'then = draw' '[draw]' 'kind = frame' 'work = 2ms..4ms'
	evsched run w.ini --dry-run >clean
}

reads_as_clean() {
	expect 0 evsched run "$1" --dry-run
	diff clean out
}

# rejects LINE REGEX LINE...: a file of those lines is refused, with that line and that cause.
rejects() {
	local line=$1 cause=$2
	shift 2
	workload "$@"
	refuses 2 "w.ini:$line: .*$cause" evsched run w.ini --engine user
}

test_files_from_windows_and_old_macs_read_the_same() {
	clean
	sed 's/$/\r/' w.ini >crlf.ini
	printf '\xef\xbb\xbf' | cat - crlf.ini >bom.ini
	tr '\n' '\r' <w.ini >cr.ini
	iconv -t UTF-16LE -f UTF-8 bom.ini >utf16le.ini
	iconv -t UTF-16BE -f UTF-8 bom.ini >utf16be.ini
	sed 's/us/\xb5s/' crlf.ini >ansi.ini
	sed 's/ /\xc2\xa0/g' w.ini >pasted.ini
	head -c -1 w.ini >unended.ini
	for file in crlf bom cr utf16le utf16be ansi pasted unended; do
		reads_as_clean $file.ini
	done
	reads_as_clean - <w.ini
}

test_case_comments_blanks_and_micro_signs_do_not_matter() {
	clean
	workload "; $(printf '%0300d' 0)" '[ GLOBAL ] ; all' '  Duration: 1 S' '' '# input' \
		'[input]# keys' $'\tPRIO=Urgent ; first' '    rate = 120 /s # a second' \
		'    work = "200 µs"' '    Then = DRAW,' '[draw]' 'KIND = FRAME' 'work = 2 ms .. 4 ms'
	reads_as_clean w.ini
}

test_a_dry_run_prints_a_file_that_means_the_same() {
	workload '[global]' 'duration = 1.5s' 'paint = 0' 'frame-rate = 59.94Hz' '[loop:x]' \
		'cpus = 0,1,2, 5' 'nice = -3' 'sched = rr' 'sched_prio = 4' 'named = on' \
		'[sender:s]' 'type = thread' '[hog:h]' 'work = 1ms' 'sleep = 1ms..2ms' \
		'[a]' 'rate = 0.5/s' 'arrival = burst' 'sender = s' 'deadline = 3ms' 'after = 1s' \
		'then = b, c' 'cancel = d' '[b]' 'kind = job' 'key = 0' '[c]' 'kind = idle' \
		'timeout = 1min' '[d]' 'every = 1s' 'after = 0' 'continuation = 1' 'chain = 2'
	evsched run w.ini --dry-run >clean
	reads_as_clean clean
	for line in 'cpus = 0-2,5' 'frame-rate = 59.94/s' 'duration = 1500ms' 'burst = 10' 'key = 0' \
		'paint = 0s' 'after = 0s' 'nice = -3' 'then = b,c' 'timeout = 60s'; do
		has clean "^$line$"
	done
	for file in "$examples"/*.ini; do
		evsched run "$file" --dry-run >clean
		reads_as_clean clean
	done
}

test_flags_override_the_file_and_an_empty_value_removes_a_key() {
	clean
	expect 0 evsched run w.ini --dry-run -f json -d 2s --seed 9 --set INPUT.Work=1ms \
		--set input.then= --set input.work=3ms
	holds out '.global.duration == "2s" and .global.seed == "9" and .input.work == "3ms" and
		(.input | has("then") | not)'
	expect 0 evsched run w.ini --dry-run --sweep input.rate=1/s,2/s
	same "$(grep -c '^\[input\]' out) $(grep '^rate' out | xargs)" '2 rate = 1/s rate = 2/s'
}

test_a_mistake_in_a_key_is_refused_with_its_line() {
	rejects 3 "unknown key 'wrok'; did you mean 'work'" '; x' '[a]' 'wrok = 1ms'
	rejects 2 "unknown key 'arival'; did you mean 'arrival'" '[a]' 'arival = poisson'
	rejects 2 "did you mean 'duration'" '[global]' 'duraton = 1s' '[a]'
	rejects 3 "'work' is repeated" '[a]' 'work = 1ms' 'WORK = 2ms'
	rejects 2 'no unit' '[a]' 'work = 5'
	rejects 2 'comma' '[a]' 'work = 1,5ms'
	rejects 2 'comma' '[a]' 'rate = 0,5/s'
	rejects 2 'missing' '[a]' 'work ='
	rejects 2 "'prio' is for kind task" '[a]' 'prio = urgent' 'kind = job'
	rejects 2 "did you mean 'poisson'" '[a]' 'arrival = poison' 'rate = 1/s'
	rejects 2 'needs a rate' '[a]' 'arrival = poisson'
	rejects 3 "either 'rate'" '[a]' 'rate = 1/s' 'every = 1s'
	rejects 2 'no use in a workload' '[a]' 'payload = 1'
	rejects 2 'both work and sleep' '[hog:h]' 'work = 1ms' '[a]'
	rejects 2 'list of CPUs' '[global]' 'cpus = 1-' '[a]'
}

test_a_number_out_of_range_is_refused_with_its_line() {
	for setting in 'rate = 0/s' 'rate = 20000000/s' 'count = 0' 'count = 2000000' 'chain = 0' \
		'work = 2h' 'every = 1us' 'count = 99999999999999999999' 'burst = 70000'; do
		rejects 2 'out of range' '[a]' "$setting"
	done
	for setting in 'duration = 0s' 'duration = 1000h' 'repeat = 0' 'cpus = 5000' \
		'sched-prio = 100' 'frame-rate = 2000/s' 'port-items = 70000'; do
		rejects 2 'out of range' '[global]' "$setting" '[a]'
	done
	rejects 2 'negative' '[a]' 'work = -1ms'
	rejects 2 '-20 to 19' '[global]' 'nice = 20' '[a]'
}

test_a_name_that_leads_nowhere_is_refused_with_its_line() {
	rejects 2 "no section \[drw\]; did you mean 'draw'" '[a]' 'then = drw' '[draw]'
	rejects 2 'no section \[b\]' '[a]' 'cancel = b'
	rejects 2 'no section \[loop:other\]' '[a]' 'loop = other'
	rejects 3 'no section \[sender:net\]' '[a]' 'rate = 1/s' 'sender = net'
	rejects 3 'several loops' '[loop:x]' '[loop:y]' '[a]'
	rejects 5 'another loop' '[loop:x]' '[loop:y]' '[a]' 'loop = x' 'cancel = b' '[b]' 'loop = y'
	rejects 8 'only the real clock' '[global]' 'clock = virtual' 'duration = 1s' '[loop:x]' \
		'[loop:y]' '[a]' 'loop = x' 'then = b' '[b]' 'loop = y'
}

test_a_file_that_is_not_ini_is_refused_with_its_line() {
	rejects 1 'before any \[section\]' 'work = 1ms'
	rejects 2 'expected KEY = VALUE' '[a]' 'work 1ms'
	rejects 1 'expected \[SECTION\]' '[a'
	rejects 1 'expected \[SECTION\]' '[a] work = 1ms'
	rejects 1 'no name' '[]'
	rejects 3 'repeated section \[a\], first on line 1' '[a]' '[b]' '[a]'
	rejects 1 'the most is 31' "[$(printf '%040d' 0)]"
	rejects 1 'not UTF-8' $'[caf\xe9]'
	rejects 1 'letters, digits' '[loop:a b]' '[a]'
	rejects 2 'longer than' '[a]' "then = $(printf '%0200d' 0)"
	printf '[a]\nwork\0' >w.ini
	refuses 2 'w.ini:2: not a text file' evsched run w.ini
	: >w.ini
	refuses 2 'w.ini: there is nothing to run' evsched run w.ini
	refuses 2 'none.ini.*No such file' evsched run none.ini
	refuses 2 'Is a directory' evsched run .
}

test_limits_are_refused_and_a_file_just_within_them_runs() {
	refuses 2 'at most 1 MiB' evsched run /dev/zero
	seq 1001 | sed 's/.*/[s&]/' >w.ini
	refuses 2 'w.ini:1001: .*at most 1000 sections' evsched run w.ini
	seq 1000 | awk '{ print "[s" $1 "]"; if ($1 < 1000) print "then = s" $1 + 1 }' >w.ini
	simulate -f order
	same "$(wc -l <out) $(tail -n 1 out)" '1000 s1000'
}

test_what_cannot_end_needs_a_duration() {
	rejects 4 'cycle needs a duration' '[start]' 'then = a' '[a]' 'then = b' '[b]' 'then = a'
	simulate -d 3us -f order
	lines_are out 'start a b a'
	rejects 2 'cycle needs a duration' '[a]' 'then = a'
	rejects 4 'never ends' '[global]' 'clock = virtual' '[a]' 'every = 1s'
	rejects 4 'hidden loop' '[global]' 'hidden = 1' '[a]' 'kind = frame'
	workload '[a]' 'rate = 1/s'
	refuses 2 'a sweep needs a duration' evsched run w.ini --sweep a.work=1ms,2ms
}

test_a_cycle_that_nothing_leads_into_starts_at_its_first_section() {
	workload '[tail]' '[b]' 'then = a' '[a]' 'then = b, tail'
	simulate -d 3us -f order
	lines_are out 'b a b tail'
}

test_a_mistake_in_a_flag_names_the_flag_and_nothing_runs() {
	clean
	refuses 2 "^evsched.*--set inptu.work=1ms: .*did you mean 'input'" \
		evsched run w.ini --set inptu.work=1ms
	refuses 2 "--set input.wrok=: unknown key" evsched run w.ini --set input.wrok=
	refuses 2 'SECTION.KEY=VALUE' evsched run w.ini --set work=1ms
	refuses 2 '--duration 5: .*no unit' evsched run w.ini -d 5
	refuses 2 '--sweep input.work=2: .*no unit' evsched run w.ini -d 1h --sweep input.work=1ms,2
	refuses 2 'none empty' evsched run w.ini --sweep input.work=1ms,
	refuses 2 'twice' evsched run w.ini --sweep input.work=1ms,1ms
	refuses 2 'sweeps one key' evsched run w.ini --sweep input.work=1ms --sweep draw.work=1ms
	refuses 2 "did you mean 'edf'" evsched run w.ini --dry-run --policy efd
	echo precious >old.json
	refuses 2 'unknown label' evsched run w.ini -d 1h -o old.json --fail-if 'x.ran>0'
	lines_are old.json precious
}
