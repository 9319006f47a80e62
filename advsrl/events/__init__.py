"""Propositions as rows of a table."""

from advsrl.events.rows import COLUMNS, events
from advsrl.events.writers import write_csv, write_parquet

__all__ = ["COLUMNS", "events", "write_csv", "write_parquet"]
