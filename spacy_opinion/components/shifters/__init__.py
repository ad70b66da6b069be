from .effects import NEGATED_NEGATIVE, Shift, Shifting
from .pipe import ShifterScope, shifters_were_sought

__all__ = ["NEGATED_NEGATIVE", "Shift", "ShifterScope", "Shifting", "shifters_were_sought"]
