"""The compiled part of the exact engine."""
