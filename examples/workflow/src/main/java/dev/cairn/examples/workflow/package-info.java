/** A web service whose simulations survive a restart. {@code Simulation} and {@code Jobs} show the starter at work. */
@NullMarked
package dev.cairn.examples.workflow;

import org.jspecify.annotations.NullMarked;
