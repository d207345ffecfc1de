/** A step of the build, which does for Cairn's classes what a JVM would otherwise do at their first use. */
@NullMarked
package dev.cairn.prelinker;

import org.jspecify.annotations.NullMarked;
