"""Certificates: the `prover` makes one, and the `checker`, which trusts nothing, checks it."""
