/** The interfaces, values and exceptions that users of Cairn hold. Cairn implements the interfaces and may add default methods to them; applications implement only listeners and I/O layers. */
@NullMarked
package dev.cairn.api;

import org.jspecify.annotations.NullMarked;
