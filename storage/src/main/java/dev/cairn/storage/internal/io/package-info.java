/** Files and directories, through the stack of I/O layers. Not for applications. */
@NullMarked
package dev.cairn.storage.internal.io;

import org.jspecify.annotations.NullMarked;
