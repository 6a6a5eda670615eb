#!/usr/bin/env bats
# Installing, packaging and completions.

load ../helper
load ../tmux

in_root() {
	env -u MAKEFLAGS make -s -C "$ROOT" B="${PT_BUILD:-build}" "$@"
}

# installed_works PREFIX: every tool is there with its page, and the README's
# pipeline, pt-report and pt-view work with nothing from the checkout.
installed_works() {
	local alone=(env -i PATH="$1/bin:/usr/bin:/bin") source tool

	for source in "$ROOT"/cmd/pt-*.c; do
		tool=$(basename "$source" .c)
		[[ -x $1/bin/$tool && -s $1/share/bash-completion/completions/$tool ]]
		compgen -G "$1/share/zsh/*/_$tool"
		compgen -G "$1/share/man/man1/$tool.1*"
	done
	compgen -G "$1/share/man/man7/pt.7*"

	cp "$1/share/doc/pt/game.prof" .
	"${alone[@]}" sh -c 'pt-decode game.prof | pt-filter -f Render | pt-top --format tsv' >top
	[[ $(cell Render calls <top) == 151 ]]

	"${alone[@]}" pt-report game.prof -o report.html
	grep -q collectGarbage report.html
	grep -q '<script' report.html

	start "'$1/bin/pt-view' game.prof"
	see '51\.4 ms .* Audio thread loop'
	press q
	see '^status 0'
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
	installed_works "$PWD/a stage/opt/pt"
	in_root uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/pt
	[[ $(find "a stage" -type f) == "" ]]
}

@test "the Debian package names its libraries, and its tools work" {
	in_root deb
	deb=("$BUILD"/pt_*.deb)
	for library in libarchive libdeflate libdw libncursesw libpcre2 libyajl zlib; do
		dpkg-deb --field "${deb[0]}" Depends | grep -q "$library"
	done
	dpkg-deb --extract "${deb[0]}" root
	installed_works "$PWD/root/usr"
}

@test "a clone from a git URL builds and installs, and works once it is gone" {
	git clone -q "file://$ROOT" clone
	# A source archive has no history either.
	rm -rf clone/.git
	env -u MAKEFLAGS CFLAGS=-O0 clone/scripts/demo >shown
	grep -q ' drawMesh$' shown
	env -u MAKEFLAGS CFLAGS=-O0 make -s -C clone install PREFIX="$PWD/prefix"
	rm -rf clone
	installed_works "$PWD/prefix"
}

@test "the source archive has every file of the last commit" {
	in_root dist
	version=$(pt-top --version)
	tar -tf "$BUILD/pt-${version##* }.tar.gz" | grep -v '/$' | cut -d / -f 2- | sort >packed
	grep -qx cmd/pt-top.c packed
	git -C "$ROOT" ls-tree -r --name-only HEAD | sort | diff - packed
}

@test "bash completes flags, their choices and commands" {
	in_root completions
	[[ $(offers pt-top --so) == --sort ]]
	[[ $(offers pt-top -s '') == "self total calls name" ]]
	[[ $(offers pt-encode --to pp) == pprof ]]
	[[ $(offers pt-bundle ver) == verify ]]
	[[ $(offers pt-bundle --to tar.z) == tar.zst ]]
	[[ $(offers pt-top --from tr) == tracy ]]
	[[ $(offers pt-stat --by '') == label: ]]
	[[ $(offers pt-merge --drop '') == "threads labels" ]]
	[[ $(offers pt-trend --over '') == "file label: frame" ]]
	[[ $(offers pt-view --frame-no '') == worst ]]
	for tool in "$BUILD"/bin/pt-*; do
		"$tool" --help >help
		if grep -q 'all filters of pt-filter' help; then
			pt-filter --help >>help
		fi
		diff <(grep -oP '^  (-., |    )\K--\S+' help | sort -u) \
			<(offers "${tool##*/}" -- | tr " " "\n" | sort)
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
