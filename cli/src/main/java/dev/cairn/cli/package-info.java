/** The {@code cairn} command. Each subcommand has a package of its own, and uses only Cairn's public API. */
@NullMarked
package dev.cairn.cli;

import org.jspecify.annotations.NullMarked;
