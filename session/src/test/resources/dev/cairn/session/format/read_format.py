"""Reads every table of a checkpoint, checks every checksum, and compares each chunk with what h5py reads."""
import os
import struct
import sys
import zlib

import h5py
import numpy

DTYPES = ["?", "i1", "<i2", "<u2", "<i4", "<i8", "<f4", "<f8"]
data = open(sys.argv[1], "rb").read()


def crc32c(content):
    crc = 0xFFFFFFFF
    for byte in content:
        crc ^= byte
        for _ in range(8):
            crc = (crc >> 1) ^ (0x82F63B78 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


def checked(address, length, crc, file=data):
    assert crc32c(file[address : address + length]) == crc
    return file[address : address + length]


class Reader:
    def __init__(self, content):
        self.content, self.at = content, 0

    def done(self):
        return self.at == len(self.content)

    def number(self):
        value = shift = 0
        while True:
            byte = self.content[self.at]
            self.at += 1
            value |= (byte & 127) << shift
            shift += 7
            if byte < 128:
                return value

    def signed(self):
        folded = self.number()
        return (folded >> 1) ^ -(folded & 1)

    def bytes(self):
        length = self.number()
        self.at += length
        return self.content[self.at - length : self.at]

    def text(self):
        return self.bytes().decode()

    def list(self, item):
        return [item() for _ in range(self.number())]

    def map(self, item):
        return dict(self.list(lambda: (self.text(), item())))

    def numbers(self):
        return self.list(self.number)

    def several(self, count):
        return [self.number() for _ in range(count)]

    def section(self):
        return checked(*self.several(3))

    def value(self):
        return [
            lambda: None,
            lambda: (self.number(), self.signed()),
            self.text,
            lambda: (self.number(), self.bytes()),
            lambda: self.list(self.value),
            lambda: self.map(self.value),
            lambda: self.map(self.value),
        ][self.number()]()

    def region(self):
        return [
            lambda: [self.numbers() for _ in range(5)],
            lambda: (self.number(), self.list(self.signed), self.bytes()),
            lambda: self.several(3),
        ][self.number()]()


magic, version, crc, uuid, file_length = struct.unpack_from("<8sII16sQ", data, 64)
assert (magic, file_length) == (b"CAIRN\r\n\x1a", len(data)) and version in (1, 2, 3, 4)
assert crc32c(data[:76] + bytes(4) + data[80:192]) == crc
summary, catalog, _ = (Reader(checked(*struct.unpack_from("<QII", data, at))) for at in (104, 120, 136))

parts = {0: data}
if version == 4:
    address, length, crc, parts_length, count, view_crc = struct.unpack_from("<QIIQII", data, 160)
    listed = Reader(checked(address, length, crc))
    checked(address + length, struct.unpack_from("<Q", data, 136)[0] - address - length, view_crc)
    folder = f"{os.path.dirname(sys.argv[1])}/checkpoint-{listed.number():06}.parts-{uuid[-4:].hex()}"
    parts = {}
    for number, length, crc in listed.list(lambda: listed.several(3)):
        part = parts[number] = open(f"{folder}/part-{number}.h5", "rb").read()
        checked(0, 192, crc, part)
        nodes, _ = (Reader(checked(*struct.unpack_from("<QII", part, at), part)) for at in (120, 136))
        nodes.list(lambda: checked(*nodes.several(3), part))
        assert len(part) == length
    assert (sum(map(len, parts.values())), len(parts)) == (parts_length, count)

sequence, _, _, ranks = summary.number(), summary.signed(), summary.number(), summary.number()
tags, ancestors = summary.map(summary.text), summary.list(lambda: summary.several(3))
c = catalog
arrays = c.list(lambda: (c.text(), c.number(), c.number(), c.several(4), c.text(), c.numbers(), c.numbers()))
groups = c.map(lambda: (c.number(), c.map(c.value), c.list(c.text), c.list(c.text), c.map(c.number)))
shards = c.list(lambda: (c.section(), c.several(2), c.section(), Reader(c.section())))
codecs = c.list(lambda: c.several(2)[0]) if version >= 2 else [0] * len(arrays)
folded = [(c.numbers(), c.number(), c.number())[1] if version >= 3 else 0 for _ in arrays]
if 2 in codecs:
    import hdf5plugin  # noqa: F401, for h5py
    import zstandard as zstd
labels = [] if c.done() else [(c.list(c.text), c.text()) for _ in arrays]
assert summary.done() and catalog.done() and ancestors[0][0] == sequence - 1

hdf5 = h5py.File(sys.argv[1])
assert {key: text for key, text in hdf5.attrs.items() if key not in groups.get("", (0, {}))[1]} == tags
pieces = 0
seen = set()
for table, _, _, records in shards:
    while not records.done():
        group, _, _, _ = records.text(), records.map(records.region), records.map(records.value), records.list(records.text)
        assert group in groups or group in [path for path, *_ in arrays]
        pieces += group in groups
    for array, chunk, address, length, crc in struct.iter_unpack("<iqqiI", table):
        path, code, _, (_, sparse, _, _), _, shape, chunk_shape = arrays[array]
        stored = checked(address % 2**44, length, crc, parts[address >> 44])
        count = numpy.prod(chunk_shape)
        stored = stored[: length - ((count + 7) // 8 if sparse else 0)]
        if codecs[array]:
            shuffled = (zlib if codecs[array] == 1 else zstd).decompress(stored)
            stored = numpy.frombuffer(shuffled, "u1").reshape(-1, count // (folded[array] or 1)).T.tobytes()
        cells = numpy.frombuffer(stored, DTYPES[code]).reshape(chunk_shape)
        if folded[array]:
            cells = cells.view(f"S{folded[array]}" if code == 1 else f"<c{2 * cells.itemsize}")[..., 0]
            shape, chunk_shape = shape[:-1], chunk_shape[:-1]
        position = numpy.unravel_index(chunk, [-(-n // size) for n, size in zip(shape, chunk_shape)])
        expected = hdf5[path][tuple(slice(i * size, (i + 1) * size) for i, size in zip(position, chunk_shape))]
        assert (cells[tuple(map(slice, expected.shape))] == expected).all()
        seen.add(path)
assert seen == {path for path, *_, shape, _ in arrays if 0 not in shape}
print(f"sequence {sequence} of {ranks} ranks: {len(arrays)} arrays, {len(groups)} groups, {pieces} pieces")
