/** The subcommands for the directory of a run: {@code list}, {@code verify} and {@code prune}. */
@NullMarked
package dev.cairn.cli.directory;

import org.jspecify.annotations.NullMarked;
