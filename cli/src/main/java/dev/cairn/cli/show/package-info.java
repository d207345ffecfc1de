/** {@code cairn show}: what one file holds. */
@NullMarked
package dev.cairn.cli.show;

import org.jspecify.annotations.NullMarked;
