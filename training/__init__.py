"""Rebuilds the learned figures that rowmill ships."""
