#!/usr/bin/env bats
# Mono's own tools take the AOT profiles that pt writes.

load ../helper

AOT=$DATA/aotprofile

# The program that app-1.aprof (no argument) and app-2.aprof (one) are of.
build_program() {
	cat >Lib.cs <<-'EOF'
		namespace Lib {
		public class Box<T> { public T V; public T Get() { return V; } }
		public static class Tools {
			public static int Größe(int n) { return n + 1; }
			public static int Twice(int n) { return 2 * n; }
			public static int Unused(int n) { return -n; }
			public static T Same<T>(T x) { return x; }
		}
		}
	EOF
	cat >App.cs <<-'EOF'
		struct Point { public int X; }
		class App {
			static void Main(string[] a) {
				Lib.Tools.Same(new Lib.Box<int>().Get());
				Lib.Tools.Same(new Point());
				if (a.Length > 0) Lib.Tools.Größe(1); else Lib.Tools.Twice(1);
			}
		}
	EOF
	mcs -codepage:utf8 -target:library Lib.cs
	mcs -codepage:utf8 -nowarn:649 -r:Lib.dll App.cs
}

# added PROFILE ASSEMBLY: how many methods the compiler takes from the profile.
added() {
	mono --aot="profile=$1,profile-only" "$2" >aot.log
	sed -n 's/^Added \([0-9]*\) methods from profile.*/\1/p' aot.log
}

@test "aprofutil lists the same methods and types, non-ASCII names too" {
	export LC_ALL=C.UTF-8
	for file in shop.aotprofile app-2.aprof unicode.aotprofile; do
		pt-decode "$AOT/$file" | pt-encode -o ours.aprof
		aprofutil -m "$AOT/$file" >want
		aprofutil -m ours.aprof | diff want -
		diff <(aprofutil -t "$AOT/$file" | sort -u) \
			<(aprofutil -t ours.aprof | sort -u)
	done
	grep -P '[^\x00-\x7f]' want
}

@test "the AOT compiler takes a profile that was merged and stripped" {
	build_program
	pt-merge "$AOT"/app-[12].aprof >merged
	pt-encode -o whole.aprof merged
	pt-filter --exact --exclude-module App merged | pt-encode -o stripped.aprof

	[[ $(added "$AOT/app-1.aprof" Lib.dll) == 1 ]]
	[[ $(added stripped.aprof Lib.dll) == 2 ]]
	nm Lib.dll.so >symbols
	grep Lib_Tools_Twice symbols
	grep Lib_Tools_Gr symbols
	run -1 grep Lib_Tools_Unused symbols
	(($(added stripped.aprof App.exe) == $(added whole.aprof App.exe) - 1))
}
