/** The few values that Cairn's modules share. Not for applications: anything here may change. Arrays held by these values are never modified. */
@NullMarked
package dev.cairn.api.internal;

import org.jspecify.annotations.NullMarked;
