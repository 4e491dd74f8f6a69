# SPDX-License-Identifier: GPL-2.0
# Figures are {ROW: {SIDE: NUMBER}}, and a table is an array of rows of strings, headings first.

# From lines of "ROW SIDE NUMBER"; a later line replaces an earlier one.
def figures:
	reduce (split("\n")[] | select(. != "") | split(" ")) as [$row, $side, $number]
		({}; .[$row][$side] = ($number | tonumber));

# Whether the row of this name is in instructions, or with HOST=1 in nanoseconds.
def is_cost: test("^native-|-bytes$") | not;
def costs: with_entries(select(.key | is_cost));

def compared($targets):
	. as $all | $targets | costs | with_entries(.value = $all[.key] | select(.value));
def extra($targets): with_entries(select(($targets | costs)[.key] | not));

def commas:
	if . == null then "-"
	else round | tostring | until(test("^-?\\d{1,3}(,|$)"); sub("(?<a>\\d)(?<b>\\d{3})(?<c>,|$)";
		"\(.a),\(.b)\(.c)"))
	end;
def hundredths: (. * 100 | round) as $n | "\($n / 100 | floor).\($n % 100 + 100 | tostring | .[1:])";

def peers: del(.evsched) | to_entries | sort_by(.value);
def peer_list: peers | map("\(.key) \(.value | commas)") | join(", ");
def ratio: if .evsched and peers[0].value > 0 then .evsched / peers[0].value else null end;
def ratio_text: ratio | if . then hundredths else "-" end;

# The most that evsched's side of $row may be. A target has a fixed "most", or a "share" of the best
# peer, "of" one peer, or of our side of another "row", and then may add a "plus".
def limit($row; $target):
	if .place == "host" and ($row | is_cost) and ($target.most or $target.plus) then null
	elif $target.most then $target.most
	else (if $target.row then .[$target.row].evsched
		elif $target.of then .[$row][$target.of]
		else .[$row] | peers[0].value end)
		| if . then . * $target.share + ($target.plus // 0) else null end
	end;

def verdict($row; $target):
	($target and .[$row].evsched) as $judged | (if $judged then limit($row; $target) else null end)
	as $limit
	| if $limit | not then "-"
	elif .[$row].evsched <= $limit then "yes"
	else "no: over \($limit | commas)" end;

# A table of the named rows. A column of targets or aims that none of them has is left out.
def beside_peers($rows; $targets):
	[["Row", "evsched", "Ratio", "Target", "Met", "Aim", "Peers, best first"]]
	+ [$rows[] as $row | $targets[$row] as $target
		| [$row, (.[$row] | (.evsched | commas), ratio_text), $target.text // "-",
			verdict($row; $target), ($target.aim | strings // commas), (.[$row] | peer_list)]]
	| transpose | map(select((.[0] | IN("Target", "Met", "Aim") | not) or any(.[1:][]; . != "-")))
	| transpose;

def comparison($targets): beside_peers(compared($targets) | keys_unsorted; $targets);

def headline:
	[["Row", "evsched", "Ratio", "Best peer"]]
	+ [("flood", "flood-p99", "chain", "burst-64", "timer-rearm", "fd-hop", "process-stream") as $row
		| .[$row] | [$row, (.evsched | commas), ratio_text,
			(peers[0] | "\(.key) \(.value | commas)")]];

def is_wide: has("10");

def rows_named(chosen):
	[to_entries[] | select((.value | objects | is_wide | not) and (.key | chosen)).key];

def wide(chosen):
	[["Shape", "10", "10,000", "1,000,000"]]
	+ (to_entries | map(select((.value | objects | is_wide) and (.key | chosen))
		| [.key, (.value | .["10"], .["10000"], .["1000000"] | commas)]));

def other($targets):
	beside_peers(extra($targets) | rows_named(test("^(native|js|kernel-js)-") | not); $targets);
def native($targets): beside_peers(rows_named(test("^(native|js)-")); $targets);
def js_counted: beside_peers(rows_named(startswith("kernel-js-")); {});

def right_aligned: test("^(evsched|Ratio|Aim|[0-9,]+)$");

def plain:
	(transpose | map(map(length) | max)) as $widths | .[0] as $headings
	| map(to_entries | map((" " * ($widths[.key] - (.value | length)) // "") as $gap
		| if $headings[.key] | right_aligned then $gap + .value else .value + $gap end)
		| join("  ") | sub(" +$"; ""))
	| join("\n");

# Nothing for a table without figures.
def markdown:
	select(length > 1)
	| [.[0], (.[0] | map(if right_aligned then "---:" else "---" end))]
	+ (.[1:] | map(.[0] |= "`\(.)`"))
	| map("| " + join(" | ") + " |") | join("\n");

def as_text($targets):
	(if .place == "guest" then "Instructions" else "Nanoseconds" end) as $unit
	| ["\($unit) for each callback; the ratio is to the best peer", comparison($targets)],
	["Other figures", other($targets)],
	["\($unit) for each item, by the number pending", wide(true)],
	["\($unit) for each callback of a script", js_counted],
	["Nanoseconds on this machine, in-process engine", native($targets)]
	| select(.[1] | length > 1) | "\n\(.[0])\n\(.[1] | plain)";

# A bar for each row, from the best peer's cost to evsched's, on a logarithmic scale.
def chart:
	[to_entries[] | select(.value | ratio)] as $rows
	| (($rows | length) * 24 + 50) as $bottom
	| def x: 370 + 50 * ([([log2, -4.4] | max), 4.4] | min) | round;
	def text($x; $y; $anchor): "<text x=\"\($x)\" y=\"\($y)\" text-anchor=\"\($anchor)\">\(.)</text>";
	"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"800\" height=\"\($bottom + 30)\""
		+ " font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">",
	"<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>",
	("The cost of evsched as a share of the best peer's, in instructions. Left is cheaper."
		| text(12; 24; "start")),
	([[0.0625, "1/16"], [0.125, "1/8"], [0.25, "1/4"], [0.5, "1/2"], [1, "1"], [2, "2"], [4, "4"],
		[8, "8"], [16, "16"]][] | (.[0] | x) as $x
		| "<path d=\"M\($x) 42V\($bottom)\" stroke=\"\(if .[0] == 1 then "#222" else "#ddd" end)\"/>",
		(.[1] | text($x; $bottom + 18; "middle"))),
	($rows | keys[] as $i | .[$i] | ($i * 24 + 50) as $y | (.value | ratio) as $ratio
		| (.key | text(12; $y + 13; "start")),
		"<path d=\"M370 \($y + 8)H\($ratio | x)\" stroke-width=\"16\""
			+ " stroke=\"\(if $ratio > 1 then "#d55e00" else "#0072b2" end)\"/>",
		(.value | "\(ratio_text) of \(peers[0].key) (\(peers[0].value | commas))"
			| text(600; $y + 13; "start"))),
	"</svg>";
