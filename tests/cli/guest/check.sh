# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "evsched check", and what the other commands say when the machine lacks something.

# A case that changes the machine leaves it as it was, even if it fails.
undoing() {
	local undo=$1
	shift
	(
		trap 'eval "$undo"' EXIT
		"$@"
	)
}

test_a_good_machine() {
	expect 0 evsched check
	has out '^ok +module'
	has out '^ok +device'
	has out '^ok +netlink'
	has out '^ok +bpf'
	expect 0 as-user member evsched check -f json
	holds out '.checks | map({ (.name): .verdict }) | add | .device == "ok" and .bpf == "note"'
}

test_a_user_outside_the_group() {
	expect 3 as-user outsider evsched check
	has out '^lacking +device .*you are not in the group evsched'
	has out 'fix: .*usermod -aG evsched outsider'
	refuses 3 'usermod -aG evsched outsider' as-user outsider evsched submit task:a
	refuses 3 'no permission' as-user outsider evsched submit --to ui task:a
	refuses 3 'no permission' as-user outsider evsched serve ui
}

test_a_login_from_before_joining_the_group() {
	expect 3 /usr/bin/setpriv --reuid 1000 --regid 1000 --clear-groups evsched check
	has out 'fix: log in again'
}

closed_device() {
	chmod 600 /dev/evsched
	expect 3 as-user member evsched check
	has out 'fix: .*chmod 660 /dev/evsched'
}

test_a_device_without_its_udev_rule() {
	undoing 'chmod 660 /dev/evsched' closed_device
}

hidden_device() {
	mv /dev/evsched /dev/evsched.away
	refuses 3 'loaded, but /dev/evsched is missing' evsched serve ui
}

test_a_container_without_the_device() {
	undoing 'mv /dev/evsched.away /dev/evsched' hidden_device
}

other_release() {
	echo 0.0.9 >version
	mount --bind version /sys/module/evsched/version
	expect 3 evsched check
	has out '^lacking +module +the loaded module \(0\.0\.9\) does not match these tools'
}

test_a_module_of_another_release() {
	undoing 'umount /sys/module/evsched/version' other_release
}

no_module() {
	rmmod evsched
	expect 3 evsched check
	has out '^lacking +module .*not loaded'
	has out 'fix: .*modprobe evsched'
	lacks out signature
	for command in 'submit --engine kernel task:a' 'submit --to ui task:a' 'serve ui' stat \
		'stat --alerts' 'cancel ui 2' 'set ui hidden=1'; do
		# shellcheck disable=SC2086
		refuses 3 'modprobe evsched' evsched $command
	done
	expect 0 evsched submit -f order task:a
	lines_are out a
	has err 'using the in-process engine'
}

test_no_module() {
	undoing evsched-load no_module
}
