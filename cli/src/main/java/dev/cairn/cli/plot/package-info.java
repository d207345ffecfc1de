/** The {@code plot} command: slices, owner maps and timelines as PNG pictures. */
@NullMarked
package dev.cairn.cli.plot;

import org.jspecify.annotations.NullMarked;
