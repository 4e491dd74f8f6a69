# SPDX-License-Identifier: GPL-2.0
# Turns a header's kernel-doc into one Markdown page. The kernel's own converter writes a page for
# each entry and lives in a 150 MB source package, which a package build should not need.
# Of the headers after the first, it takes only the types that the first one names.

function prose(text) {
	gsub(/&(enum|struct|typedef) /, "", text)
	gsub(/[*<]/, "\\\\&", text)
	gsub(/@[a-z_0-9]+|EVSCHED_[A-Z_0-9]*|evsched_[a-z_]+(\(\))?|-E[A-Z]+/, "`&`", text)
	gsub(/`@/, "`", text)
	sub(/^Return:/, "**Returns**", text)
	return text
}

function finish_entry() {
	state = ""
	if (NR != FNR && api !~ title "[^a-z_]")
		return
	print "\n### " title "\n\n" prose(summary)
	if (declaration != "")
		print "\n```\n" declaration "```"
	print body
}

NR == FNR { api = api $0 "\n" }
NR == 2 && $0 == "/*" { state = "introduction"; next }
state == "introduction" && $0 == " */" {
	print "\n## Synopsis\n\n```\n#include <evsched.h>\n"
	print "cc program.c $(pkg-config --cflags --libs evsched)\n```\n\n## Interface"
	state = ""
}
state == "introduction" { print prose(substr($0, 4)) }

$0 == "/**" { state = "title"; body = declaration = ""; next }
state == "title" {
	title = substr($0, 4, index($0, " - ") - 4)
	summary = substr($0, index($0, " - ") + 3)
	summary = toupper(substr(summary, 1, 1)) substr(summary, 2)
	state = "comment"
	next
}
state == "comment" && $0 == " */" { state = "declaration"; next }
state == "comment" && match($0, /^ \* @[A-Za-z_0-9.]+: /) {
	body = body "\n\n`" substr($0, 5, RLENGTH - 6) "`\n: " prose(substr($0, RLENGTH + 1))
	next
}
state == "comment" {
	sub(/^ \*[ \t]*/, "")
	body = body "\n" prose($0)
}
state == "declaration" {
	if ($0 == "" || $0 == "{") {
		finish_entry()
		next
	}
	sub(/ EVSCHED_HOT;/, ";")
	declaration = declaration $0 "\n"
}
