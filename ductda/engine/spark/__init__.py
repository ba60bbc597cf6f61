"""Runs phases on Spark. pyspark is imported only once a run needs it."""
