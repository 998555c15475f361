"""Differential tests of --fix on generated programs."""
