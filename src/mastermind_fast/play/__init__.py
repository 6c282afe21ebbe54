"""Games in progress: an assistant who guesses, a host who answers, and puzzles."""
