"""What needs the conda-forge environment: Zstandard, and netCDF-4 as its own library writes it."""
import hdf5plugin, netCDF4

with h5py.File('zstd.h5', 'w', libver='latest') as file:
    file.create_dataset('high', data=numbers((30, 30)), chunks=(8, 8), shuffle=True, fletcher32=True,
                        **hdf5plugin.Zstd(22))
    file.create_dataset('noise', data=random.random(100), chunks=(30,), **hdf5plugin.Zstd())
judge('zstd.h5')

with netCDF4.Dataset('ocean.nc', 'w') as file:
    file.title = 'Ocean'
    file.setncattr_string('authors', ['Å', 'B'])
    file.steps = np.int32(3)
    for name, length in (('time', None), ('y', 5), ('x', 6)):
        file.createDimension(name, length)
    file.createVariable('x', 'f4', ('x',))[:] = numbers(6)
    heat = file.createGroup('deep').createVariable(
        'heat', 'f8', ('time', 'y', 'x'), zlib=True, complevel=6, fletcher32=True, fill_value=-9.0)
    heat.units = 'K'
    heat[2] = numbers((5, 6))
    file.createVariable('unfilled', 'i2', ('y', 'x'), fill_value=False, chunksizes=(1, 6))[1] = numbers(6)
    file.createVariable('default fill', 'f4', ('y',))
    for i in range(20):
        file.createVariable(f'v{i}', '>u2', ('y',), endian='big')[:] = numbers(5)
judge('ocean.nc')

netCDF4.Dataset('classic.nc', 'w', format='NETCDF3_CLASSIC').close()
