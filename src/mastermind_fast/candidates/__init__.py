"""Which secrets fit: counting, listing and drawing them, and following them through many games."""
