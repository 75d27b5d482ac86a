"""Problems, designs and results: the data that every other layer shares."""

from .design import Design
from .errors import ProblemError
from .problem import Problem, as_problem
from .result import Result
from .verdict import Verdict

__all__ = ["Design", "Problem", "ProblemError", "Result", "Verdict", "as_problem"]
