"""Reading what people type and save, and writing files."""
