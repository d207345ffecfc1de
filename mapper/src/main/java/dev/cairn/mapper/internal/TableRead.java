package dev.cairn.mapper.internal;

import dev.cairn.api.internal.geometry.Slices;
import dev.cairn.mapper.internal.table.TableReader;

/** Some rows of a stored table that a load is to read, and where they go. */
public record TableRead(TableReader reader, Slices slices, TableReader.Sink sink) {}
