/** Moving cells: between arrays and chunks, and between ranks, in bounded memory. Not for applications. */
@NullMarked
package dev.cairn.session.internal.exchange;

import org.jspecify.annotations.NullMarked;
