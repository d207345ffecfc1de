"""Every form of numeric dataset, in the oldest and in the newest format."""
import zlib


def created(group, name, values, settings, maxshape=None):
    space = h5s.create_simple(values.shape, maxshape)
    dataset = h5py.Dataset(h5d.create(group.id, name.encode(), h5t.py_create(values.dtype), space, settings))
    dataset[...] = values


def chunked(*chunk):
    settings = h5p.create(h5p.DATASET_CREATE)
    settings.set_chunk(chunk)
    return settings


def types(group):
    for code in 'i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8'.split():
        for order, name in (('<', 'little'), ('>', 'big')):
            values = np.frombuffer(random.bytes(35 * int(code[1])), order + code).reshape(5, 7).copy()
            if code == 'u8':
                values >>= np.uint64(1)
            group[f'{code} {name}'] = values
            group.create_dataset(f'{code} {name} filled', (9, 9), order + code, chunks=(2, 4), fillvalue=7,
                                 shuffle=True, compression='gzip', fletcher32=True)[:5, :7] = values
    halves = np.arange(65536, dtype='u2').view('f2')
    group['all halves'] = halves[~np.isnan(halves)]
    group['boolean'] = numbers(20) > 50
    group.create_dataset('enum', data=[0, 300, 0], dtype=h5py.enum_dtype({'RED': 0, 'BLUE': 300}, '>i2'))
    group['named'] = np.dtype('>f4')
    group.create_dataset('of a named type', data=numbers(4), dtype=group['named'])
    group['scalar'] = 2.5
    group['empty'] = np.zeros((0, 3))
    group.create_dataset('empty chunked', (4, 0), 'i4', chunks=(2, 2), maxshape=(4, None))
    group['ünï 水'] = numbers((2, 3, 2, 3, 2))


def layouts(group):
    compact = h5p.create(h5p.DATASET_CREATE)
    compact.set_layout(h5d.COMPACT)
    created(group, 'compact', numbers((4, 5), '>i4'), compact)
    group.create_dataset('never written', (6, 7), 'f4', fillvalue=-1.5)
    group.create_dataset('no chunk', (6, 7), 'f4', chunks=(2, 2), fillvalue=-1.5)
    group.create_dataset('single', data=numbers((6, 7)), chunks=(6, 7))
    group.create_dataset('single filtered', data=numbers((6, 7)), chunks=(6, 7), compression='gzip')
    early = chunked(3, 4)
    early.set_alloc_time(h5d.ALLOC_TIME_EARLY)
    created(group, 'implicit', numbers((10, 11)), early)
    created(group, 'implicit with room', numbers((10, 11)), early, (20, 30))
    for filters in ({}, dict(compression='gzip', shuffle=True)):
        for limit in ((60, 50), (70, 90), (None, 50), (60, None), (None, 77), (None, None)):
            name = f'{limit} {len(filters)}'
            settings = dict(dtype='i2', maxshape=limit, fillvalue=-3, **filters)
            group.create_dataset('full ' + name, data=numbers((60, 50)), chunks=(7, 4), **settings)
            holes = group.create_dataset('holes ' + name, (60, 50), chunks=(1, 1), **settings)
            holes[:9] = numbers((9, 50))
            holes[58, 3::7] = 5
    group.create_dataset('middle unlimited', data=numbers((5, 9, 7)), chunks=(2, 2, 3), maxshape=(8, None, 11))
    group.create_dataset('deep tree', data=numbers((90, 90), 'i1'), chunks=(1, 1), maxshape=(None, None))
    paged = group.create_dataset('paged', (300000,), 'i1', chunks=(1,), maxshape=(None,), fillvalue=9)
    for at in (0, 3, 4, 20, 500, 9000, 131060, 133000, 140000, 200001, 299999):
        paged[at] = at % 7
    shrunk = group.create_dataset('shrunk', data=numbers((40, 40)), chunks=(3, 3), maxshape=(None, None), fillvalue=4)
    shrunk.resize((7, 11))
    shrunk.resize((30, 30))


def filters(group):
    steps = dict(d=lambda s: s.set_deflate(4), s=lambda s: s.set_shuffle(), f=lambda s: s.set_fletcher32())
    for order in 'd s f sd ds fd df fs sf sdf fsd dsf dfs dd'.split():
        settings = chunked(5, 7)
        for step in order:
            steps[step](settings)
        created(group, order, random.random((11, 13)), settings)
    group.create_dataset('odd checksummed', data=numbers(21, 'u1'), chunks=(7,), fletcher32=True)
    group.create_dataset('ones checksummed', data=np.full(700001, 65535, 'u2'), chunks=(700001,), fletcher32=True)
    skipping = group.create_dataset('skipping', (16,), '<i4', chunks=(4,), shuffle=True, compression='gzip')
    plain = numbers(4, '<i4').tobytes()
    shuffled = np.frombuffer(plain, 'u1').reshape(4, 4).T.tobytes()
    for mask, stored in enumerate((zlib.compress(shuffled), zlib.compress(plain), shuffled, plain)):
        skipping.id.write_direct_chunk((4 * mask,), stored, mask)
    for name, values in (('noise', random.random(900)), ('few', numbers(900)), ('runs', np.arange(9000) // 1000)):
        group.create_dataset('lzf ' + name, data=values, chunks=(400,), compression='lzf', shuffle=name == 'few')
    edges = chunked(4, 4)
    edges.set_deflate(1)
    assert library().H5Pset_chunk_opts(ctypes.c_int64(edges.id), 2) >= 0
    created(group, 'plain edges', numbers((10, 12)), edges)


def large(group):
    ramp = lambda *shape: (np.arange(np.prod(shape)) % 65521).reshape(shape)
    group['rows'] = ramp(701, 1000).astype('>u4')
    group['long rows'] = ramp(2, 530001).astype('u4')
    group.create_dataset('chunks', data=ramp(3, 300, 1100).astype('u4'), chunks=(2, 300, 1000), compression=1)
    group.create_dataset('plain chunks', data=ramp(1010, 700).astype('u4'), chunks=(1009, 600))
    group.create_dataset('prime', data=ramp(700000).astype('u4'), chunks=(600011,), compression=1)


for version in ('earliest', 'latest'):
    with h5py.File(version + '.h5', 'w', libver=version) as file:
        for part in (types, layouts, filters) + ((large,) if version == 'latest' else ()):
            part(file.create_group(part.__name__))
        many = file.create_group('many', track_order=version == 'latest')
        for i in range(700):
            many[f'{i} ' + 'x' * (900 if version == 'latest' else 1)] = i
    judge(version + '.h5')
    with h5py.File(version + ' user block.h5', 'w', libver=version, userblock_size=2048) as file:
        file['plain'] = numbers(9)
        file.create_dataset('chunked', data=numbers(9), chunks=(2,), compression='gzip')
    judge(version + ' user block.h5')

with h5py.File('bare.h5', 'w') as file:
    file.create_dataset('chunked', data=numbers(9), chunks=(2,))
with open('prefixed.h5', 'wb') as out, open('bare.h5', 'rb') as bare:
    out.write(b'#' * 512 + bare.read())
judge('prefixed.h5')

narrow = h5p.create(h5p.FILE_CREATE)
narrow.set_sizes(4, 4)
with h5py.File(h5f.create(b'narrow.h5', fcpl=narrow)) as file:
    file['group/plain'] = numbers(9)
    file.create_dataset('chunked', data=numbers(9), chunks=(2,))
judge('narrow.h5')
