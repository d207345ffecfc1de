/** Messaging between ranks, written once over a small transport. Not for applications. */
@NullMarked
package dev.cairn.mpi.internal;

import org.jspecify.annotations.NullMarked;
