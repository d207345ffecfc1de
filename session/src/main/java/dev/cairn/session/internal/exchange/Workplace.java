package dev.cairn.session.internal.exchange;

import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.directory.RunDirectory;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * What the commits and loads of one rank's session share.
 *
 * @param run lists and publishes on rank 0 alone
 */
public record Workplace(Peers peers, Storage storage, Path directory, RunDirectory run, Consumer<String> warnings) {}
