from .effects import NEGATED_NEGATIVE, REVERSING, Shift, Shifting
from .pipe import ShifterScope, shifters_were_sought

__all__ = [
    "NEGATED_NEGATIVE",
    "REVERSING",
    "Shift",
    "ShifterScope",
    "Shifting",
    "shifters_were_sought",
]
