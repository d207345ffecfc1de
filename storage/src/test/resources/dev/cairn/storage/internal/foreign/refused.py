"""What is not read, beside what is; and links of every kind."""
with h5py.File('other.h5', 'w') as file:
    file['values'] = numbers(4)

for version in ('earliest', 'latest'):
    with h5py.File(version + '.h5', 'w', libver=version) as file:
        file['group/good'] = np.arange(4, dtype='i1')
        file['huge uint64'] = np.array([1, 2**63], 'u8')
        file['text'] = 'words'
        file['text'].attrs['note'] = 'kept'
        file['fixed text'] = np.array([b'ab'])
        file['complex'] = np.array([1j])
        file['long double'] = np.ones(2, np.longdouble)
        file['null'] = h5py.Empty('f4')
        file.create_dataset('ragged', (2,), h5py.vlen_dtype('i4'))
        file.create_dataset('scaled', data=numbers(8, 'i4'), scaleoffset=0)
        file.create_dataset('external', (4,), 'i1', external=[('other.h5', 0, 4)])
        file.create_dataset('vast', (2**31, 2**31), 'i1', chunks=(1, 1), maxshape=(None, None))
        file.create_dataset('vast chunks', (2**29,), 'i1', chunks=(2**29,), compression='gzip')
        file.create_dataset('sparse', (2**25, 2**25), 'i1', chunks=(512, 512), maxshape=(None, None))[-1, -1] = 5
        odd = h5t.STD_I16LE.copy()
        odd.set_precision(12)
        h5d.create(file.id, b'12 bits', odd, h5s.create_simple((2,)))
        layout = h5py.VirtualLayout((4,), 'f8')
        layout[:] = h5py.VirtualSource('other.h5', 'values', (4,))
        file.create_virtual_dataset('virtual', layout)
        file['elsewhere'] = h5py.ExternalLink('other.h5', '/')
        file['dangling'] = h5py.SoftLink('/group/good/none')
        file['ping'] = h5py.SoftLink('pong')
        file['pong'] = h5py.SoftLink('/ping')
        file['alias'] = h5py.SoftLink('./group')
        file['soft'] = h5py.SoftLink('/alias/good')
        file['hard'] = file['group/good']
        file['group/up'] = file['/']

with h5py.File('doubling.h5', 'w') as file:
    group = file.create_group('0')
    for level in range(25):
        below = group.create_group('a')
        group['b'] = below
        group = below
    group['leaf'] = 1
    file.create_group('/'.join('d' * 40))

with h5py.File('axes.h5', 'w') as file:
    field = file.create_dataset('field', (2, 3, 4), 'f4')
    file['grid/x'] = numbers(4)
    file['grid/x'].make_scale()
    field.dims[2].attach_scale(file['grid/x'])
    field.dims[0].label = 'level'

with h5py.File('unclosed.h5', 'w', libver='latest') as file:
    file['values'] = numbers(4)
    file.flush()
    with open('unclosed.h5', 'rb') as source, open('crashed.h5', 'wb') as out:
        out.write(source.read())
