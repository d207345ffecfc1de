package dev.cairn.spring;

import dev.cairn.api.MappingException;
import dev.cairn.api.Session;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;

/** Finds the object behind a Spring proxy. A class proxy inherits the annotations and the fields, but not their values. */
final class ProxyTargets {
    private ProxyTargets() {}

    /** Makes a call on a session. Where that takes just an object, it gets the target in place of a proxy. */
    static @Nullable Object forward(Forwarding.Call call, Session session) {
        Object[] arguments = call.arguments();
        if (Arrays.equals(call.method().getParameterTypes(), new Class<?>[] {Object.class})) {
            arguments[0] = targetOf(Objects.requireNonNull(arguments[0], "state"));
        }
        return call.on(session);
    }

    static Object targetOf(Object bean) {
        if (!(bean instanceof Advised proxy)) {
            return bean;
        }
        try {
            return targetOf(Objects.requireNonNull(proxy.getTargetSource().getTarget(), "it has no target"));
        } catch (Exception e) {
            throw new MappingException(
                    "Cannot reach the object behind the proxy "
                            + bean.getClass().getName() + " (" + e + "); persist the object itself",
                    e);
        }
    }
}
