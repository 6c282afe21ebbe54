"""The engine of `solve`: a rule's guess, and its tree."""
