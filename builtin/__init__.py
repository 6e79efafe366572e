"""The recipe of the built-in model. It is not shipped."""
