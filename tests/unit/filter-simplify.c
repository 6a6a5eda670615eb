#include "base/array.h"
#include "support/check.h"
#include "transform/simplify.h"

static void
check_name(const char *name, const char *want)
{
	struct pt_buf got = {0};

	pt_simplify(&got, pt_cstr(name));
	CHECK_TEXT(pt_buf_str(&got), want);
	pt_buf_free(&got);
}

static void
parameters_and_template_arguments_go(void)
{
	check_name(
	    "std::vector<int, std::allocator<int> >::push_back(int const&)",
	    "std::vector::push_back");
	check_name("A::get[abi:cxx11](void (*)(int)) const &&", "A::get");
	check_name("std::pair<a, b> const& ns::f<(1>2)>(int)", "ns::f");
	check_name("void (anonymous namespace)::f<int>(int)",
	    "(anonymous namespace)::f");
	check_name(
	    "non-virtual thunk to A<int>::f()", "non-virtual thunk to A::f");
	check_name("f(int)::{lambda(char)#1}::operator()(char) const",
	    "f::{lambda#1}::operator()");
	check_name(
	    "main.(*Tree[go.shape.[]int]).Insert", "main.(*Tree).Insert");
	check_name("slices.Sort[...]", "slices.Sort");
	check_name("core::ptr::drop_in_place<Box<dyn Fn() -> u8>>",
	    "core::ptr::drop_in_place");
	check_name("<Vec<T> as Drop>::drop::<u8>", "<Vec as Drop>::drop");
	check_name("(wrapper alloc) List`1<int>:Add (int,byte[])",
	    "(wrapper alloc) List`1:Add");
	check_name("Game.Spawner.<Run>d__12.MoveNext()",
	    "Game.Spawner.<Run>d.MoveNext");
	check_name("<module> (app.py:12)", "<module>");
}

static void
operators_keep_their_signs(void)
{
	check_name("A::operator<(A const&) const", "A::operator<");
	check_name("A::operator->() const", "A::operator->");
	check_name("A<int>::operator[](unsigned long)", "A::operator[]");
	check_name("A::operator==(A const&)", "A::operator==");
	check_name("A::operator bool() const", "A::operator bool");
	check_name("operator new[](unsigned long)", "operator new[]");
	check_name("S& std::operator<< <char>(S&, int)", "std::operator<<");
	check_name("operators<int>::run()", "operators::run");
}

static void
what_each_build_numbers_anew_goes(void)
{
	check_name("parse.isra.0.constprop.12", "parse");
	check_name("parse.part.3.cold", "parse");
	check_name("parse.llvm.1234567890", "parse");
	check_name("parse(char*) [clone .isra.0] [clone .cold]", "parse");
	check_name("std::rt::lang_start::{{closure}}::h0123456789abcdef",
	    "std::rt::lang_start::{{closure}}");
	check_name("a/B$$Lambda$41/0x0000000800c0b000.run", "a/B$$Lambda.run");
	check_name("a.B$$Lambda$7/1831932724::run", "a.B$$Lambda::run");
	check_name("jdk.proxy2.$Proxy87.invoke", "jdk.proxy2.$Proxy.invoke");
	check_name("Player_Update_m0123456789ABCDEF0123456789ABCDEF01234567",
	    "Player_Update");
	check_name(
	    "A+<>c__DisplayClass3_0.<F>b__1 ()", "A+<>c__DisplayClass.<F>b");
}

static void
simple_and_unbalanced_names_stay(void)
{
	static const char *const names[] = {"", "main", "[unknown]",
	    "[libc.so.6]", "(garbage collector)", "-[NSView(Extra) draw:]",
	    "java.lang.String.<init>", "Ljava/util/Date;::<init>",
	    "vfs_read_[k]", "main.run.func1", "main.part", "cache.cold_start",
	    "Object.clone", "core::num::<impl u8>::pow", "a < b", "a->b",
	    "f(int", "A<B<c>"};

	for (size_t i = 0; i < PT_COUNT(names); i++)
		check_name(names[i], names[i]);
}

static void
any_name_gives_some_of_its_bytes_and_never_none(void)
{
	static const char *const parts[] = {"a", "operator", " ", "(", ")", "<",
	    ">", "[", "]", "::", ".cold", " const", "$$Lambda", "$1", "-", "é"};

	for (int round = 0; round < 50000; round++) {
		struct pt_buf name = {0}, got = {0};
		size_t found = 0;

		for (uint32_t n = 1 + random_below(10); n > 0; n--)
			pt_buf_add(&name,
			    pt_cstr(parts[random_below(PT_COUNT(parts))]));
		pt_simplify(&got, pt_buf_str(&name));
		for (size_t i = 0; i < name.len && found < got.len; i++)
			found += name.p[i] == got.p[found];
		CHECK(got.len > 0 && found == got.len);
		pt_buf_free(&name);
		pt_buf_free(&got);
	}
}

int
main(void)
{
	RUN(parameters_and_template_arguments_go);
	RUN(operators_keep_their_signs);
	RUN(what_each_build_numbers_anew_goes);
	RUN(simple_and_unbalanced_names_stay);
	RUN(any_name_gives_some_of_its_bytes_and_never_none);
	return 0;
}
