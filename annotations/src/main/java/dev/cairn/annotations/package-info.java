/** The annotations that map a state class to a group of a checkpoint. Members may be private or inherited. */
@NullMarked
package dev.cairn.annotations;

import org.jspecify.annotations.NullMarked;
