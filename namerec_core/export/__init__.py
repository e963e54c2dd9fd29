"""The graph and the tables as files for other tools, without Spark."""
