# The Spark job on a local cluster, which needs micromamba: make test-fleet

SPARK = $(abspath $(B))/fleet
# Spark runs on these versions of Java.
SPARK_JDK = $(shell java -version 2>&1 | grep -qE 'version "(17|21)[."]' || \
	echo openjdk=17)

$(SPARK)/bin/spark-submit:
	micromamba create --yes --quiet --prefix $(SPARK) --override-channels \
		--channel conda-forge pyspark $(SPARK_JDK)

test-fleet: $(TOOLS) $(SPARK)/bin/spark-submit
	PT_BUILD=$(B) tests/run tests/fleet/*.bats

.PHONY: test-fleet
