"""Plays, solves and analyses board games.

>>> engine = Engine("connect4", "d d e e")
>>> engine.solve().score
18.0
"""

from anyply._anyply import VERSION as __version__
from anyply._anyply import Engine
from anyply.errors import (
    BusyError,
    Error,
    MoveError,
    OptionError,
    PositionError,
    ResourceError,
    SpecError,
)
from anyply.results import Analysis, Variation

__all__ = [
    "Analysis",
    "BusyError",
    "Engine",
    "Error",
    "MoveError",
    "OptionError",
    "PositionError",
    "ResourceError",
    "SpecError",
    "Variation",
    "__version__",
]
