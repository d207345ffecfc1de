/** The one interface through which Cairn touches files and directories, and the layers that wrap it. */
@NullMarked
package dev.cairn.api.io;

import org.jspecify.annotations.NullMarked;
