"""What both engines' compiled code shares. docs/internals.md says how to write a kernel."""
