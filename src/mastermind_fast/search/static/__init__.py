"""The engine of `static`: the fewest guesses that tell every pair of secrets apart."""
