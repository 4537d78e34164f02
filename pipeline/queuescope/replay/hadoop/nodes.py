"""The free room on a cluster's nodes."""

from bisect import bisect_left, bisect_right, insort

from queuescope.replay.hadoop.plan import Cluster


class Nodes:
    """Finds a node for a container without looking at each, and holds only the nodes that have been used."""

    def __init__(self, cluster: Cluster, vcore_sizes: list[int]) -> None:
        self.cluster = cluster
        self.free_mb: list[int] = []
        self.free_vcores: list[int] = []
        self._vcore_sizes = vcore_sizes
        # Shelf n holds the nodes with enough vcores for the n smallest sizes, as sorted (free MB, node).
        self._shelves: list[list[tuple[int, int]]] = [[] for _ in range(len(vcore_sizes) + 1)]
        self._shelved: dict[int, tuple[int, tuple[int, int]]] = {}
        # Nodes whose room changed since the last search. A busy cluster is seldom searched.
        self.changed: set[int] = set()

    def find(self, memory_mb: int, vcores: int) -> int | None:
        """The node with the least room that is enough, by vcores and then memory."""
        self._reshelve()
        for shelf in self._shelves[bisect_right(self._vcore_sizes, vcores) :]:
            if shelf and shelf[-1][0] >= memory_mb:
                return shelf[bisect_left(shelf, (memory_mb, 0))][1]
        if len(self.free_mb) == self.cluster.nodes:
            return None
        self.free_mb.append(self.cluster.node_memory_mb)
        self.free_vcores.append(self.cluster.node_vcores)
        return len(self.free_mb) - 1

    def _reshelve(self) -> None:
        for node in self.changed:
            if node in self._shelved:
                level, room = self._shelved[node]
                del self._shelves[level][bisect_left(self._shelves[level], room)]
            level, room = bisect_right(self._vcore_sizes, self.free_vcores[node]), (self.free_mb[node], node)
            insort(self._shelves[level], room)
            self._shelved[node] = level, room
        self.changed.clear()
