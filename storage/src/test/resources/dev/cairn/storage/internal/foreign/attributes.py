"""Attributes of every kind, in a header and in a heap."""


def fixed(attrs, name, stored, padding):
    text = h5t.C_S1.copy()
    text.set_size(len(stored))
    text.set_strpad(padding)
    h5a.create(attrs._id, name, text, h5s.create(h5s.SCALAR)).write(np.array(stored), text)


for version in ('earliest', 'latest'):
    with h5py.File(version + '.h5', 'w', libver=version) as file:
        file['type'] = np.dtype('>i2')
        attrs = file.create_dataset('data', data=[1]).attrs
        attrs.create('big-endian', -2.5, dtype='>f8')
        attrs.create('named', -7, dtype=file['type'])
        attrs['uint8'] = np.uint8(200)
        attrs['uint32'] = np.uint32(4000000000)
        attrs['half'] = np.float16(-1.5)
        attrs['flag'] = True
        attrs[' spaced é '] = 'Δt'
        attrs['blank'] = ''
        attrs['bytes'] = np.bytes_('null')
        attrs['words'] = np.array([b'null', b'ab'])
        fixed(attrs, b'fortran', b'a b   ', h5t.STR_SPACEPAD)
        fixed(attrs, b'terminated', b'ab\0junk', h5t.STR_NULLTERM)
        attrs['one'] = np.array([3], 'i4')
        attrs['matrix'] = np.array([[1, 2], [3, 4]], '>i4')
        attrs['nothing'] = h5py.Empty('f8')
        record = np.dtype([('n', 'i1'), ('pair', '>i4', (2,)), ('name', h5py.string_dtype())], align=True)
        attrs.create('record', np.array((1, (2, 3), 'x'), record))
        attrs['complex'] = 1 + 2j
        rows = np.empty(3, h5py.vlen_dtype('i4'))
        rows[:] = [np.array(row, 'i4') for row in ([1], [], [2, 3])]
        attrs['rows'] = rows
        attrs['reference'] = file.ref
        attrs['huge uint64'] = np.uint64(2**63)
        attrs['long double'] = np.longdouble(1)
        attrs['latin'] = np.bytes_(b'\xb0C')
        for i in range(300):
            file.attrs[str(i)] = np.full(20000 if version == 'latest' and i % 100 == 0 else 500, i, 'i4')
