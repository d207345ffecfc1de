/** What one rank has gathered for its next commit. Nothing here communicates. Not for applications. */
@NullMarked
package dev.cairn.session.internal.transaction;

import org.jspecify.annotations.NullMarked;
