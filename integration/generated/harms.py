"""The kinds of harm that a rewrite can do."""

from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    TOOL_FAILS = "tool fails"
    DISAGREES = "fixable, --diff and --fix disagree"
    UNSETTLED = "does not settle"
    NEW_FINDING = "new finding"
    HIDDEN_FAULT = "hides the fault"
    LOST_COMMENT = "lost comment"
    BROKEN_BUILD = "broken build"
    NEW_WARNING = "new warning"
    MEMORY_ERROR = "memory error"
    CRASH = "crash or failure"
    MEMORY_LEAK = "memory leak"
    CHANGED_RESULT = "changed result"
    CHANGED_OUTPUT = "changed output"
    CHANGED_FILES = "changed files"
    CHANGED_DESTROYS = "changed destroys"
    SHARED_BYTE = "changed shared byte"
    CHANGED_LAUNCH = "changed launch"


@dataclass(frozen=True)
class Harm:
    kind: Kind
    detail: str
