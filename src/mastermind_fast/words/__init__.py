"""The word lists of `Game.wordle`, which are derived from the packages of the extra `words`."""
