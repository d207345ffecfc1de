/** A load: a commit reversed. Not for applications. */
@NullMarked
package dev.cairn.session.internal.load;

import org.jspecify.annotations.NullMarked;
