/** The store that keeps each checkpoint as one file in a directory. */
@NullMarked
package dev.cairn.storage.internal.directory;

import org.jspecify.annotations.NullMarked;
