"""The jobs that wait for room, by the shape of the container that each offers next."""

from bisect import bisect_right
from heapq import heappop, heappush
from itertools import groupby

NOBODY = 1 << 200


class Queues:
    """Finds the lowest turn among the shapes that fit a node, without looking at each job or each shape."""

    def __init__(self, shapes: list[tuple[int, int]]) -> None:
        """`shapes` are (vcores, memory), sorted."""
        self.turns: list[set[int]] = [set() for _ in shapes]
        # Shapes that began to wait, and may fit a node whose room has not changed.
        self.untried: list[int] = []
        self._heaps: list[list[int]] = [[] for _ in shapes]  # A turn that has left is dropped when it surfaces.
        # For each number of vcores, a binary tree of minimums whose leaves are its memory sizes in order.
        self._lanes: list[tuple[int, list[int], list[int], int]] = []
        self._leaves: list[tuple[list[int], int]] = []
        for vcores, lane in groupby(shapes, lambda shape: shape[0]):
            sizes = [memory_mb for _, memory_mb in lane]
            first_leaf = 1 << len(sizes).bit_length()
            tree = [NOBODY] * (2 * first_leaf)
            self._lanes.append((vcores, sizes, tree, first_leaf))
            self._leaves += [(tree, first_leaf + place) for place in range(len(sizes))]

    def join(self, shape: int, turn: int) -> None:
        if not self.turns[shape]:
            self.untried.append(shape)
        self.turns[shape].add(turn)
        heappush(self._heaps[shape], turn)
        self._update(shape)

    def leave(self, shape: int, turn: int) -> None:
        turns, heap = self.turns[shape], self._heaps[shape]
        turns.remove(turn)
        while heap and heap[0] not in turns:
            heappop(heap)
        self._update(shape)

    def first(self, free_mb: int, free_vcores: int) -> int:
        best = NOBODY
        for vcores, sizes, tree, first_leaf in self._lanes:
            if vcores <= free_vcores and sizes[0] <= free_mb and tree[1] < best:
                at = first_leaf + bisect_right(sizes, free_mb)
                while at > 1:
                    if at & 1 and tree[at - 1] < best:
                        best = tree[at - 1]
                    at >>= 1
        return best

    def _update(self, shape: int) -> None:
        (tree, at), heap = self._leaves[shape], self._heaps[shape]
        lowest = heap[0] if heap else NOBODY
        while at and tree[at] != lowest:
            tree[at] = lowest
            lowest = min(lowest, tree[at ^ 1])
            at >>= 1
