/** One HDF5 file that shows the arrays of many checkpoints along a time axis. */
@NullMarked
package dev.cairn.storage.internal.series;

import org.jspecify.annotations.NullMarked;
