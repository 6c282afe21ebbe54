"""The engine of `optimal`: branch and bound over all trees."""
