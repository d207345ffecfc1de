/** The seam between a session and the place where its checkpoints lie, and the rules that hold in every such place. */
@NullMarked
package dev.cairn.storage.internal.store;

import org.jspecify.annotations.NullMarked;
