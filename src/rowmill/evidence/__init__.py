"""Page structure as evidence for other learners (the survey's sections 4 and 5)."""

from rowmill.evidence.index.api import ListIndex
from rowmill.evidence.scoped import smooth_guesses
from rowmill.evidence.smoothing import smooth

__all__ = ["ListIndex", "smooth", "smooth_guesses"]
