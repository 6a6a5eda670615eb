#!/usr/bin/env bats
# Tracy's blocks are unpacked on a second thread once there are more than 16.

load helper

@test "blocks that are unpacked on two threads lose no zone" {
	for codec in "" -l; do
		read -r zones _ wall _ < <("$BUILD/bench/make-tracy" $codec 100000 game.tracy)
		pt-top --format tsv game.tracy >top
		[[ $(sum calls <top) == "${zones#*=}" && $(sum self <top) == "${wall#*=}" ]]
	done
}

@test "a failure stops the thread that unpacks" {
	"$BUILD/bench/make-tracy" 100000 game.tracy
	head -c 400000 game.tracy >cut.tracy
	run -2 pt-top cut.tracy
	[[ $output == "pt-top: cut.tracy: byte "*": cut short"* ]]
	run -2 pt-top --max-memory 200K game.tracy
	[[ $output == *"needs more than the memory limit"* ]]
}
