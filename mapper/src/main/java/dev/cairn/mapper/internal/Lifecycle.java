package dev.cairn.mapper.internal;

import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.PreCommit;
import jakarta.annotation.PostConstruct;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The lifecycle methods of a class: those of a supertype first, and those of one type in order of name. */
final class Lifecycle {
    private final List<Method> preCommit;
    private final List<Method> postLoad;
    private final List<Method> postConstruct;

    Lifecycle(Class<?> type, Mistakes mistakes) {
        preCommit = find(type, PreCommit.class, mistakes);
        postLoad = find(type, PostLoad.class, mistakes);
        postConstruct = find(type, PostConstruct.class, mistakes);
    }

    void preCommit(Object state) {
        preCommit.forEach(method -> Reflection.call(method, state, "@PreCommit"));
    }

    void postLoad(Object state) {
        postLoad.forEach(method -> Reflection.call(method, state, "@PostLoad"));
    }

    void postConstruct(Object state) {
        postConstruct.forEach(method -> Reflection.call(method, state, "@PostConstruct"));
    }

    private static List<Method> find(Class<?> type, Class<? extends Annotation> annotation, Mistakes mistakes) {
        List<Method> annotated = Reflection.hierarchy(type).stream()
                .flatMap(owner -> Stream.of(owner.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> !method.isSynthetic() && method.isAnnotationPresent(annotation))
                .toList();
        List<Method> methods = new ArrayList<>();
        for (Method method : annotated) {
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
