/** The heat equation in a cube, with one block on each rank. */
@NullMarked
package dev.cairn.examples.heat;

import org.jspecify.annotations.NullMarked;
