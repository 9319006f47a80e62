"""Self-contained HTML pages."""

from advsrl.pages.answer_view import notebook_view, write_answers

__all__ = ["notebook_view", "write_answers"]
