/** When to checkpoint: the clocks, signals and trigger files behind {@code checkpointDue()}. */
@NullMarked
package dev.cairn.session.internal.timing;

import org.jspecify.annotations.NullMarked;
