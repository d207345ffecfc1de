"""Opens a series with ParaView's default reader, for the assertions that a test appends."""
import glob
import sys

import h5py
import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy


class Block:
    def __init__(self, data):
        self.points = np.array([data.GetPoint(i) for i in range(data.GetNumberOfPoints())])
        self.kinds = {data.GetCellType(i) for i in range(data.GetNumberOfCells())}
        self.cells = []
        for i in range(data.GetNumberOfCells()):
            ids = data.GetCell(i).GetPointIds()
            self.cells.append([ids.GetId(j) for j in range(ids.GetNumberOfIds())])
        self.on_points = self.arrays(data.GetPointData())
        self.on_cells = self.arrays(data.GetCellData())

    @staticmethod
    def arrays(data):
        return {data.GetArrayName(i): vtk_to_numpy(data.GetArray(i)).copy() for i in range(data.GetNumberOfArrays())}


def blocks_of(data):
    if not data.IsA("vtkCompositeDataSet"):
        return [Block(data)]
    leaves, blocks = data.NewIterator(), []
    leaves.InitTraversal()
    while not leaves.IsDoneWithTraversal():
        blocks.append(Block(leaves.GetCurrentDataObject()))
        leaves.GoToNextItem()
    return blocks


def play(directory):
    """Gives each time, with the blocks that ParaView has then, and the checkpoint as h5py reads it."""
    reader = simple.OpenDataFile(directory + "/series.xdmf")
    files = sorted(glob.glob(glob.escape(directory) + "/checkpoint-*.h5"))
    times = list(reader.TimestepValues)
    assert len(times) == len(files), (times, files)
    for time, file in zip(times, files):
        reader.UpdatePipeline(time)
        with h5py.File(file, "r") as stored:
            yield time, blocks_of(reader.GetClientSideObject().GetOutputDataObject(0)), stored


def same(shown, stored):
    assert np.array_equal(np.ravel(shown), np.ravel(stored)), (shown, np.asarray(stored))


def holding(blocks, name):
    found = [block for block in blocks if name in block.on_points]
    assert len(found) == 1, (name, [list(block.on_points) for block in blocks])
    return found[0]
