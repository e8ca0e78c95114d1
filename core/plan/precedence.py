"""A graph of what waits for what, which refuses any edge that would close a cycle."""

from collections.abc import Iterator


class Precedence:
    def __init__(self, size: int) -> None:
        self.parents: list[list[int]] = [[] for _ in range(size)]

    def waits(self, node: int, other: int) -> bool:
        """Whether `node` is `other` or comes after it, directly or not."""
        return other in self._ancestry(node)

    def add(self, before: int, after: int) -> bool:
        if before in self.parents[after] or self.waits(before, after):
            return False
        self.parents[after].append(before)
        return True

    def stages(self) -> list[list[int]]:
        """Each node in the earliest stage that follows all its parents."""
        stages: list[list[int]] = []
        done: set[int] = set()
        while len(done) < len(self.parents):
            stages.append([n for n, own in enumerate(self.parents) if n not in done and done.issuperset(own)])
            done.update(stages[-1])
        return stages

    def _ancestry(self, node: int) -> Iterator[int]:
        seen, stack = {node}, [node]
        while stack:
            yield (current := stack.pop())
            fresh = [parent for parent in self.parents[current] if parent not in seen]
            seen.update(fresh)
            stack += fresh
