"""The compiled branch and bound: `search` is its course, and the rest are its floors and moves."""
