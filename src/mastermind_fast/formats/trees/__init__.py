"""The formats of a saved strategy, a module for each. `files` lists them."""
