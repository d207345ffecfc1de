/** Turns annotated objects into pieces and back. It knows no ranks and no files. Not for applications: anything here may change. */
@NullMarked
package dev.cairn.mapper.internal;

import org.jspecify.annotations.NullMarked;
