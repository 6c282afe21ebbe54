"""What a game is: codes, scorings, weights, histories and trees. Only numpy is used here."""
