/** The three engines behind the transport: threads, native MPI and MPJ Express. */
@NullMarked
package dev.cairn.mpi.internal.engine;

import org.jspecify.annotations.NullMarked;
