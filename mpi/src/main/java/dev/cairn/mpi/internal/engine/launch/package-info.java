/** Starts the processes of a job on this host, and ends them together. */
@NullMarked
package dev.cairn.mpi.internal.engine.launch;

import org.jspecify.annotations.NullMarked;
