/** Waves on a membrane of three zones, with a host rank that owns none. */
@NullMarked
package dev.cairn.examples.multiblock;

import org.jspecify.annotations.NullMarked;
