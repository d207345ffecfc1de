/** How all ranks enter a collective call together, and leave it with one outcome. Not for applications. */
@NullMarked
package dev.cairn.session.internal.agreement;

import org.jspecify.annotations.NullMarked;
