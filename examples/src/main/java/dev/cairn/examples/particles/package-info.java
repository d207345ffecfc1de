/** A plasma as particles in cells, on patches that migrate between ranks. */
@NullMarked
package dev.cairn.examples.particles;

import org.jspecify.annotations.NullMarked;
