/** Wolves and sheep on islands. */
@NullMarked
package dev.cairn.examples.agents;

import org.jspecify.annotations.NullMarked;
