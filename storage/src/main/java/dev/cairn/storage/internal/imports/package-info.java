/** Any HDF5 file as a source of cells. */
@NullMarked
package dev.cairn.storage.internal.imports;

import org.jspecify.annotations.NullMarked;
