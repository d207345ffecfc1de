/** Where cells lie: in a global array, in its chunks, and in memory. */
@NullMarked
package dev.cairn.api.internal.geometry;

import org.jspecify.annotations.NullMarked;
