"""From masters to hand-outs to grades, on nbgrader. `commands` is the way in."""
