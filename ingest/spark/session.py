"""Starts Spark, and says in one line why it could not run."""

import os
import re
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from tracemelon.queries.errors import UserError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# Spark would listen on every interface, with no password, even to talk to itself.
_ON_THIS_MACHINE = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
}
_RAISED_IN_PYTHON = re.compile(r"^(?:[\w.]+\.)?(\w*(?:Error|Exception)): (.+)$", re.MULTILINE)


def what_is_missing() -> str | None:
    if not find_spec("pyspark"):
        return "Spark needs pyspark. Install the spark extra: pip install '.[spark]'"
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=f"{home}/bin" if home else None):
        return "Spark needs Java 17 or later. Install it, and put it on the PATH or name its folder in JAVA_HOME."
    return None


@contextmanager
def spark_session(master: str) -> Iterator["SparkSession"]:
    """The session that this process has open, else a new one that ends with the block."""
    if missing := what_is_missing():
        raise UserError(missing)
    from pyspark.sql import SparkSession

    if active := SparkSession.getActiveSession():
        yield active
        return
    settings = {
        "spark.log.level": "OFF",
        "spark.ui.showConsoleProgress": str(sys.stderr.isatty()).lower(),
        "spark.sql.execution.arrow.maxBytesPerBatch": "8m",
    }
    if master.startswith("local"):
        settings |= _ON_THIS_MACHINE
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_DRIVER_MEMORY", f"{1024 + 256 * (os.cpu_count() or 1)}m")  # its tasks share it
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # we use none of it
    with plain_spark_errors():
        spark = SparkSession.builder.master(master).appName("tracemelon").config(map={**settings}).getOrCreate()
    try:
        yield spark
    finally:
        spark.stop()


@contextmanager
def plain_spark_errors() -> Iterator[None]:
    """Spark's errors run to hundreds of lines. The whole of one stays in `__cause__`."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (Py4JError, PySparkException) as error:
        raise UserError(_explained(str(error))) from error


def _explained(error: str) -> str:
    if "JAVA_GATEWAY_EXITED" in error:
        return "Spark did not start. Check the master's URL, and that `java -version` says 17 or later."
    if "Traceback" in error and (raised := _RAISED_IN_PYTHON.findall(error.split("\tat ")[0])):
        kind, message = raised[-1]
        return str(message) if kind == UserError.__name__ else f"A Spark task failed: {kind}: {message}"
    causes = [line for line in error.splitlines() if not line.startswith("An error occurred while calling")]
    return f"Spark failed: {next(iter(causes), error).lstrip(': ')[:500]}"
