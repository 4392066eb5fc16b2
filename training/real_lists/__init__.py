"""Real lists from saved pages, model-labelled by offsets."""

from training.real_lists.loading import RealList, load, unseen_sites

__all__ = ["RealList", "load", "unseen_sites"]
