#!/usr/bin/env python3
"""Lays a level of a test disc out as the console's 32 MiB of memory would hold it.

    memory_image.py GAME LUMPS EXPECTED.json.gz LEVEL SEED OUT

It shares no code with racview. LUMPS is a folder of the level's decompressed lumps; placements and occlusion bits come
from the disc's expected values. Bases are random, the rest is noise, and there are decoys: a stale grid, a backup of
the mobys, a second camera, and mobys that are missing, moved or spawned. It prints where it put things, as JSON.
"""

import gzip
import json
import math
import random
import struct
import sys
from pathlib import Path
from typing import Any

Record = dict[str, Any]
SIZE = 32 << 20


def word(data: bytes, at: int, form: str = "I") -> int:
    return int(struct.unpack_from("<" + form, data, at)[0])


def occlusion_word(bit: int) -> int:
    return (bit >> 3) << 8 | 1 << (bit & 7)


def columns(instance: Record) -> list[list[float]]:
    """The matrix's four columns, of three numbers each."""
    flat = instance["matrix"]
    flat = [number for part in flat for number in part] if isinstance(flat[0], list) else flat
    step = len(flat) // 4
    return [flat[step * column : step * column + 3] for column in range(4)]


def masks_by_cell(grid: bytes) -> dict[tuple[int, int, int], int]:
    def node(at: int) -> list[tuple[int, int]]:
        return [(word(grid, at, "H") + i, word(grid, at + 4 + 2 * i, "H")) for i in range(word(grid, at + 2, "H"))]

    rows = [(y, z, row) for z, layer in node(4) if layer for y, row in node(4 * layer) if row]
    return {(x, y, z): mask for y, z, row in rows for x, mask in node(4 * row) if mask != 0xFFFF}


