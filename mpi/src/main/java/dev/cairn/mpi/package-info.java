/** Starts ranks, as threads, on MPJ Express or on native MPI, or wraps those that the application has. */
@NullMarked
package dev.cairn.mpi;

import org.jspecify.annotations.NullMarked;
