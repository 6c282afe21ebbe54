"""The checker of certificates. It imports nothing else of this package, and trusts nothing in a file.

Read `proof` for the course of a check, `rules` for the mathematics, `games` for what a question means, and
`reading` for the format.
"""
