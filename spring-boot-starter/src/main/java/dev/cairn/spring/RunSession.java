package dev.cairn.spring;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Due;
import dev.cairn.api.ImportOptions;
import dev.cairn.api.Region;
import dev.cairn.api.Session;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The {@link Session} that the application gets. It hands each call to a run, under the rule for that kind of call. */
record RunSession(String description, Supplier<SharedSession> run, Consumer<SharedSession> beforeBegin, Runnable closer)
        implements Session {

    @Override
    public void persist(Object state) {
        run.get().change("persist", session -> session.persist(ProxyTargets.targetOf(state)));
    }

    @Override
    public void bind(String path, Region region, Object array) {
        run.get().change("bind", session -> session.bind(path, region, array));
    }

    @Override
    public void bind(String path, Region region, Supplier<?> array) {
        run.get().change("bind", session -> session.bind(path, region, array));
    }

    @Override
    public void bind(String path, Object array) {
        run.get().change("bind", session -> session.bind(path, array));
    }

    @Override
    public <T> void bindTable(String path, Class<T> type, List<T> rows) {
        run.get().change("bindTable", session -> session.bindTable(path, type, rows));
    }

    @Override
    public <T> void bindValue(String path, Class<T> type, Supplier<T> get, Consumer<T> set) {
        run.get().change("bindValue", session -> session.bindValue(path, type, get, set));
    }

    @Override
    public void read(String path, Region region, Object array) {
        run.get().fill(SharedSession.returningTrue(session -> session.read(path, region, array)), done -> false);
    }

    @Override
    public void remove(Object state) {
        run.get().change("remove", session -> session.remove(ProxyTargets.targetOf(state)));
    }

    @Override
    public void tag(String key, String value) {
        run.get().tag(key, value);
    }

    @Override
    public void write(String path, Region region, Object array) {
        run.get().write("write", session -> session.write(path, region, array));
    }

    @Override
    public <A> void writeLazily(String path, Region region, Class<A> type, Supplier<A> array) {
        run.get().write("writeLazily", session -> session.writeLazily(path, region, type, array));
    }

    @Override
    public Optional<Checkpoint> restoredFrom() {
        return run.get().ask(Session::restoredFrom);
    }

    @Override
    public Set<Object> managed() {
        return run.get().ask(Session::managed);
    }

    @Override
    public List<String> wouldLose(CheckpointReader stored) {
        return run.get().ask(session -> session.wouldLose(stored));
    }

    @Override
    public boolean inTransaction() {
        return run.get().inTransaction();
    }

    @Override
    public void begin() {
        beforeBegin.accept(run.get());
        run.get().beginByHand();
    }

    @Override
    public void rollback() {
        run.get().rollbackByHand();
    }

    @Override
    public CommitReport commit() {
        return run.get().commitByHand("commit", Session::commit);
    }

    @Override
    public CompletableFuture<CommitReport> commitAsync() {
        return run.get().commitByHand("commitAsync", Session::commitAsync);
    }

    @Override
    public void awaitCommit() {
        run.get().use(Session::awaitCommit);
    }

    @Override
    public Due checkpointDue() {
        return run.get().checkpointDue();
    }

    @Override
    public Optional<Checkpoint> load() {
        return run.get().load(Session::load, Optional::isPresent);
    }

    @Override
    public void load(Checkpoint checkpoint) {
        run.get().load(SharedSession.returningTrue(session -> session.load(checkpoint)), done -> true);
    }

    @Override
    public <T> List<T> load(Class<T> type) {
        return run.get().load(session -> session.load(type), created -> false);
    }

    @Override
    public Optional<Checkpoint> reload() {
        return run.get().load(Session::reload, Optional::isPresent);
    }

    @Override
    public void importFrom(Path file) {
        run.get().fill(SharedSession.returningTrue(session -> session.importFrom(file)), done -> false);
    }

    @Override
    public <T> List<T> importFrom(Path file, Class<T> type) {
        return run.get().fill(session -> session.importFrom(file, type), created -> false);
    }

    @Override
    public void importFrom(Path file, ImportOptions options) {
        run.get().fill(SharedSession.returningTrue(session -> session.importFrom(file, options)), done -> false);
    }

    @Override
    public void importFrom(URI file, ImportOptions options) {
        run.get().fill(SharedSession.returningTrue(session -> session.importFrom(file, options)), done -> false);
    }

    @Override
    public void importFrom(URI file) {
        run.get().fill(SharedSession.returningTrue(session -> session.importFrom(file)), done -> false);
    }

    @Override
    public <T> List<T> importFrom(URI file, Class<T> type) {
        return run.get().fill(session -> session.importFrom(file, type), created -> false);
    }

    @Override
    public void close() {
        closer.run();
    }

    @Override
    public String toString() {
        return description;
    }
}
