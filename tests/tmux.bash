# Driving a program on a terminal, in a tmux server that is the test's own.

term() {
	LC_ALL=C.UTF-8 tmux -u -f /dev/null -S "$TMUX_SOCKET" "$@"
}

# start COMMAND [COLUMNS ROWS]: run it from an interactive shell, then print
# "status N". The terminal's modes from before it are in the file modes.
start() {
	stop
	# The test's own folder may have too long a path for a socket.
	TMUX_SOCKET=$(mktemp -d /tmp/pt-tmux.XXXXXX)/socket
	printf 'PS1="ready> " TERM=screen-256color\nstty -g >modes\n' >rc
	term new-session -d -x "${2:-80}" -y "${3:-24}" -c "$PWD" \
		env -u NO_COLOR HISTFILE= PATH="$PATH" bash --noediting --rcfile rc 3>&-
	printf '%s\n' "$1" >command.sh
	# shellcheck disable=SC2016
	press 'eval "$(<command.sh)"; echo "status $?"' Enter
}

stop() {
	[[ -n ${TMUX_SOCKET-} ]] || return 0
	term kill-server || :
	rm -rf "${TMUX_SOCKET%/*}"
	TMUX_SOCKET=
}

teardown() {
	stop
}

# press KEY...: each is a name that tmux knows, such as Enter, or else text.
press() {
	term send-keys -- "$@"
}

# mouse_event CODE X Y: as terminals of this type send it.
mouse_event() {
	# shellcheck disable=SC2046
	term send-keys -H 1b 5b 4d $(printf '%x ' $((32 + $1)) $((32 + $2)) $((32 + $3)))
}

# mouse BUTTON X Y [END_X]: press and release; 0 is left, 64 the wheel up.
mouse() {
	mouse_event "$1" "$2" "$3"
	(($1 >= 64)) || mouse_event 3 "${4:-$2}" "$3"
}

# screen [OPTION...]: its text; with -e, its colours too.
# shellcheck disable=SC2120
screen() {
	term capture-pane -p "$@"
}

# eventually COMMAND...: wait for up to a minute until it succeeds.
eventually() {
	local deadline=$((SECONDS + 60))

	until "$@"; do
		if ((SECONDS > deadline)); then
			echo "gave up waiting for: $*"
			screen
			return 1
		fi
		sleep 0.05
	done
}

has_line() {
	LC_ALL=C.UTF-8 grep -qE -e "$1" <<<"$(screen)"
}

# see REGEX...: wait until the screen has a line that matches each.
see() {
	for regex; do
		eventually has_line "$regex" || return
	done
}
