package dev.cairn.spring;

import dev.cairn.session.Cairn;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.SmartLifecycle;

/** Polls the watched directories on one thread, because NFS and Lustre send no events for another host's files. */
final class Watcher implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger("dev.cairn");

    private final CairnProperties.Watch settings;
    private final OwnCheckpoints own;
    private final ApplicationContext context;
    private final RecentSet<WatchedDirectory.Identity> seen = new RecentSet<>();
    private final ReentrantLock polling = new ReentrantLock();
    private List<WatchedDirectory> directories = List.of();
    private volatile @Nullable Shift shift;

    /** The watch from one start to its stop. */
    private record Shift(CountDownLatch stopped, AtomicReference<@Nullable Runnable> afterwards) {
        /** Of the thread's end and the stop, the one that comes second runs the stop's callback. */
        void end() {
            Runnable callback = afterwards.getAndSet(() -> {});
            if (callback != null) {
                callback.run();
            }
        }

        boolean goesOn() {
            return stopped.getCount() > 0;
        }
    }

    Watcher(CairnProperties.Watch settings, OwnCheckpoints own, ApplicationContext context) {
        this.settings = settings;
        this.own = own;
        this.context = context;
    }

    @Override
    public void start() {
        if (directories.isEmpty()) {
            directories = settings.locations().stream().map(this::watch).toList();
        }
        Shift next = new Shift(new CountDownLatch(1), new AtomicReference<>());
        shift = next;
        Thread thread = new Thread(() -> work(next), "cairn-watcher");
        // It keeps a service that only watches alive.
        thread.setDaemon(false);
        thread.start();
    }

    private WatchedDirectory watch(URI location) {
        RunPlace place = RunPlace.of(location, context);
        boolean exists = true;
        if (place instanceof RunPlace.InDirectory local) {
            Path path = local.directory();
            Cairn.refresh(path);
            exists = Files.exists(path);
            if (exists && !Files.isDirectory(path)) {
                throw new StartupException(
                        "Cairn cannot watch " + path + ", which is not a directory.",
                        "Correct cairn.watch.directories.",
                        null);
            }
        } else {
            // All that a later listing shows would count as new.
            StartupChecks.checkListing(place, "cairn.watch.directories");
        }
        LOG.info("Watching {}{}", place, exists ? "" : ", which does not exist yet");
        WatchedDirectory directory = new WatchedDirectory(place, settings.verify(), own, seen);
        directory.passOver(settings.existing());
        return directory;
    }

    private void work(Shift current) {
        try {
            do {
                poll(current);
            } while (!current.stopped().await(TimeUnit.NANOSECONDS.convert(settings.interval()), TimeUnit.NANOSECONDS));
        } catch (InterruptedException e) {
            LOG.warn("The watcher was interrupted, and has stopped");
        } finally {
            current.end();
        }
    }

    private void poll(Shift current) {
        // After a stop that timed out, the thread before this one may still be in a listener.
        polling.lock();
        try {
            directories.forEach(directory -> directory.poll(this::publish, current::goesOn));
        } catch (RuntimeException | Error e) {
            LOG.warn("A look at the watched directories failed; the watcher keeps trying", e);
        } finally {
            polling.unlock();
        }
    }

    private void publish(CheckpointAppearedEvent event) {
        try {
            context.publishEvent(event);
        } catch (RuntimeException | Error e) {
            LOG.warn(
                    "A listener for {} threw; later listeners miss the event, and it is not repeated",
                    RunPlace.nameOf(event.checkpoint()),
                    e);
        }
        // A listener's interrupt would otherwise fail the next read, and end the watch.
        Thread.interrupted();
    }

    @Override
    public void stop() {
        stop(() -> {});
    }

    /** Lets the listeners of the current event finish; Spring limits the wait. */
    @Override
    public void stop(Runnable callback) {
        Shift current = shift;
        shift = null;
        if (current != null) {
            current.stopped().countDown();
        }
        if (current == null
                || polling.isHeldByCurrentThread()
                || current.afterwards().getAndSet(callback) != null) {
            callback.run();
        }
    }

    @Override
    public boolean isRunning() {
        return shift != null;
    }
}
