"""What a build has to do again, and what came of doing it."""

from collections.abc import Callable
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F


@dataclass(frozen=True)
class Scope:
    """Some rows, by their values in the columns of `keys`. Without `keys`, all rows: a build from nothing."""

    keys: DataFrame | None = None

    def of(self, rows: DataFrame) -> DataFrame:
        return rows if self.keys is None else rows.join(self.keys, self.keys.columns, "left_semi").select(rows.columns)

    def outside(self, rows: DataFrame) -> DataFrame:
        if self.keys is None:
            return rows.limit(0)
        return rows.join(self.keys, self.keys.columns, "left_anti").select(rows.columns)

    def by(self, *columns: str, **renamed: str) -> "Scope":
        """By some of its columns alone."""
        chosen = (*map(F.col, columns), *(F.col(old).alias(new) for new, old in renamed.items()))
        return self if self.keys is None else Scope(self.keys.select(*chosen))

    def leading_to(self, column: str, through: DataFrame) -> "Scope":
        """The values that this scope's rows of `through` have in that column."""
        return self if self.keys is None else Scope(self.of(through).select(column))

    def __or__(self, other: "Scope") -> "Scope":
        return EVERYTHING if self.keys is None or other.keys is None else Scope(self.keys.unionByName(other.keys))


EVERYTHING = Scope()


@dataclass(frozen=True)
class Update:
    """The rows of a step, of which `came` have taken the place of `went`. Many may be in both."""

    now: DataFrame
    came: DataFrame
    went: DataFrame | None
    """None in a build from nothing."""

    def map(self, function: Callable[[DataFrame], DataFrame]) -> "Update":
        """`function` must give for each of the step's groups what it would give for that group alone."""
        if self.went is None:
            return Update(rows := function(self.now), rows, None)
        return Update(function(self.now), function(self.came), function(self.went))

    def changed(self, *columns: str) -> Scope:
        """The rows that really came or went. This is what keeps a change from spreading through the whole graph."""
        if self.went is None:
            return EVERYTHING
        content = _content(self.came.columns)
        came, went = (
            rows.select(*columns, content.alias("content"), F.lit(sign).alias("sign"))
            for rows, sign in ((self.came, 1), (self.went, -1))
        )
        balances = came.union(went).groupBy(*columns, "content").agg(F.sum("sign").alias("balance"))
        return Scope(balances.where("balance != 0").select(*columns))


def _content(columns: list[str]) -> Column:
    """Spark's hashes take no maps, and do not see which of several columns is the null."""
    return F.xxhash64(F.to_json(F.struct(*columns)))
