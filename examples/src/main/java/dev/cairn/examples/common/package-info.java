/** What the solvers share: the settings of a run, and a halo exchange. */
@NullMarked
package dev.cairn.examples.common;

import org.jspecify.annotations.NullMarked;
