"""The compiled parts of the search for a static set."""
