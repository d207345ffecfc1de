/** Launches ranks and runs outside readers, for the tests of the other modules. */
@NullMarked
package dev.cairn.testkit;

import org.jspecify.annotations.NullMarked;
