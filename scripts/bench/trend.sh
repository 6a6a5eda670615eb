# shellcheck shell=bash
# A year of nights with ten runs each, beside merely reading them.
nights=$((365 * SCALE))

# 500 functions with 5% noise. One steps up on night 200, and one drifts.
mkdir nights
(cd nights && seq -f %05g "$nights" | xargs mkdir)
awk -v nights="$nights" 'BEGIN {
	for (night = 1; night <= nights; night++)
		for (run = 0; run < 10; run++) {
			file = sprintf("nights/%05d/%d.folded", night, run)
			for (f = 1; f <= 500; f++) {
				weight = 100000 / (f + 20) * (0.95 + rand() / 10)
				if (f == 5 && night >= 200) weight *= 1.2
				if (f == 9) weight *= 1 + night / nights / 10
				printf "main;loop;system%d;module%d;function%d %d\n", f % 7, f % 49, f, weight >file
			}
			close(file)
		}
}'

expect 'the changes' 'function5 step nights/00200 function9 drift' \
	"$(pt-trend --format tsv nights/* | sed -n 2,3p | cut -f 1-3 | xargs | cut -d ' ' -f 1-5)"
peer "$nights nights of 10 runs" 'pt-top, which only sums them' 'pt-top nights/*'
ours 'pt-trend' 'pt-trend nights/*'
ours 'pt-trend -o trend.svg' 'pt-trend nights/* -o trend.svg'
rm -r nights trend.svg
