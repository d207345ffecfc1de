package dev.cairn.spring;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitListener;
import dev.cairn.api.ObjectStore;
import dev.cairn.api.ProgressListener;
import dev.cairn.api.RestartListener;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.WarningListener;
import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.session.Cairn;
import jakarta.annotation.Priority;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Builds session factories from the properties and the application's beans. A listener is not told which run it hears
 * of, so each run gets a factory of its own, with a listener that knows.
 */
final class Factories implements SmartInitializingSingleton {
    private final CairnProperties properties;
    private final ApplicationContext context;
    private final URI location;
    // Both wait until they are needed, so that a listener bean may itself depend on Cairn's beans.
    private final SingletonSupplier<List<CairnBuilderCustomizer>> contributions = SingletonSupplier.of(this::collect);
    private final SingletonSupplier<SessionFactory> root = SingletonSupplier.of(() -> build(List.of()));

    Factories(CairnProperties properties, ApplicationContext context) {
        this.properties = properties;
        this.context = context;
        location = properties
                .root()
                .orElseThrow(() -> new StartupException(
                        "Cairn has no directory for its checkpoints.",
                        "Set cairn.directory, or cairn.location for a bucket. An application that only watches sets cairn.watch.directories instead;"
                                + " cairn.enabled=false turns Cairn off.",
                        null));
        properties.applyTo(Cairn.builder());
        StartupChecks.checkMappings(properties.scan(), context);
        RunPlace place = RunPlace.of(location, context);
        if (place instanceof RunPlace.InDirectory local) {
            StartupChecks.checkDirectory(local.directory());
        } else {
            StartupChecks.checkListing(place, "cairn.location");
        }
    }

    @Override
    public void afterSingletonsInstantiated() {
        root.obtain();
    }

    SessionFactory sessionFactory() {
        return wrap(List.of(), root::obtain, root::obtain);
    }

    /** The application's own connection to buckets, or else the one of the AWS SDK's settings. */
    static ObjectStore objectStore(ApplicationContext context) {
        return context.getBeanProvider(ObjectStore.class).getIfAvailable(Cairn::objectStore);
    }

    static CheckpointReader open(Checkpoint checkpoint, ApplicationContext context) {
        return "file".equals(checkpoint.uri().getScheme())
                ? readers(context).apply(checkpoint.path())
                : Cairn.open(checkpoint.uri(), objectStore(context));
    }

    /** Opens checkpoints through the application's {@link StorageLayer} beans. */
    static Function<Path, CheckpointReader> readers(ApplicationContext context) {
        return file -> Cairn.open(file, (below, rank) -> {
            Storage storage = below;
            for (StorageLayer layer :
                    context.getBeanProvider(StorageLayer.class).orderedStream().toList()) {
                storage = layer.wrap(storage, rank);
            }
            return storage;
        });
    }

    /** Only sessions need the run's own factory, so listing a run builds nothing. */
    private SessionFactory wrap(List<String> run, Supplier<SessionFactory> shared, Supplier<SessionFactory> own) {
        return Forwarding.of(
                SessionFactory.class,
                "SessionFactory(" + RunPlace.of(location, context)
                        + run.stream().map(name -> "/" + name).collect(Collectors.joining()) + ")",
                call -> {
                    boolean opens = call.method().getReturnType() == Session.class;
                    Object result = call.on((opens ? own : shared).get());
                    if (result instanceof Session session) {
                        return Forwarding.of(
                                Session.class, session.toString(), each -> ProxyTargets.forward(each, session));
                    }
                    if (result instanceof SessionFactory child) {
                        List<String> below = Stream.concat(run.stream(), Stream.of((String) call.arguments()[0]))
                                .toList();
                        return wrap(below, () -> child, SingletonSupplier.of(() -> build(below))::obtain);
                    }
                    return result;
                });
    }

    private SessionFactory build(List<String> run) {
        RunEvents events = new RunEvents(String.join("/", run), context);
        Cairn.Builder builder = Cairn.builder().onCommit(events).onRestart(events);
        properties.applyTo(builder);
        contributions.obtain().forEach(contribution -> contribution.customize(builder));
        SessionFactory factory = builder.location(location).build();
        for (String name : run) {
            factory = factory.forRun(name);
        }
        return factory;
    }

    private List<CairnBuilderCustomizer> collect() {
        List<CairnBuilderCustomizer> all = new ArrayList<>();
        context.getBeanProvider(OwnCheckpoints.class)
                .ifAvailable(own -> all.add(builder -> builder.onCommit(own.listener())));
        context.getBeanProvider(ObjectStore.class).ifAvailable(store -> all.add(builder -> builder.objectStore(store)));
        collect(all, StorageLayer.class, Cairn.Builder::layer);
        collect(all, CommitListener.class, Cairn.Builder::onCommit);
        collect(all, RestartListener.class, Cairn.Builder::onRestart);
        collect(all, ProgressListener.class, Cairn.Builder::onProgress);
        collect(all, WarningListener.class, Cairn.Builder::onWarning);
        context.getBeanProvider(CairnBuilderCustomizer.class).orderedStream().forEach(all::add);
        return List.copyOf(all);
    }

    private <T> void collect(List<CairnBuilderCustomizer> all, Class<T> type, BiConsumer<Cairn.Builder, T> setting) {
        context.getBeanProvider(type)
                .orderedStream()
                .map(bean -> withoutPriority(type, bean))
                .forEach(bean -> all.add(builder -> setting.accept(builder, bean)));
    }

    /** Spring has weighed {@code @Priority} against {@code @Order}; the builder would sort again by the first alone. */
    private static <T> T withoutPriority(Class<T> type, T bean) {
        Class<?> kind = type == CommitListener.class && bean instanceof CommitListener.Early
                ? CommitListener.Early.class
                : type;
        return AnnotationUtils.findAnnotation(bean.getClass(), Priority.class) == null
                ? bean
                : type.cast(Forwarding.of(kind, bean.toString(), call -> call.on(bean)));
    }
}
