/** Cairn's own tables in a checkpoint, as docs/format.md specifies them. Not for applications. */
@NullMarked
package dev.cairn.storage.internal.format;

import org.jspecify.annotations.NullMarked;
