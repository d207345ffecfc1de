/** The readers of {@code Cairn.open}: loads on one rank, into arrays that the caller gives. */
@NullMarked
package dev.cairn.session.internal.reader;

import org.jspecify.annotations.NullMarked;
