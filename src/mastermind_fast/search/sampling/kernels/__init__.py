"""The compiled parts of the rule `sampled`."""
