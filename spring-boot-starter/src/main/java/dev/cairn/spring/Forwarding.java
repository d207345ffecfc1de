package dev.cairn.spring;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Wrappers that forward every method of an interface, default methods included, so none can be forgotten. */
final class Forwarding {
    private Forwarding() {}

    /** One call of a wrapper. */
    record Call(Method method, @Nullable Object[] arguments) {
        @Nullable
        Object on(Object target) {
            return ReflectionUtils.invokeMethod(method, target, arguments);
        }
    }

    static <T> T of(Class<T> type, String description, Function<Call, @Nullable Object> handler) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getDeclaringClass() != Object.class) {
                        return handler.apply(new Call(method, arguments == null ? new Object[0] : arguments));
                    }
                    return switch (method.getName()) {
                        case "equals" -> proxy == arguments[0];
                        case "hashCode" -> System.identityHashCode(proxy);
                        default -> description;
                    };
                }));
    }
}
