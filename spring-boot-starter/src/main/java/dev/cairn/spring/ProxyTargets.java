package dev.cairn.spring;

import dev.cairn.api.MappingException;
import dev.cairn.api.Session;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;

/** Finds the object behind a Spring proxy. A class proxy inherits the annotations and the fields, but not their values. */
final class ProxyTargets {
    private ProxyTargets() {}

    /** Makes a call on a session, with the target in place of a proxy that it is asked to manage. */
    static @Nullable Object forward(Forwarding.Call call, Session session) {
        switch (call.name()) {
            case "persist" -> session.persist(targetOf(Objects.requireNonNull(call.arguments()[0], "state")));
            case "remove" -> session.remove(targetOf(Objects.requireNonNull(call.arguments()[0], "state")));
            default -> {
                return call.on(session);
            }
        }
        return null;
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
