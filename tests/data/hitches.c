/*
 * A game loop of 600 frames at 60 a second, on five threads, that prints its
 * own profile as a stream. It has three faults:
 *
 *  - twice, Streamer holds the asset lock while it decompresses a texture;
 *  - Autosave runs on the main thread every 60 frames;
 *  - particles leak, so Particles grows from 0.1 ms to 1.3 ms.
 *
 * Work is sleep, so that the threads overlap on any number of processors.
 *
 *	cc -pthread hitches.c && ./a.out | zstd -19 >hitches.pts.zst
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

#define FRAMES 600
#define PERIOD 16667 /* all times are in microseconds */
#define THREADS 5

struct record {
	char kind; /* the letter of its line */
	const char *name;
	long start, value, in_callees; /* the value is a duration or a count */
	struct record *caller;
	int node;
};

static struct thread {
	const char *name;
	struct record records[32 * FRAMES], *open;
	int count;
	sem_t wake;
} threads[THREADS];

static _Thread_local struct thread *self;
static pthread_mutex_t assets = PTHREAD_MUTEX_INITIALIZER;
static atomic_int frame;
static long origin;

static long
now(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000 + t.tv_nsec / 1000 - origin;
}

static void
pass(long time)
{
	nanosleep(&(struct timespec){0, time * 1000}, NULL);
}

static struct record *
record(char kind, const char *name, long start, long value)
{
	self->records[self->count] =
	    (struct record){kind, name, start, value, 0, self->open, 0};
	return &self->records[self->count++];
}

static void
enter(const char *name)
{
	self->open = record('S', name, now(), 0);
}

static void
leave(void)
{
	struct record *span = self->open;

	span->value = now() - span->start;
	if ((self->open = span->caller) != NULL)
		self->open->in_callees += span->value;
}

static void
work(const char *name, long time)
{
	enter(name);
	pass(time);
	leave();
}

/* Returns 0 once the game is over. */
static int
await(const char *name)
{
	if (name != NULL)
		enter(name);
	sem_wait(&self->wake);
	if (name != NULL)
		leave();
	return frame < FRAMES;
}

static void
lock_assets(void)
{
	const long start = now();

	if (pthread_mutex_trylock(&assets) != 0) {
		pthread_mutex_lock(&assets);
		record('W', NULL, start, now() - start);
	}
}

static int
needs_large_texture(void)
{
	return frame == 240 || frame == 437;
}

static void
run_frame(void)
{
	enter("Frame");
	record('C', "particles", now(), 1000 + 20L * frame);
	record('C', "stream queue", now(), needs_large_texture() ? 14 : 1);
	if (frame % 10 == 0 || needs_large_texture())
		sem_post(&threads[2].wake);
	sem_post(&threads[3].wake);
	sem_post(&threads[4].wake);
	enter("Update");
	work("AI", 1500);
	work("Physics", 2000);
	work("Particles", 100 + 1200L * frame / FRAMES);
	leave();
	enter("Lock assets");
	lock_assets();
	pthread_mutex_unlock(&assets);
	leave();
	if (frame % 60 == 59)
		work("Autosave", 12000);
	enter("Render");
	work("Cull", 1200);
	work("Submit", 1800);
	leave();
	sem_post(&threads[1].wake);
	leave();
}

static void
stream_asset(void)
{
	const int large = needs_large_texture();

	enter("StreamAsset");
	work("ReadFile", 2000);
	lock_assets();
	if (large)
		work("DecompressTexture", 25000);
	pthread_mutex_unlock(&assets);
	leave();
}

static void *
run_thread(void *thread)
{
	self = thread;
	while (self == &threads[1] && await("WaitForMain")) {
		enter("RenderFrame");
		work("Draw", 4000);
		leave();
	}
	while (self == &threads[2] && await(NULL))
		stream_asset();
	while (self > &threads[2] && await("Idle"))
		work("Animate", 800);
	return NULL;
}

static int
find_node(const struct record *r)
{
	static const struct record *known[64];
	static int count;
	const int caller = r->caller == NULL ? 0 : r->caller->node;

	for (int id = 1; id <= count; id++)
		if (strcmp(known[id]->name, r->name) == 0)
			return id;
	known[++count] = r;
	printf(
	    "F\t%d\t%s\nN\t%d\t%d\t%d\n", count, r->name, count, caller, count);
	return count;
}

static void
print_thread(struct thread *t, int id)
{
	printf("T\t%d\t%s\ttid=%d\n", id, t->name, 100 + id);
	for (struct record *r = t->records; r < t->records + t->count; r++) {
		if (r->kind != 'W')
			r->node = find_node(r);
		if (r->kind == 'S')
			printf("S\t%d\t%d\t0\t%ld\t%ld\t%ld\t1\n", r->node, id,
			    1000 * r->start, 1000 * r->value,
			    1000 * (r->value - r->in_callees));
		else if (r->kind == 'C')
			printf("C\t%d\t%d\t%ld\ti32\t%ld\n", r->node, id,
			    1000 * r->start, r->value);
		else
			printf("W\t%d\t%ld\t%ld\n", id, 1000 * r->start,
			    1000 * r->value);
	}
}

int
main(void)
{
	static const char *const names[THREADS] = {
	    "Main", "Render", "Streamer", "Worker", "Worker"};
	pthread_t ids[THREADS];

	prctl(PR_SET_TIMERSLACK, 1L);
	origin = now();
	self = threads;
	for (int i = 0; i < THREADS; i++) {
		threads[i].name = names[i];
		sem_init(&threads[i].wake, 0, 0);
		if (i > 0 &&
		    pthread_create(&ids[i], NULL, run_thread, &threads[i]) != 0)
			return 2;
	}
	for (; frame < FRAMES; frame++) {
		const long start = now();

		run_frame();
		if (now() < start + PERIOD)
			pass(start + PERIOD - now());
	}
	for (int i = 1; i < THREADS; i++) {
		sem_post(&threads[i].wake);
		pthread_join(ids[i], NULL);
	}
	printf("PT\t1\tpid=101\tduration=%ld\n", 1000 * now());
	printf("V\twall\tnanoseconds\nV\tcalls\tcount\n");
	for (int i = 0; i < THREADS; i++)
		print_thread(&threads[i], i + 1);
	printf("END\n");
	return 0;
}
