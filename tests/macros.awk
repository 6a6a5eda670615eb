# Find text that mdoc will take for markup, in pages that are valid all the
# same. Prints FILE:LINE: PROBLEM for each, and then exits 1.

function set(names, into,    n, list) {
	for (n = split(names, list); n > 0; n--)
		into[list[n]]
}

function report(problem) {
	print FILENAME ":" FNR ": " problem
	bad = 1
}

BEGIN {
	# mdoc calls these wherever they stand on a macro line.
	set("Ac Ad An Ao Ap Aq Ar At Bc Bo Bq Brc Bro Brq Bsx Bx Cd Cm Dc Do Dq " \
	    "Dv Dx Ec Em En Eo Er Es Ev Fa Fc Fl Fn Fr Ft Fx Ic In Li Lk Ms Mt Nm " \
	    "No Ns Nx Oc Oo Op Ot Ox Pa Pc Pf Po Pq Qc Ql Qo Qq Sc So Sq Sx Sy Ta " \
	    "Tn Ux Va Vt Xc Xo Xr", callable)
	# The ones that this manual calls in the middle of a line.
	set("Ar Cm Dq Em Ev Fl Ic Li Nm No Ns Oc Oo Op Pa Pq Ql Sx Sy Ta Xc Xo Xr", usual)
	# These enclose all the rest of their line.
	set("Dq Pq Ql Qq Sq", enclosing)
	set(".Bl .Bd .Dd .Dt .Nd .Os .\\\"", unparsed)
}

/^\.Bd/ { literal = 1 }
/^\.Ed/ { literal = 0 }
/^'/ { report("a line that starts with ' is taken for a request") }
/\\($|[nt0dsu ])/ && literal { report("write a backslash as \\e") }
!/^\./ || $1 in unparsed { next }

{
	open = ""
	for (i = 1; i <= NF; i++) {
		word = i == 1 ? substr($1, 2) : $i
		if (i > 1 && word in callable) {
			if ($1 ~ /^\.S[hs]$/ || !(word in usual) ||
			    word == "No" && $(i + 1) ~ /^[a-z]/ && $(i - 1) ~ /^(\.It|Ta|\.?Dq)$/)
				report(word " is taken for a macro; write \\&" word)
			else if (open != "" && (word in enclosing && open != "Pq" || word == "Ta"))
				report(open " is still open at " word)
		}
		if (word in enclosing) {
			open = word
			if (word != "Pq" && $(i + 1) ~ /^[][().,;:?!]$/)
				report($(i + 1) " falls outside the quotes; write \\&" $(i + 1))
		}
		if (open != "" && word ~ /^"/)
			report("the double quotes are swallowed; write \\(dq")
	}
}

END { exit bad }
