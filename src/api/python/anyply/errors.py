"""The exceptions that an engine raises."""


class Error(Exception):
    """Any refusal by an engine."""


class SpecError(Error, ValueError):
    """A game spec, or a file that it names, was refused."""


class OptionError(Error, ValueError):
    """An option's name or value, or a file that it names, was refused."""


class PositionError(Error, ValueError):
    """A fen or a list of moves was refused."""


class MoveError(Error, ValueError):
    """A move is malformed or illegal, or there is no move to take back."""


class ResourceError(Error, MemoryError):
    """The system refused the memory or the threads for a search."""


class BusyError(Error, RuntimeError):
    """The engine was called while another call, such as a search, was using it."""
