/** The directory of a run: names, attempts, publication and retention. Not for applications. */
@NullMarked
package dev.cairn.storage.internal.directory;

import org.jspecify.annotations.NullMarked;
