# Turn the examples of a man page or README into a shell script. A line that
# starts with "$ " is a command, "> " continues it, and the rest is its output.

function flush() {
	if (command == "")
		return
	print "read -r -d '' want <<'END OF OUTPUT' || :"
	print output "END OF OUTPUT"
	print "read -r -d '' command <<'END OF COMMAND' || :"
	print command "\nEND OF COMMAND"
	print "example \"$command\" \"$want\""
	command = output = ""
}

/^\.Bd -literal/ || /^```console/ { inside = 1; next }
/^\.Ed/ || /^```/ { flush(); inside = 0 }
!inside { next }
FILENAME !~ /\.md$/ { gsub(/\\&/, ""); gsub(/\\e/, "\\") }
/^\$ / { flush(); command = substr($0, 3); next }
/^> / && command != "" && output == "" { command = command "\n" substr($0, 3); next }
command != "" { output = output $0 "\n" }
