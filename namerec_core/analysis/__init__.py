"""Reading the tables without Spark."""
