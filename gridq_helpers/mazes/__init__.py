"""Mazes from text and files: `layouts` finds the cells, and `legends` what they mean."""

from .files import maze, maze_text, read_maze, save_maze
from .making import random_maze
