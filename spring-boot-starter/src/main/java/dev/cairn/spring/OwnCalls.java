package dev.cairn.spring;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.util.ClassUtils;

/** Reads from a class file which methods call others on {@code this}. It leaves out the calls whose receiver is in doubt. */
final class OwnCalls extends ClassVisitor {
    private final String owner;
    /** The methods that each method calls on {@code this}, all by name and descriptor. */
    private final Map<String, Set<String>> calls = new HashMap<>();

    private final Set<String> privateMethods = new HashSet<>();

    record Call(Method caller, Method callee) {}

    private OwnCalls(Class<?> type) {
        super(SpringAsmInfo.ASM_VERSION);
        owner = Type.getInternalName(type);
    }

    /** The calls from any of the callers to any of the callees, directly or through private methods. */
    static List<Call> find(List<Method> callers, List<Method> callees) {
        List<Call> found = new ArrayList<>();
        Map<Class<?>, OwnCalls> classes = new HashMap<>();
        for (Method callee : callees) {
            for (Method caller : callers) {
                OwnCalls calls = classes.computeIfAbsent(caller.getDeclaringClass(), OwnCalls::read);
                if (calls.reaches(keyOf(caller), keyOf(callee), new HashSet<>())) {
                    found.add(new Call(caller, callee));
                }
            }
        }
        return found;
    }

    private static OwnCalls read(Class<?> type) {
        OwnCalls calls = new OwnCalls(type);
        try (InputStream file = type.getResourceAsStream(ClassUtils.getClassFileName(type))) {
            if (file != null) {
                new ClassReader(file).accept(calls, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            }
            return calls;
        } catch (IOException | IllegalArgumentException e) {
            // A class file that is too new for Spring's reader is no reason not to start.
            return new OwnCalls(type);
        }
    }

    private static String keyOf(Method method) {
        return method.getName() + Type.getMethodDescriptor(method);
    }

    private boolean reaches(String from, String to, Set<String> seen) {
        return seen.add(from)
                && calls.getOrDefault(from, Set.of()).stream()
                        .anyMatch(
                                next -> next.equals(to) || (privateMethods.contains(next) && reaches(next, to, seen)));
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        if ((access & Opcodes.ACC_PRIVATE) != 0) {
            privateMethods.add(name + descriptor);
        }
        return new Body(name + descriptor);
    }

    /** In a method that gets no other object of its class from anywhere, the receiver can only be {@code this}. */
    private final class Body extends MethodVisitor {
        private final String method;
        private final Set<String> called = new HashSet<>();
        private boolean inDoubt;

        Body(String method) {
            super(SpringAsmInfo.ASM_VERSION);
            this.method = method;
            note(method);
        }

        private void note(String descriptor) {
            inDoubt |= descriptor.contains("L" + owner + ";");
        }

        @Override
        public void visitFieldInsn(int opcode, String type, String name, String descriptor) {
            note(descriptor);
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            note("L" + type + ";");
        }

        @Override
        public void visitMethodInsn(int opcode, String type, String name, String descriptor, boolean isInterface) {
            note(descriptor);
            // The caller may begin a transaction by hand.
            inDoubt |= name.equals("begin");
            if (type.equals(owner)) {
                called.add(name + descriptor);
            }
        }

        @Override
        public void visitEnd() {
            if (!inDoubt) {
                calls.put(method, called);
            }
        }
    }
}
