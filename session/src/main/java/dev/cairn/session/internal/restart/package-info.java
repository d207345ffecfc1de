/** A load: a commit reversed. Not for applications. */
@NullMarked
package dev.cairn.session.internal.restart;

import org.jspecify.annotations.NullMarked;
