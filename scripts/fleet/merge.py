"""Filter and merge many captures or bundles on an Apache Spark cluster.

Each partition of the inputs goes through pt-filter and pt-merge, and the merged
streams are reduced in a tree by pt-merge. The result is that of one
"pt-filter INPUT... | pt-merge". Every machine needs the tools, and must see the
inputs and any --symbols under the same paths.

    spark-submit merge.py --filter='-f Render' -o all.pts nights/*.tar.zst
"""

from __future__ import annotations

import argparse
import math
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from py4j.protocol import Py4JJavaError
from pyspark import RDD, SparkConf, SparkContext

# Few enough for one command line.
MAX_PATHS = 500
# How many streams one step of the tree merges.
FAN_IN = 8


class ToolFailed(Exception):
    """Its text is the tool's own message, which names the input."""


def first_failure(*runs: tuple[str, int, bytes]) -> None:
    """Raise for the first (tool, status, stderr) that failed; log the rest."""
    for tool, status, stderr in runs:
        lines = stderr.decode(errors="replace").splitlines()
        if status != 0:
            told = status == 2 and lines
            raise ToolFailed(lines[-1] if told else f"{tool} ended with {status}")
        for line in lines:
            print(line, file=sys.stderr)


@dataclass(frozen=True)
class Tools:
    """The two commands, without their inputs."""

    filter: Sequence[str]
    merge: Sequence[str]

    def merge_paths(self, paths: Sequence[str]) -> bytes:
        with tempfile.TemporaryFile() as log, subprocess.Popen(
            [*self.filter, "--", *paths], stdout=subprocess.PIPE, stderr=log
        ) as source:
            merged = subprocess.run(
                self.merge, stdin=source.stdout, capture_output=True
            )
            # pt-merge may have stopped reading, and pt-filter must not wait.
            assert source.stdout is not None
            source.stdout.close()
            # 1 is a filter that left nothing here, and its stream is whole.
            fine = source.wait() in (0, 1, -signal.SIGPIPE)
            log.seek(0)
            first_failure(
                (
                    f"pt-filter of {shlex.join(paths)}",
                    0 if fine else source.returncode,
                    log.read(),
                ),
                ("pt-merge", merged.returncode, merged.stderr),
            )
        return merged.stdout

    def merge_streams(
        self, numbered: Iterable[tuple[int, bytes]], *options: str
    ) -> bytes:
        """Streams are joined in order, so no result depends on timing."""
        merged = subprocess.run(
            [*self.merge, *options],
            input=b"".join(stream for _, stream in sorted(numbered)),
            capture_output=True,
        )
        first_failure(("pt-merge", merged.returncode, merged.stderr))
        return merged.stdout


def split(paths: Sequence[str], count: int) -> list[Sequence[str]]:
    """At least count runs of neighbours, if there are that many paths."""
    count = min(max(count, math.ceil(len(paths) / MAX_PATHS)), len(paths))
    return [
        paths[i * len(paths) // count : (i + 1) * len(paths) // count]
        for i in range(count)
    ]


def merge_fleet(
    spark: SparkContext, tools: Tools, parts: Sequence[Sequence[str]]
) -> list[tuple[int, bytes]]:
    """Reduce the parts to a few numbered streams.

    Not RDD.treeReduce, which merges in any order.
    """
    count = len(parts)
    streams: RDD[tuple[int, bytes]] = spark.parallelize(
        list(enumerate(parts)), count
    ).mapValues(tools.merge_paths)
    while count > FAN_IN:
        count = math.ceil(count / FAN_IN)
        streams = (
            streams.keyBy(lambda numbered: numbered[0] // FAN_IN)
            .groupByKey(count)
            .mapValues(tools.merge_streams)
        )
    return list(streams.collect())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("inputs", nargs="*", metavar="INPUT", help="a capture, bundle or folder")
    add("--files-from", metavar="FILE", help="more inputs, one a line")
    add("-o", "--output", required=True, metavar="FILE", help="as in pt-merge")
    add("--filter", default="", metavar="OPTIONS", help="for pt-filter")
    add("--merge", default="", metavar="OPTIONS", help="for pt-merge")
    add(
        "--symbols",
        action="append",
        default=[],
        metavar="DIR",
        help="where binaries and debug files are; may repeat",
    )
    add("--no-inline", action="store_true", help="leave out inlined calls")
    add("--partitions", type=int, metavar="N", help="(4 for each core)")
    add("--bin", default="", metavar="DIR", help="where the tools are (PATH)")
    arguments = parser.parse_args()
    if arguments.files_from is not None:
        with open(arguments.files_from, "rb") as listing:
            lines = listing.read().splitlines()
        arguments.inputs += [os.fsdecode(line) for line in lines if line]
    if not arguments.inputs:
        parser.error("name some inputs")
    return arguments


def run(arguments: argparse.Namespace) -> None:
    # Executors work in folders of their own.
    paths = [os.path.abspath(path) for path in arguments.inputs]
    folder = arguments.bin and os.path.abspath(arguments.bin)
    naming = [f"--symbols={os.path.abspath(path)}" for path in arguments.symbols]
    if arguments.no_inline:
        naming.append("--no-inline")
    tools = Tools(
        [os.path.join(folder, "pt-filter"), *naming, *shlex.split(arguments.filter)],
        [os.path.join(folder, "pt-merge"), *shlex.split(arguments.merge)],
    )
    with SparkContext(conf=SparkConf().setAppName("pt-merge")) as spark:
        parts = split(paths, arguments.partitions or 4 * spark.defaultParallelism)
        try:
            streams = merge_fleet(spark, tools, parts)
        except Py4JJavaError as error:
            # An executor's exception arrives as text inside one of Java's.
            cause = re.search(r"ToolFailed: (.*)", str(error))
            if cause is None:
                raise
            raise ToolFailed(cause[1]) from None
    sys.stdout.buffer.write(tools.merge_streams(streams, "-o", arguments.output))


def main() -> int:
    try:
        run(parse_arguments())
    except (OSError, ToolFailed) as error:
        print(f"merge.py: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
