"""A game of one's own, in Python. This script is the `tavola` command with Connect Four added:

python examples/own_game.py train connect-four --minutes 1
python examples/own_game.py play runs/connect-four
python examples/own_game.py balance connect-four:files=4,ranks=4 connect-four:files=6,ranks=4
"""

import sys
from typing import Literal

import tavola

EMPTY = 2
# Who holds each cell, the player to move, and the winner if there is one.
State = tuple[tuple[int, ...], int, int | None]


class ConnectFour(tavola.Rules[State]):
    """The players take turns to drop a disc into a file, where it falls to the lowest empty cell. A step names that
    cell (`d1`). Four discs of yours in a line win, and a full board without such a line is a draw.
    """

    name = "connect-four"
    sides = ("Red", "Blue")
    options = {"files": range(4, 9), "ranks": range(4, 9)}
    symmetries = ("mirror_files",)

    def __init__(self, files: int = 7, ranks: int = 6) -> None:
        self.files, self.ranks = files, ranks
        lines = [
            [(rank + up * step) * files + file + right * step for step in range(4)]
            for right, up in [(1, 0), (0, 1), (1, 1), (-1, 1)]
            for file in range(files)
            for rank in range(ranks)
            if 0 <= file + 3 * right < files and rank + 3 * up < ranks
        ]
        # For each cell, the other three of each line that it lies in.
        self.others = [[set(line) - {cell} for line in lines if cell in line] for cell in range(files * ranks)]
        self.columns = [range(file, files * ranks, files) for file in range(files)]

    def start(self) -> State:
        return (EMPTY,) * (self.files * self.ranks), 0, None

    def actor(self, state: State) -> int:
        return state[1]

    def legal(self, state: State) -> list[int]:
        board, files = state[0], self.files
        return [cells[board[cells[0] :: files].index(EMPTY)] for cells in self.columns if board[cells[-1]] == EMPTY]

    def play(self, state: State, action: int) -> State:
        board, mover, _ = state
        after = (*board[:action], mover, *board[action + 1 :])
        for a, b, c in self.others[action]:
            if mover == board[a] == board[b] == board[c]:
                return after, 1 - mover, mover
        return after, 1 - mover, None

    def winner(self, state: State) -> int | Literal["draw"] | None:
        board, _, winner = state
        return "draw" if winner is None and EMPTY not in board[-self.files :] else winner

    def observe(self, state: State, player: int) -> list[list[bool]]:
        return [[holder == side for holder in state[0]] for side in (player, 1 - player)]

    def transform(self, state: State, sources: list[int]) -> State:
        board, mover, winner = state
        return tuple(board[cell] for cell in sources), mover, winner


tavola.register(ConnectFour)
if __name__ == "__main__":
    sys.exit(tavola.main())
