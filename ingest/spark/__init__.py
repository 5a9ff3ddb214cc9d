"""Loads and judges traces on a Spark cluster. See docs/spark.md.

Spark only spreads tasks and shuffles rows. The readers, the normal form and the judging are those of one machine.
"""

from tracemelon.ingest.spark.job import SparkReport, ingest_on_spark
from tracemelon.ingest.spark.session import spark_session

__all__ = ["SparkReport", "ingest_on_spark", "spark_session"]
