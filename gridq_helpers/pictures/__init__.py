"""The course's pictures. Each `draw_` function takes an `ax`, or makes a figure of its own."""

from .charts import draw_curves, draw_graph, draw_matrix, draw_sweep
from .figures import panels
from .maps import draw_arrows, draw_path, draw_q, draw_values, draw_world
