"""The explorers, as `ck.explore.<name>()`. docs/explorers.md says how to write one."""

from coursekit.explorers.softmax import softmax as softmax
