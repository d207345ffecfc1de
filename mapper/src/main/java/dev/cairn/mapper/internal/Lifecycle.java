package dev.cairn.mapper.internal;

import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.PreCommit;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import jakarta.annotation.PostConstruct;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The lifecycle methods of a class: those of a supertype first, and those of one type in order of name. */
final class Lifecycle {
    static final Lifecycle NONE = new Lifecycle(Object.class, new Mistakes());

    private final Map<Class<? extends Annotation>, List<Method>> byAnnotation = new HashMap<>();

    Lifecycle(Class<?> type, Mistakes mistakes) {
        for (Class<? extends Annotation> annotation : List.of(PreCommit.class, PostLoad.class, PostConstruct.class)) {
            byAnnotation.put(annotation, find(type, annotation, mistakes));
        }
    }

    void run(Class<? extends Annotation> annotation, Object state) {
        for (Method method : methods(annotation)) {
            Reflection.call(method, state, annotation);
        }
    }

    List<Method> methods(Class<? extends Annotation> annotation) {
        return Objects.requireNonNull(byAnnotation.get(annotation));
    }

    static List<Method> annotated(Class<?> type, Class<? extends Annotation> annotation) {
        return Reflection.hierarchy(type).stream()
                .flatMap(owner -> Stream.of(owner.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> !method.isSynthetic() && method.isAnnotationPresent(annotation))
                .toList();
    }

    private static List<Method> find(Class<?> type, Class<? extends Annotation> annotation, Mistakes mistakes) {

        List<Method> methods = new ArrayList<>();
        for (Method method : annotated(type, annotation)) {
            if (Modifier.isStatic(method.getModifiers()) || method.getParameterCount() > 0) {
                mistakes.add("The @" + annotation.getSimpleName() + " method " + Reflection.nameOf(method)
                        + " must be an instance method without parameters");
            } else if (methods.stream().noneMatch(earlier -> overrides(method, earlier))) {
                Reflection.open(method, mistakes);
                methods.add(method);
            }
        }
        return methods;
    }

    /** A call of the earlier method reaches its override, which must not run a second time. */
    private static boolean overrides(Method method, Method earlier) {
        int access = earlier.getModifiers();
        boolean samePackage = method.getDeclaringClass()
                .getPackageName()
                .equals(earlier.getDeclaringClass().getPackageName());
        return method.getName().equals(earlier.getName())
                && (Modifier.isPublic(access)
                        || Modifier.isProtected(access)
                        || (samePackage && !Modifier.isPrivate(access)));
    }
}
