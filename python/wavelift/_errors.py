"""The exceptions. The extension module raises them by these names."""

from typing import NamedTuple


class Place(NamedTuple):
    """A place in the input. Lines and columns count from 1; a column of 0 is unknown."""

    file: str
    line: int
    column: int


class Error(Exception):
    """Any of wavelift's errors."""


class CompileError(Error):
    """The input or an option was refused. As a string, it has the place, the message and the line of text.

    Attributes:
        kind: "syntax", "invalid", "unsupported", "limit", or "internal" for a bug in wavelift.
        message: What is wrong, without the place.
        place: Where, if that is known.
    """

    def __init__(self, text: str, kind: str, message: str, place: tuple[str, int, int] | None) -> None:
        # Pickling calls the class with `args`.
        super().__init__(text, kind, message, place)
        self.kind = kind
        self.message = message
        self.place = None if place is None else Place(*place)

    def __str__(self) -> str:
        return str(self.args[0])


class EmulatorError(Error):
    """The code object cannot be loaded, the launch does not fit the kernel, or the kernel did something illegal."""
