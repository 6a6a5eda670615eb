#!/usr/bin/env bats
# Installing, packaging and completions.

load ../helper

in_root() {
	env -u MAKEFLAGS make -s -C "$ROOT" B="${PT_BUILD:-build}" "$@"
}

# The README's pipeline works with only this folder of tools, and this capture.
pipeline_works() {
	env -i PATH="$1:/usr/bin:/bin" sh -c \
		"pt-decode '$2' | pt-filter -f Render | pt-top --format tsv" >top
	[[ $(cell Render calls <top) == 151 ]]
}

# What bash offers for the last of these words.
offers() {
	COMP_CWORD=$(($# - 1)) bash -c '
		source "$BUILD/completions/bash/$1"
		"_${1//-/_}" "$1" "${@: -1}" "${@: -2:1}"
		echo "${COMPREPLY[*]}"' bash "$@"
}

@test "make install honours PREFIX and DESTDIR, and uninstall undoes it" {
	in_root install DESTDIR="$PWD/a stage" PREFIX=/opt/pt
	prefix="$PWD/a stage/opt/pt"
	pipeline_works "$prefix/bin" "$prefix/share/doc/pt/game.prof"
	for tool in "$prefix"/bin/*; do
		[[ -s $prefix/share/man/man1/${tool##*/}.1 ]]
	done
	[[ -s $prefix/share/man/man7/pt.7 ]]
	in_root uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/pt
	[[ $(find "a stage" -type f) == "" ]]
}

@test "the Debian package names its libraries, and its tools work" {
	in_root deb
	deb=("$BUILD"/pt_*.deb)
	for library in libarchive libdeflate libdw libpcre2 libyajl zlib; do
		dpkg-deb --field "${deb[0]}" Depends | grep -q "$library"
	done
	dpkg-deb --extract "${deb[0]}" root
	pipeline_works "$PWD/root/usr/bin" root/usr/share/doc/pt/game.prof
}

@test "the source archive builds away from the checkout" {
	in_root dist
	tar -xf "$BUILD"/pt-*.tar.gz
	cd pt-*
	env -u MAKEFLAGS CFLAGS=-O0 scripts/demo >shown
	grep -q ' drawMesh$' shown
}

@test "bash completes flags, their choices and commands" {
	in_root completions
	[[ $(offers pt-top --so) == --sort ]]
	[[ $(offers pt-top -s '') == "self total calls name" ]]
	[[ $(offers pt-encode --to pp) == pprof ]]
	[[ $(offers pt-bundle ver) == verify ]]
	for tool in "$BUILD"/bin/pt-*; do
		[[ $(offers "${tool##*/}" --) == "$("$tool" --help |
			grep -oP '^  (-., |    )\K--\S+' | xargs)" ]]
	done
}

@test "zsh completes flags and their choices" {
	in_root completions
	cat >typing <<-'END'
		zmodload zsh/zpty
		zpty shell zsh -f
		zpty -w shell "fpath=($BUILD/completions/zsh \$fpath)"
		zpty -w shell 'autoload compinit; compinit -uD'
		for tool in $BUILD/bin/pt-*; do
			zpty -w shell "${tool:t}() { echo \"got <\$*>\" }"
			zpty -w shell "${tool:t} --vers"$'\t'
		done
		zpty -w shell $'pt-top --sort tot\t'
		zpty -w shell exit
		zpty -r shell
	END
	timeout 60 zsh typing >seen
	tools=("$BUILD"/bin/pt-*)
	[[ $(grep -ac 'got <--version>' seen) == "${#tools[@]}" ]]
	grep -aq 'got <--sort total>' seen
}
