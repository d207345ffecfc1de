/** Encodes the structures of an HDF5 file that libhdf5 1.8 and later read. It does no I/O and knows no ranks. */
@NullMarked
package dev.cairn.storage.internal.hdf5;

import org.jspecify.annotations.NullMarked;
