"""Small files to damage. In the newest format, all that leads to an array's values has a checksum."""
for version in ('earliest', 'latest'):
    with h5py.File(version + '.h5', 'w', libver=version) as file:
        for i, limit in enumerate(((9, 8), (9, None), (None, None))):
            dataset = file.create_dataset(f'group/{i}', (9, 8), '>u2', chunks=(2, 2), maxshape=limit, fillvalue=3,
                                          shuffle=True, compression=('gzip', 'lzf', None)[i], fletcher32=True)
            dataset[:7] = numbers((7, 8)) // 60
            dataset.dims[0].label = 'y'
        for i in range(9):
            file[f'link {i}'] = h5py.SoftLink('/group/0') if i % 2 else file['group/1']
            file.attrs[str(i)] = ('text', np.zeros(2, 'i2,f4'), True)[i % 3]
        if version == 'earliest':
            file['contiguous'] = numbers(5)
    judge(version + '.h5')
