"""The compiled part of the greedy engine."""
