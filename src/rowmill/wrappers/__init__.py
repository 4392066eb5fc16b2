"""Wrappers: learning them from examples or from none, applying them, and their file."""

from rowmill.wrappers.builders.protocol import Builder, Target, composed, conjoined
from rowmill.wrappers.induction import induce
from rowmill.wrappers.learning import learn
from rowmill.wrappers.predicates import Between, Css, Then
from rowmill.wrappers.wrapper import Wrapper

__all__ = ["Between", "Builder", "Css", "Target", "Then", "Wrapper", "composed", "conjoined", "induce", "learn"]
