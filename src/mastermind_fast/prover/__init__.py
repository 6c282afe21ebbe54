"""Making a certificate for a tree that the search has proved the best.

This is a pass of its own, which knows only the tree. So the search may use any sound bound, and is no slower.
Nothing here is trusted: a fault can only make a certificate that the checker refuses.
"""
