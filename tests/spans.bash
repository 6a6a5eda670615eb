# Streams of spans for the tests of pt-stat and pt-frames.

# spans: a stream from lines of THREAD STACK START DURATION SELF [CALLS], in
# which a stack is spelled a/b/c and a thread NAME or NAME:TID.
spans() {
	awk -v OFS='\t' '
		BEGIN { print "PT\t1\nV\twall\tns\nV\tcalls\tcount" }
		!($1 in thread) {
			tid = split($1, parts, ":") == 2 ? "\ttid=" parts[2] : ""
			print "T", thread[$1] = ++threads, parts[1] tid
		}
		{
			at = 0
			depth = split($2, names, "/")
			for (i = 1; i <= depth; i++) {
				print "F", ++nodes, names[i]
				print "N", nodes, at, nodes
				at = nodes
			}
			print "S", at, thread[$1], 0, $3, $4, $5, (NF > 5 ? $6 : 1)
		}
		END { print "END" }'
}

# columns NAME...: those columns of the tsv on standard input, without titles.
columns() {
	WANTED=$* awk -F'\t' '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		{
			n = split(ENVIRON["WANTED"], names, " ")
			for (i = 1; i <= n; i++)
				printf "%s%s", (names[i] in at ? $at[names[i]] : "?"),
					(i < n ? " " : "\n")
		}'
}

# widest: the most characters in a line of standard input.
widest() {
	LC_ALL=C.UTF-8 wc -L
}

samples() {
	printf 'PT\t1\nV\tn\tcount\nF\t1\tf\nN\t1\t0\t1\nS\t1\t0\t0\t\t\t3\nEND\n'
}