class Image:
    """Memory that is being filled. `game` counts from 0."""

    def __init__(self, game: int, level: Record, seed: int) -> None:
        self.game, self.level, self.random = game, level, random.Random(seed)
        self.memory = bytearray(self.random.randbytes(SIZE))
        self.next_variable, self.next_data = 0x150000, 0x500000
        self.found: Record = {}

    def pick(self, *for_each_game: int) -> int:
        return for_each_game[self.game]

    def put(self, at: int, form: str, *values: float) -> None:
        struct.pack_into("<" + form, self.memory, at, *values)

    def variable(self, size: int) -> int:
        at = self.next_variable + 0x10 * self.random.randrange(1, 0x800)
        self.memory[at : at + size] = bytes(size)
        self.next_variable = (at + size + 0x10) & ~0xF
        return at

    def data(self, content: bytes) -> int:
        at = self.next_data + 0x100 * self.random.randrange(1, 0x400)
        self.memory[at : at + len(content)] = content
        self.next_data = (at + len(content) + 0x100) & ~0xFF
        return at

    def terrain(self, block: bytes) -> None:
        table, count = word(block, 0), word(block, 4)
        headers = self.found["terrain"] = self.data(block) + table
        for index, fragment in enumerate(self.level["tfrags"][:count]):
            self.put(headers + 0x40 * index + 0x10, "I", headers + word(block, table + 0x40 * index + 0x10))
            self.put(headers + 0x40 * index + 0x3A, "H", occlusion_word(fragment["occlusion_bit"]))

    def ties(self) -> None:
        ties, stride = self.level["ties"], self.pick(0x1C0, 0x40, 0x40, 0x40)
        records, matrices = self.data(bytes(0x20 * len(ties))), self.data(bytes(stride * len(ties)))
        for index, tie in enumerate(ties):
            self.put(records + 0x20 * index + 0x18, "H", occlusion_word(tie["occlusion_bit"]))
            for number, column in enumerate(columns(tie)):
                self.put(matrices + stride * index + 0x10 * number, "4f", *column, self.random.random())
        self.data(bytes(self.memory[matrices : matrices + 3 * stride]))
        self.put(self.variable(0x10), "3I", records, 0, matrices)
        self.found["ties"] = records

    def moby(self, moby: Record, shift: float = 0.0) -> bytes:
        record, (*axes, position) = bytearray(0x100), columns(moby)
        struct.pack_into("<3f", record, 0x10, position[0] + shift, position[1], position[2])
        struct.pack_into("<f", record, self.pick(0x2C, 0x2C, 0x2C, 0x70), 0.1)
        struct.pack_into("<H", record, self.pick(0x36, 0x36, 0x36, 0x2E), occlusion_word(moby["occlusion_bit"]))
        struct.pack_into("<h", record, self.pick(0xA6, 0xAA, 0xAA, 0xBC), moby["class"])
        struct.pack_into("<H", record, 0xB2, moby["uid"] & 0xFFFF)
        for number, axis in enumerate(axes):
            struct.pack_into("<3f", record, 0xC0 + 0x10 * number, *(part / math.hypot(*axis) for part in axis))
        return bytes(record)

    def mobys(self) -> None:
        """Moby 1 failed its spawn test, moby 2 has moved 3 units along X, and a copy of moby 0 was spawned."""
        mobys = self.level["mobys"]
        own = [self.moby(moby, 3.0 * (index == 2)) for index, moby in enumerate(mobys) if index != 1]
        spawned = self.moby({**mobys[0], "occlusion_bit": 1023, "uid": -1}, 7.0)
        free = bytes(0x20) + b"\xfe" + bytes(0xDF)
        table = b"".join(own) + spawned + 7 * free
        start = self.found["mobys"] = self.data(table)
        self.found["backup"] = self.data(b"".join(self.moby({**moby, "occlusion_bit": 0}) for moby in mobys))
        pointers = self.variable(0x20)
        if self.game == 3:
            self.put(pointers, "I24xI", start, start + len(table))
        else:
            self.put(pointers, "3I", start, start + 0x100 * len(own), start + len(table))

    def camera(self, eye: list[float], has_context: bool) -> int:
        block, turn = self.variable(0xD200), self.random.uniform(0, math.tau)
        forward, left, up = (math.cos(turn), math.sin(turn), 0), (-math.sin(turn), math.cos(turn), 0), (0, 0, 1)
        for number, row in enumerate((forward, left, up)):
            self.put(block + 0x10 * number, "3f", -left[number], -up[number], forward[number])
            self.put(block + self.pick(0x350, 0x370, 0x160, 0x160) + 0x10 * number, "3f", *row)
        self.put(block + 0x140, "3f", *eye)
        if has_context and self.game < 3:
            self.put(block + self.pick(0x5DC0, 0x4640, 0x4D00) + 0xA0, "f12x2f", 32.0, 0.62, 0.48)
        self.found.update(eye=eye, forward=forward, eye_address=block + 0x140)
        return block

    def occlusion(self, grid: bytes) -> None:
        cells = masks_by_cell(grid)
        grid = grid[: word(grid, 0) + 0x80 * (max(cells.values()) + 1)]
        self.data(grid)
        address, cell = self.data(grid), self.random.choice(sorted(cells))
        chosen = address + word(grid, 0) + 0x80 * cells[cell]
        variables = self.variable(0x30)
        self.put(variables, "I", address)
        self.put(variables + self.pick(0x10, 0x18, 0x20, 0x20), "I", chosen)
        if self.game > 0:
            self.put(variables + self.pick(0, 0x10, 0x14, 0x14), "I", 2)

        self.camera([9000.0, 9000.0, 9000.0], has_context=False)
        block = self.camera([4.0 * part + 2.0 for part in cell], has_context=True)
        mask = self.found["mask"] = block + 0xD080 if self.game == 0 else self.variable(0x200)
        self.memory[mask : mask + 0x80] = self.memory[chosen : chosen + 0x80]
        self.memory[mask + 0x7F] |= 0x80
        self.found.update(grid=address, variables=variables)

    def memory_map(self) -> None:
        entries = [0] + [0x100000 + 0x1000 * entry for entry in range(self.pick(0, 35, 36, 53) - 1)]
        terrain, grid, mobys = (10, 11, 35) if self.game == 3 else (7, 8, 22)
        entries[terrain], entries[grid] = self.found["terrain"] - 0x40, self.found["grid"]
        entries[mobys : mobys + 2] = self.found["mobys"], self.found["backup"]
        self.put(self.found["mask"] + 0x100, f"{len(entries)}I", *entries)


def main() -> None:
    game, lumps, expected, number, seed, out = sys.argv[1:]
    levels = json.loads(gzip.decompress(Path(expected).read_bytes()))["levels"]
    image = Image(int(game[-1]) - 1, next(own for own in levels if own["number"] == int(number)), int(seed))
    index, data = (Path(lumps, name).read_bytes() for name in ("core-index.bin", "core-data.bin"))
    image.terrain(data[word(index, 0x08) : word(index, 0x0C)])
    image.ties()
    image.mobys()
    image.occlusion(data[word(index, 0x0C) :])
    if image.game > 0:
        image.memory_map()
    Path(out).write_bytes(image.memory)
    print(json.dumps(image.found))


if __name__ == "__main__":
    main()
