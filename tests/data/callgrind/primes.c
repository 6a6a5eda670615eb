/* Counts the primes below a limit. */
static int
is_prime(int n)
{
	for (int i = 2; i * i <= n; i++)
		if (n % i == 0)
			return 0;
	return 1;
}

static int
count_primes(int limit)
{
	int count = 0;

	for (int n = 2; n < limit; n++)
		count += is_prime(n);
	return count;
}

int
main(int argc, char *argv[])
{
	(void)argv;
	return count_primes(argc > 1 ? 2200 : 2000) == 0;
}
