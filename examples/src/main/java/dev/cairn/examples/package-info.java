/** The command line of the example solvers, and the README's sample. */
@NullMarked
package dev.cairn.examples;

import org.jspecify.annotations.NullMarked;
