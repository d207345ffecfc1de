package dev.cairn.prelinker;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Writes out the {@code equals} and {@code hashCode} that {@link java.lang.runtime.ObjectMethods} would make for a record. */
final class RecordMethods {
    private static final Type OBJECTS = Type.getType(Objects.class);

    private final GeneratorAdapter code;
    private final Type record;
    private final List<Handle> components;

    private RecordMethods(MethodNode method, InvokeDynamicInsnNode site) {
        code = new GeneratorAdapter(method, method.access, method.name, method.desc);
        record = (Type) site.bsmArgs[0];
        components = Arrays.stream(site.bsmArgs).skip(2).map(Handle.class::cast).toList();
    }

    static boolean canStandFor(InvokeDynamicInsnNode site) {
        return site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods") && !site.name.equals("toString");
    }

    /** The call site is all that the compiler puts in such a method. */
    static void rewrite(MethodNode method, InvokeDynamicInsnNode site) {
        method.instructions.clear();
        method.localVariables = null;
        RecordMethods methods = new RecordMethods(method, site);
        if (site.name.equals("equals")) {
            methods.writeEquals();
        } else {
            methods.writeHashCode();
        }
    }

    private void writeEquals() {
        Label differs = code.newLabel();
        code.loadArg(0);
        code.instanceOf(record);
        code.ifZCmp(GeneratorAdapter.EQ, differs);
        for (Handle component : components) {
            Type type = Type.getType(component.getDesc());
            code.loadThis();
            code.getField(record, component.getName(), type);
            code.loadArg(0);
            code.checkCast(record);
            code.getField(record, component.getName(), type);
            if (LambdaClass.isPrimitive(type)) {
                code.invokeStatic(wrapperOf(type), new Method("compare", Type.INT_TYPE, new Type[] {type, type}));
                code.ifZCmp(GeneratorAdapter.NE, differs);
            } else {
                code.invokeStatic(OBJECTS, Method.getMethod("boolean equals(Object, Object)"));
                code.ifZCmp(GeneratorAdapter.EQ, differs);
            }
        }
        code.push(true);
        code.returnValue();
        code.mark(differs);
        code.visitFrame(Opcodes.F_NEW, 0, new Object[0], 0, new Object[0]);
        code.push(false);
        code.returnValue();
    }

    private void writeHashCode() {
        code.push(0);
        for (Handle component : components) {
            Type type = Type.getType(component.getDesc());
            code.push(31);
            code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
            code.loadThis();
            code.getField(record, component.getName(), type);
            if (LambdaClass.isPrimitive(type)) {
                code.invokeStatic(wrapperOf(type), new Method("hashCode", Type.INT_TYPE, new Type[] {type}));
            } else {
                code.invokeStatic(OBJECTS, Method.getMethod("int hashCode(Object)"));
            }
            code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
        }
        code.returnValue();
    }

    private static Type wrapperOf(Type primitive) {
        return Type.getType(
                switch (primitive.getSort()) {
                    case Type.BOOLEAN -> Boolean.class;
                    case Type.BYTE -> Byte.class;
                    case Type.SHORT -> Short.class;
                    case Type.CHAR -> Character.class;
                    case Type.INT -> Integer.class;
                    case Type.LONG -> Long.class;
                    case Type.FLOAT -> Float.class;
                    default -> Double.class;
                });
    }
}
