/* A program to profile: one hot call is inlined, and one is not. */
#include <pthread.h>

static volatile unsigned sink;

static inline __attribute__((always_inline)) void
attract(unsigned steps)
{
	for (unsigned i = 0; i < steps; i++)
		sink += i * i;
}

static __attribute__((noinline)) void
integrate(void)
{
	attract(90000000);
}

static __attribute__((noinline)) void *
collide(void *unused)
{
	for (unsigned i = 0; i < 30000000; i++)
		sink ^= i;
	return unused;
}

int
main(void)
{
	pthread_t worker;

	pthread_create(&worker, NULL, collide, NULL);
	pthread_join(worker, NULL);
	integrate();
	return 0;
}
