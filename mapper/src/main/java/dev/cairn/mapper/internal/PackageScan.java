package dev.cairn.mapper.internal;

import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Finite;
import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.PreCommit;
import dev.cairn.annotations.Route;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.Names;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.TypeRules;
import io.github.classgraph.ClassGraph;
import io.github.classgraph.ClassInfo;
import io.github.classgraph.ScanResult;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Checks all mapped classes of some packages at once. */
final class PackageScan {
    private PackageScan() {}

    static void check(List<String> packages, TypeRules rules) {

        Mistakes mistakes = new Mistakes();
        ClassLoader loader = loader();
        List<String> names = annotatedClasses(packages, loader);
        for (String name : packages) {
            if (names.stream().noneMatch(found -> name.isEmpty() || found.startsWith(name + "."))) {
                mistakes.add("The package " + Names.quote(name)
                        + " has no class with Cairn's annotations; check its name and the class path");
            }
        }
        List<Class<?>> checkpointed = new ArrayList<>();
        List<Class<?>> others = new ArrayList<>();
        Set<Class<?>> inRows = new HashSet<>();
        for (String name : names) {
            try {
                Class<?> type = Class.forName(name, false, loader);
                (type.isAnnotationPresent(Checkpointed.class) ? checkpointed : others).add(type);
            } catch (ClassNotFoundException | LinkageError e) {
                mistakes.add(unloadable(name, e));
            }
        }
        for (Class<?> type : checkpointed) {
            // An abstract class may leave its decomposition to its subclasses, so it is checked as a part of them.
            if (type.isInterface() || !Modifier.isAbstract(type.getModifiers()) || !isExtended(type, checkpointed)) {
                analyse(type, rules, inRows, mistakes);
            }
        }
        for (Class<?> type : others) {
            if (!isExtended(type, checkpointed)
                    && inRows.stream().noneMatch(row -> row.isAssignableFrom(type) || type.isAssignableFrom(row))) {
                mistakes.add(ClassAnalysis.notCheckpointed(type));
            }
        }
        checkGroupNames(checkpointed, mistakes);
        mistakes.throwIfAny();
    }

    private static void analyse(Class<?> type, TypeRules rules, Set<Class<?>> inRows, Mistakes mistakes) {
        try {
            new ClassAnalysis(type, rules, mistakes)
                    .analyse()
                    .tables()
                    .forEach(table -> inRows.addAll(table.classes()));
        } catch (LinkageError | TypeNotPresentException e) {
            mistakes.add(unloadable(type.getName(), e));
        }
    }

    private static String unloadable(String name, Throwable cause) {
        return name + " cannot be loaded (" + cause + "); check the class path";
    }

    private static boolean isExtended(Class<?> type, List<Class<?>> classes) {
        return classes.stream().anyMatch(other -> other != type && type.isAssignableFrom(other));
    }

    private static void checkGroupNames(List<Class<?>> checkpointed, Mistakes mistakes) {
        Map<String, SortedSet<String>> founders = new TreeMap<>();
        for (Class<?> type : checkpointed) {
            Checkpointed group = type.getAnnotation(Checkpointed.class);
            Class<?> founder = ClassMapping.founderOf(type);
            founders.computeIfAbsent(group.value(), name -> new TreeSet<>()).add(founder.getName());
        }
        founders.forEach((name, classes) -> {
            if (classes.size() > 1) {
                mistakes.add(String.join(" and ", classes) + " share the group name " + Names.quote(name)
                        + "; give each its own");
            }
        });
    }

    private static List<String> annotatedClasses(List<String> packages, ClassLoader loader) {
        try (ScanResult result = new ClassGraph()
                .enableClassLoaders(loader)
                .enableNonSystemModules()
                .enableClassInfo()
                .enableAnnotationInfo()
                .enableFieldInfo()
                .enableMethodInfo()
                .ignoreClassVisibility()
                .ignoreFieldVisibility()
                .ignoreMethodVisibility()
                .acceptPackages(packages.toArray(String[]::new))
                .scan()) {
            return result.getAllClasses().stream()
                    .filter(PackageScan::isAnnotated)
                    .map(ClassInfo::getName)
                    .sorted()
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new MappingException(
                    "Cannot scan " + packages.stream().map(Names::quote).toList() + "; give names of packages", e);
        }
    }

    private static boolean isAnnotated(ClassInfo type) {
        return type.hasAnnotation(Checkpointed.class.getName())
                || ClassAnalysis.ROLES.stream().anyMatch(type::hasDeclaredFieldAnnotation)
                || type.hasDeclaredFieldAnnotation(Finite.class)
                || type.hasDeclaredFieldAnnotation(Axes.class)
                || type.hasDeclaredMethodAnnotation(Route.class)
                || type.hasDeclaredMethodAnnotation(PreCommit.class)
                || type.hasDeclaredMethodAnnotation(PostLoad.class);
    }

    /** The thread's loader, unless it has another copy of Cairn, as it may where each rank has a loader of its own. */
    private static ClassLoader loader() {
        ClassLoader own = Objects.requireNonNull(PackageScan.class.getClassLoader());
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        try {
            return context != null && context.loadClass(Checkpointed.class.getName()) == Checkpointed.class
                    ? context
                    : own;
        } catch (ClassNotFoundException e) {
            return own;
        }
    }
}
