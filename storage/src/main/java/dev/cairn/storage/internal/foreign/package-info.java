/** Reads the numeric arrays and the attributes of HDF5 and netCDF-4 files that other programs wrote. */
@NullMarked
package dev.cairn.storage.internal.foreign;

import org.jspecify.annotations.NullMarked;
