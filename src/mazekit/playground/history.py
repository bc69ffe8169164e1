"""Undo and redo."""

from mazekit.playground.board import Board
from mazekit.render.geometry.base import size_in_squares

MAX_UNDO = 500
_KEPT_SQUARES = 2**24  # over all the boards, which take up to about 50 bytes a square


class History:
    """The boards so far. `revision` counts the changes, so that stale work can tell that it is."""

    def __init__(self, board: Board) -> None:
        self.board, self.revision = board, 0
        self.past: list[Board] = []
        self.future: list[Board] = []
        self._edit: object = None

    def change(self, board: Board, edit: object = None) -> None:
        """Go on to a board. Changes in a row that are parts of one `edit` are undone together."""
        if board is self.board:
            return
        if edit is None or edit is not self._edit:
            self.past.append(self.board)
        self.future.clear()
        self._show(board, edit)
        del self.past[:-MAX_UNDO]
        while sum(size_in_squares(each.maze) for each in self.past) > _KEPT_SQUARES:
            del self.past[0]

    def undo(self) -> None:
        """Go back an edit, if there is one."""
        self._move(self.past, self.future)

    def redo(self) -> None:
        """Make again the edit last undone, if there is one."""
        self._move(self.future, self.past)

    def _move(self, source: list[Board], target: list[Board]) -> None:
        if source:
            target.append(self.board)
            self._show(source.pop(), None)

    def _show(self, board: Board, edit: object) -> None:
        self.board, self._edit = board, edit
        self.revision += 1
