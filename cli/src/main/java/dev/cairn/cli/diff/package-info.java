/** {@code cairn diff}: compares two files by value, in bounded memory. */
@NullMarked
package dev.cairn.cli.diff;

import org.jspecify.annotations.NullMarked;
