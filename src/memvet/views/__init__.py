"""Text for humans. A view gives lines; whoever shows them passes them through `visible`."""

from memvet.views.changes import batch, imported, public_event, summary
from memvet.views.entries import rows
from memvet.views.layout import count, opening, paragraphs, table
from memvet.views.lineage import chain, details
from memvet.views.standing import elsewhere, overview, projects, tallies, waiting

__all__ = [
    "batch",
    "chain",
    "count",
    "details",
    "elsewhere",
    "imported",
    "opening",
    "overview",
    "paragraphs",
    "projects",
    "public_event",
    "rows",
    "summary",
    "table",
    "tallies",
    "waiting",
]
