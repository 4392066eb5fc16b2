"""`induce`: a wrapper from a template's pages alone."""

from rowmill.wrappers.induction.inducing import PAGES_COMPARED, induce

__all__ = ["PAGES_COMPARED", "induce"]
