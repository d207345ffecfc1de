"""Runs before each other script. judge() prints what h5py reads, one line for each dataset."""
import ctypes, os, sys
import h5py
import numpy as np
from h5py import h5a, h5d, h5f, h5p, h5s, h5t, h5z

os.chdir(sys.argv[1])
JAVA = dict(b1='BOOLEAN ?', i1='BYTE i1', i2='SHORT <i2', i4='INT <i4', i8='LONG <i8', u1='SHORT <i2', u2='CHAR <u2',
            u4='LONG <i8', u8='LONG <i8', f2='FLOAT <f4', f4='FLOAT <f4', f8='DOUBLE <f8')
random = np.random.default_rng(1)


def numbers(shape, dtype='<f8'):
    return random.integers(1, 100, shape).astype(dtype)


def library():
    """HDF5 itself, for the calls that h5py lacks."""
    return ctypes.CDLL(h5p.__file__)


def judge(name):
    with h5py.File(name) as file, open('judged', 'ab') as out:
        def visit(path, dataset):
            if not isinstance(dataset, h5py.Dataset):
                return
            java = JAVA.get(dataset.dtype.str[1:]) if dataset.shape is not None else None
            if java is None:
                print(name, '/' + path, '', '', 0, sep='\t')
                return
            try:
                values = np.atleast_1d(dataset[()])
            except OSError:
                print(name, '/' + path, '', '', 0, sep='\t')
                return
            print(name, '/' + path, java.split()[0], list(values.shape), out.tell(), sep='\t')
            out.write(values.astype(java.split()[1]).tobytes())
        file.visititems(visit)
