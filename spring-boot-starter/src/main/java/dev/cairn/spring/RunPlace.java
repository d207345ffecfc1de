package dev.cairn.spring;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointNames;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.ObjectStore;
import dev.cairn.api.StorageException;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;

/** A directory, or a folder in a bucket, as the starter looks at it without opening any checkpoint. */
sealed interface RunPlace {
    /** What tells, with no read, that a name still leads to the same bytes. A link or a rename keeps it. */
    record Stamp(@Nullable Object key, long size, Instant modified) {}

    /** A file or an object that has the name of a checkpoint. Two are equal if they have the same place. */
    interface Candidate {
        Stamp stamp() throws IOException;

        CheckpointReader open();
    }

    /** The checkpoints are oldest first, and the runs sorted by name. */
    record Contents(List<Candidate> checkpoints, Map<String, RunPlace> runs) {}

    /** One that does not exist is empty. */
    Contents list() throws IOException;

    CheckpointAppearedEvent eventFor(String run, Checkpoint checkpoint);

    static RunPlace of(URI location, ApplicationContext context) {
        return "file".equals(location.getScheme())
                ? new InDirectory(Path.of(location), Factories.readers(context))
                : new InBucket(location, Factories.objectStore(context));
    }

    /** A checkpoint as a person would name it. */
    static String nameOf(Checkpoint checkpoint) {
        return "file".equals(checkpoint.uri().getScheme())
                ? checkpoint.path().toString()
                : checkpoint.uri().toString();
    }

    record InDirectory(Path directory, Function<Path, CheckpointReader> opener) implements RunPlace {
        @Override
        public Contents list() throws IOException {
            DirectoryListing listing = DirectoryListing.of(directory);
            Map<String, RunPlace> runs = new LinkedHashMap<>();
            listing.subdirectories().stream()
                    .filter(run -> !isAlias(run))
                    .forEach(run -> runs.put(String.valueOf(run.getFileName()), new InDirectory(run, opener)));
            return new Contents(
                    listing.checkpoints().stream()
                            .<Candidate>map(file -> new LocalFile(file, opener))
                            .toList(),
                    runs);
        }

        /** A link such as {@code latest} to a run beside it, whose events shall have the run's own name. */
        private boolean isAlias(Path run) {
            try {
                return Files.isSymbolicLink(run)
                        && directory.toRealPath().equals(run.toRealPath().getParent());
            } catch (IOException e) {
                // It has gone since it was listed.
                return true;
            }
        }

        @Override
        public CheckpointAppearedEvent eventFor(String run, Checkpoint checkpoint) {
            return new CheckpointAppearedEvent(run, directory, checkpoint);
        }

        @Override
        public String toString() {
            return directory.toString();
        }
    }

    record LocalFile(Path file, Function<Path, CheckpointReader> opener) implements Candidate {
        @Override
        public Stamp stamp() throws IOException {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return new Stamp(
                    attributes.fileKey(),
                    attributes.size(),
                    attributes.lastModifiedTime().toInstant());
        }

        @Override
        public CheckpointReader open() {
            return opener.apply(file);
        }

        @Override
        public String toString() {
            return file.toString();
        }
    }

    record InBucket(URI folder, ObjectStore store) implements RunPlace {
        @Override
        public Contents list() throws IOException {
            SortedMap<Long, Candidate> checkpoints = new TreeMap<>();
            Map<String, RunPlace> runs = new LinkedHashMap<>();
            try {
                for (ObjectStore.Entry entry : store.list(folder)) {
                    if (!entry.isFolder()) {
                        CheckpointNames.sequenceOf(entry.name())
                                .ifPresent(sequence -> checkpoints.put(sequence, new StoredObject(entry, store)));
                    } else if (!CheckpointNames.isFolderOfParts(entry.name())) {
                        runs.put(entry.name(), new InBucket(entry.uri(), store));
                    }
                }
            } catch (StorageException e) {
                throw new IOException(e.getMessage(), e);
            }
            return new Contents(List.copyOf(checkpoints.values()), runs);
        }

        @Override
        public CheckpointAppearedEvent eventFor(String run, Checkpoint checkpoint) {
            return new CheckpointAppearedEvent(run, null, checkpoint);
        }

        @Override
        public String toString() {
            return folder.toString();
        }
    }

    record StoredObject(ObjectStore.Entry entry, ObjectStore store) implements Candidate {
        @Override
        public Stamp stamp() {
            return new Stamp(entry.uri(), entry.size(), entry.modified());
        }

        @Override
        public CheckpointReader open() {
            return Cairn.open(entry.uri(), store);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof StoredObject object && entry.uri().equals(object.entry.uri());
        }

        @Override
        public int hashCode() {
            return entry.uri().hashCode();
        }

        @Override
        public String toString() {
            return entry.uri().toString();
        }
    }
}
