package dev.cairn.session.internal.commit;

import dev.cairn.storage.internal.format.Alignment;

/** The settings that shape the file. */
public record Layout(Alignment alignment, CompressionRules compression) {}
