"""What the engines' kernels share: a vector type, and scoring and splitting for 64 guesses at once."""
