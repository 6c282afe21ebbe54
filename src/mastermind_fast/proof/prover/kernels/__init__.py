"""The compiled parts of the certifier."""
