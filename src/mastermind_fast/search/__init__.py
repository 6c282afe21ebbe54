"""The engines that choose guesses, a folder for each."""
