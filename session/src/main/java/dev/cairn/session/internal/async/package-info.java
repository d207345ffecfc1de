/** Commits that go on in the background: their copy of the state, their thread and their outcome. Not for applications. */
@NullMarked
package dev.cairn.session.internal.async;

import org.jspecify.annotations.NullMarked;
