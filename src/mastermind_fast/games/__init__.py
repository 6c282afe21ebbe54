"""Codes as text and as numbers, scorings, histories and trees. Only numpy is used here."""
