package dev.cairn.spring;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.ClassUtils;

/** What the tests share. */
final class Fixtures {
    private Fixtures() {}

    /** An application with the auto-configurations that the starter registers. */
    static ApplicationContextRunner application() {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(AopAutoConfiguration.class))
                .withConfiguration(AutoConfigurations.of(autoConfigurations()));
    }

    static ApplicationContextRunner application(Path directory) {
        return application().withPropertyValues("cairn.directory=" + directory);
    }

    static Class<?>[] autoConfigurations() {
        return ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.startsWith("dev.cairn."))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .toArray(Class<?>[]::new);
    }

    static SessionFactory plain(Path directory) {
        return Cairn.builder().directory(directory).build();
    }

    static Checkpoint commit(SessionFactory factory, long count) {
        try (Session session = factory.openSession()) {
            Counter counter = new Counter();
            session.persist(counter);
            session.load();
            counter.count = count;
            session.begin();
            return session.commit().checkpoint();
        }
    }

    static Checkpoint commit(Path directory, long count) {
        return commit(plain(directory), count);
    }

    /** The counter in each checkpoint of a directory, oldest first. */
    static List<Long> counts(Path directory) {
        return plain(directory).checkpoints().stream()
                .map(checkpoint -> {
                    try (CheckpointReader reader = Cairn.open(checkpoint.path())) {
                        return (Long) reader.attributes("/counter").get("count");
                    }
                })
                .toList();
    }

    @Checkpointed("counter")
    static class Counter {
        @Attribute
        long count;

        public long count() {
            return count;
        }

        @CheckpointTransactional
        public void increment() {
            count++;
        }
    }

    /** Runs work in each kind of transactional method. */
    static class Service {
        interface Work {
            void run() throws Exception;
        }

        @Transactional
        public void plain(Work work) throws Exception {
            work.run();
        }

        @CheckpointTransactional
        public void checkpoint(Work work) throws Exception {
            work.run();
        }

        @CheckpointTransactional(readOnly = true)
        public void readOnly(Work work) throws Exception {
            work.run();
        }

        @CheckpointTransactional(propagation = Propagation.REQUIRES_NEW)
        public void requiresNew(Work work) throws Exception {
            work.run();
        }

        @CheckpointTransactional(propagation = Propagation.NESTED)
        public void nested(Work work) throws Exception {
            work.run();
        }

        @Transactional(readOnly = true)
        public void plainReadOnly(Work work) throws Exception {
            work.run();
        }

        @Transactional(timeout = 0)
        public void overdue(Work work) throws Exception {
            work.run();
        }
    }

    static class Events {
        final List<CheckpointEvent> all = new CopyOnWriteArrayList<>();

        @EventListener
        void note(CheckpointEvent event) {
            all.add(event);
        }

        <T> List<T> of(Class<T> type) {
            return all.stream().filter(type::isInstance).map(type::cast).toList();
        }
    }

    /** A layer whose disk fails on request. */
    static class Faults implements StorageLayer {
        volatile boolean full;
        volatile boolean cannotSync;
        volatile CompletableFuture<Boolean> mayPublish = CompletableFuture.completedFuture(true);

        @Override
        public Storage wrap(Storage below, int rank) {
            return new ForwardingStorage(below) {
                @Override
                public StorageFile create(Path file) throws IOException {
                    if (full) {
                        throw new IOException("No space left on device");
                    }
                    return super.create(file);
                }

                @Override
                public void link(Path existing, Path link) throws IOException {
                    mayPublish.orTimeout(1, TimeUnit.MINUTES).join();
                    super.link(existing, link);
                }

                @Override
                public void rename(Path from, Path to) throws IOException {
                    mayPublish.join();
                    super.rename(from, to);
                }

                @Override
                public void syncDirectory(Path directory) throws IOException {
                    if (cannotSync) {
                        throw new IOException("Input/output error");
                    }
                    super.syncDirectory(directory);
                }
            };
        }
    }
}
