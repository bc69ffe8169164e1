"""Naive facts about a grid of walls, for checking generators and datasets."""

from collections import deque

import numpy as np
from scipy import ndimage


def pieces(walls):
    return ndimage.label(~walls)[1]


def loops(walls):
    floor = ~walls
    links = (floor[1:] & floor[:-1]).sum() + (floor[:, 1:] & floor[:, :-1]).sum()
    return links - floor.sum() + pieces(walls)


def exits(walls):
    """For each cell, how many of its four walls are open."""
    floor = (~walls).astype(int)
    return floor[:-1:2, 1::2] + floor[2::2, 1::2] + floor[1::2, :-1:2] + floor[1::2, 2::2]


def moves_from(walls, start):
    """Each reachable position's distance."""
    distance, queue = {start: 0}, deque([start])
    while queue:
        row, col = here = queue.popleft()
        for there in (row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1):
            inside = 0 <= there[0] < walls.shape[0] and 0 <= there[1] < walls.shape[1]
            if inside and not walls[there] and there not in distance:
                distance[there] = distance[here] + 1
                queue.append(there)
    return distance


def is_fenced(walls):
    return np.all(walls[[0, -1]]) and np.all(walls[:, [0, -1]])
