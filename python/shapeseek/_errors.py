"""The one exception that bad input raises, and the one warning."""


class ShapeError(ValueError):
    """Input that cannot be used. The message names the item and the cause."""


class ShapeWarning(UserWarning):
    """Something in the input was left out or guessed at."""
