"""The compiled scans that find a rule's best guess, and `grow`, which builds a tree with them."""
