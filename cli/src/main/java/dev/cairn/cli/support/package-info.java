/** What the subcommands share: safe text, JSON, tables, progress, exit codes and opening files. */
@NullMarked
package dev.cairn.cli.support;

import org.jspecify.annotations.NullMarked;
