/** The {@code series} command: all checkpoints of a run as one HDF5 file, and as an XDMF animation. */
@NullMarked
package dev.cairn.cli.series;

import org.jspecify.annotations.NullMarked;
