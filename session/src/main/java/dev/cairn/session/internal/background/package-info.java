/** Commits that go on behind the application: their copy of the state, their thread and their outcome. Not for applications. */
@NullMarked
package dev.cairn.session.internal.background;

import org.jspecify.annotations.NullMarked;
