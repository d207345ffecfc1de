package dev.cairn.session.internal.restart;

import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.storage.internal.catalog.Catalog;

/** The checkpoint that a restart reads. */
record OpenCheckpoint(CheckpointInfo info, Catalog catalog, Restart restart) {}
