# shellcheck shell=bash
# Timelines of a game's capture of 10 million blocks, beside pt-top. A window
# should take no more than twice its time, and 64 MB.

read -r _ frames _ < <(make-game $((10000000 * SCALE)) timeline.prof)
end=$(pt-decode timeline.prof | sed -n '1 s/.*\tduration=\([0-9]*\).*/\1/p')
window="--since $((end / 2))ns --until $((end / 2 + end / 100))ns"

expect "the frames of the timeline" "${frames#*=}" \
	"$(pt-timeline timeline.prof | sed -n '1 { s/.*: //; s/ frames.*//; s/,//g; p }')"
peer "A timeline of $((10 * SCALE)) million blocks" "pt-top FILE" "pt-top timeline.prof"
ours "pt-timeline --since T --until T FILE" "pt-timeline $window timeline.prof"
ours "pt-timeline --frame-no worst FILE" "pt-timeline --frame-no worst timeline.prof"
ours "pt-timeline FILE" "pt-timeline timeline.prof"
ours "pt-timeline --svg FILE" "pt-timeline --svg timeline.prof"
rm timeline.prof
