"""Tests that share one JupyterLab. This is a package so that it stops after the last of them."""
