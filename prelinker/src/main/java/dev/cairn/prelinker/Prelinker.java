package dev.cairn.prelinker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Replaces lambdas, and the {@code equals} and {@code hashCode} of records, by plain classes and code. A JVM generates these
 * when it first meets them, which would be the larger part of a restart's time. Classes behave the same without this step.
 */
public final class Prelinker {
    private final Map<String, ClassNode> classes = new TreeMap<>();

    /** By nest and interface. */
    private final Map<List<Object>, LambdaClass> lambdas = new LinkedHashMap<>();

    private Prelinker() {}

    /** Takes the directory of compiled classes, and the one to fill anew with their linked copies and the resources. */
    public static void main(String[] args) throws IOException {
        Path from = Path.of(args[0]);
        Path to = Files.createDirectories(Path.of(args[1]));
        for (Path stale : filesIn(to)) {
            Files.delete(stale);
        }
        Prelinker prelinker = new Prelinker();
        for (Path file : filesIn(from)) {
            Path copy = to.resolve(from.relativize(file));
            Files.createDirectories(copy.getParent());
            if (file.toString().endsWith(".class")) {
                ClassNode type = new ClassNode();
                new ClassReader(Files.readAllBytes(file)).accept(type, 0);
                prelinker.classes.put(type.name, type);
            } else {
                Files.copy(file, copy);
            }
        }
        List.copyOf(prelinker.classes.values()).forEach(prelinker::link);
        prelinker.lambdas.values().forEach(LambdaClass::finish);
        for (ClassNode type : prelinker.classes.values()) {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            type.accept(writer);
            Files.write(to.resolve(type.name + ".class"), writer.toByteArray());
        }
    }

    private static List<Path> filesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private void link(ClassNode type) {
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof InvokeDynamicInsnNode site) {
                    if (LambdaClass.canStandFor(site)) {
                        method.instructions.set(site, lambdaClassOf(type, site).add(site));
                    } else if (RecordMethods.canStandFor(site)) {
                        RecordMethods.rewrite(method, site);
                    }
                }
            }
        }
    }

    /** The class joins the nest of its user, and so may call the private method that has the lambda's body. */
    private LambdaClass lambdaClassOf(ClassNode user, InvokeDynamicInsnNode site) {
        ClassNode host = user.nestHostClass == null ? user : Objects.requireNonNull(classes.get(user.nestHostClass));
        return lambdas.computeIfAbsent(List.of(host.name, LambdaClass.keyOf(site)), key -> {
            List<String> members = new ArrayList<>(Objects.requireNonNullElse(host.nestMembers, List.of()));
            String name = host.name + "$$Lambda" + members.size();
            members.add(name);
            host.nestMembers = members;
            LambdaClass lambda = new LambdaClass(name, host, site);
            classes.put(name, lambda.type);
            return lambda;
        });
    }
}
