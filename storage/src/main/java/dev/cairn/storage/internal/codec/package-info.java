/** Compressing and expanding one chunk, as HDF5's filters do. Not for applications. */
@NullMarked
package dev.cairn.storage.internal.codec;

import org.jspecify.annotations.NullMarked;
