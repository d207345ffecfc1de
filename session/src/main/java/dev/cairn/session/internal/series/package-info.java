/** One HDF5 file that shows the arrays of many checkpoints along a time axis. */
@NullMarked
package dev.cairn.session.internal.series;

import org.jspecify.annotations.NullMarked;
