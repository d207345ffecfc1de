/** The one way in which slips become warnings, pins or errors. */
@NullMarked
package dev.cairn.session.internal.safeguard;

import org.jspecify.annotations.NullMarked;
