"""`import torch` imports this, and so the package. That may itself be what is importing torch."""


def load() -> None:
    """The import has done it."""
