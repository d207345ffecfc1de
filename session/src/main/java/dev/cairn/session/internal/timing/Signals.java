package dev.cairn.session.internal.timing;

import dev.cairn.api.CairnException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares a signal among all the sessions of a JVM, through {@code sun.misc.Signal}.
 *
 * <p>MPJ Express loads this class once for each rank, so a static field would not be shared. The installed handler holds
 * the listeners instead, in types of the JDK, and hands them on to the handler that replaces it.
 */
final class Signals implements InvocationHandler {
    private static final String MARK = "Cairn's signal handler, version 1";
    /** The JVM installs no handler for these if the process began with them ignored. */
    private static final Set<String> SHUTDOWN = Set.of("HUP", "INT", "TERM");

    /** Also the lock of all that follows, as it is the same for every class loader. */
    private final Class<?> signalType = Class.forName("sun.misc.Signal");

    private final Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
    private final String name;
    /** The handler from before the first session, and the listeners. */
    private Map.Entry<Object, List<Runnable>> shared = Map.entry(MARK, List.of());

    private Signals(String name) throws ClassNotFoundException {
        this.name = name;
    }

    /** Calls the listener for each signal until the result is run. The last to stop restores the earlier handler. */
    static Runnable listen(String name, Runnable listener, Consumer<String> warnings) {
        try {
            Signals signals = new Signals(name);
            if (signals.add(listener)) {
                warnings.accept("SIG" + name + " cannot ask for a checkpoint, because this process was started with it"
                        + " ignored, as by nohup or a shell's &. Choose another signal, such as SIGUSR1");
            }
            return () -> signals.remove(listener);
        } catch (ReflectiveOperationException e) {
            throw failure(name, e);
        }
    }

    /** The same, but it does nothing if the application has a Java handler of its own, or the JVM allows none. */
    static Runnable listenIfFree(String name, Runnable listener) {
        try {
            Signals signals = new Signals(name);
            synchronized (signals.signalType) {
                signals.add(listener);
                // The JDK's own classes stand for the default action, for ignoring, and for a handler in C, as MPICH's.
                if (!signals.shared.getKey().getClass().getName().startsWith("sun.misc.")) {
                    signals.remove(listener);
                }
            }
            return () -> signals.remove(listener);
        } catch (ReflectiveOperationException e) {
            // A session that needs the signal says so as it opens.
            return () -> {};
        }
    }

    /** Returns whether the signal stays ignored. */
    private boolean add(Runnable listener) throws ReflectiveOperationException {
        Object handler = Proxy.newProxyInstance(
                Signals.class.getClassLoader(), new Class<?>[] {handlerType, Supplier.class}, this);
        synchronized (signalType) {
            Object previous = install(handler);
            shared = Objects.requireNonNullElse(sharedBy(previous), Map.entry(previous, new ArrayList<>()));
            shared.getValue().add(listener);
            return SHUTDOWN.contains(name)
                    && shared.getKey().equals(handlerType.getField("SIG_IGN").get(null));
        }
    }

    @SuppressWarnings("ReferenceEquality") // Equal lists of listeners may belong to different handlers.
    private void remove(Runnable listener) {
        synchronized (signalType) {
            if (shared.getValue().remove(listener) && shared.getValue().isEmpty()) {
                try {
                    Object current = install(shared.getKey());
                    if (sharedBy(current) != shared) {
                        // The application has installed a handler of its own since.
                        install(current);
                    }
                } catch (ReflectiveOperationException e) {
                    throw failure(name, e);
                }
            }
        }
    }

    private Object install(Object handler) throws ReflectiveOperationException {
        Object signal = signalType.getConstructor(String.class).newInstance(name);
        return signalType.getMethod("handle", signalType, handlerType).invoke(null, signal, handler);
    }

    @SuppressWarnings("unchecked") // The mark vouches for the type.
    private static Map.@Nullable Entry<Object, List<Runnable>> sharedBy(Object handler) {
        return handler instanceof Supplier<?> supplier && MARK.equals(handler.toString())
                ? (Map.Entry<Object, List<Runnable>>) supplier.get()
                : null;
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
            throws ReflectiveOperationException {
        synchronized (signalType) {
            return switch (method.getName()) {
                case "handle" -> {
                    shared.getValue().forEach(Runnable::run);
                    yield null;
                }
                case "get" -> shared;
                case "toString" -> MARK;
                default -> method.invoke(this, arguments);
            };
        }
    }

    private static CairnException failure(String name, ReflectiveOperationException e) {
        Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
        return new CairnException(
                "Cannot handle SIG" + name + " in this JVM (" + cause + "). Run it without -Xrs and with the module"
                        + " jdk.unsupported, or use a trigger file",
                cause);
    }
}
