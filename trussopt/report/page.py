"""The self-contained HTML report."""

from ..model import ProblemError, Result


def page(result: Result) -> str:
    raise ProblemError("the HTML report is not available yet")
