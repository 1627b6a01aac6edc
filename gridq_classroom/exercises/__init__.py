"""Exercises that name a learner's mistake, with their hints, quizzes and tallies."""

from .checking import check
from .exercise import Edit, Exercise, Mistake, Question
from .review import quiz, tally
from .verdict import Verdict
