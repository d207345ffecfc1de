/** Where a program starts: {@link dev.cairn.session.Cairn}. */
@NullMarked
package dev.cairn.session;

import org.jspecify.annotations.NullMarked;
