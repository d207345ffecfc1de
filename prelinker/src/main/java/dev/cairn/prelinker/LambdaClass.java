package dev.cairn.prelinker;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Writes the class that {@link java.lang.invoke.LambdaMetafactory#metafactory} would make for a lambda or a method reference. */
final class LambdaClass {
    /** The static method that takes the captured values, as the call site did. */
    static final String FACTORY = "of";

    private static final String INSTANCE = "INSTANCE";
    private static final Type OBJECT = Type.getType(Object.class);

    private final ClassNode type = new ClassNode();
    private final InvokeDynamicInsnNode site;
    private final Type self;
    private final Type[] captured;
    private final Method constructor;

    private LambdaClass(String name, InvokeDynamicInsnNode site) {
        this.site = site;
        self = Type.getObjectType(name);
        captured = Type.getArgumentTypes(site.desc);
        constructor = new Method("<init>", Type.VOID_TYPE, captured);
    }

    static boolean canStandFor(InvokeDynamicInsnNode site) {
        return site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                && site.bsm.getName().equals("metafactory");
    }

    static ClassNode of(String name, ClassNode nestHost, InvokeDynamicInsnNode site) {
        LambdaClass lambda = new LambdaClass(name, site);
        String[] interfaces = {Type.getReturnType(site.desc).getInternalName()};
        lambda.type.visit(
                nestHost.version,
                ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC,
                name,
                null,
                OBJECT.getInternalName(),
                interfaces);
        lambda.type.visitNestHost(nestHost.name);
        lambda.addConstructor();
        lambda.addFactory();
        lambda.addCall();
        return lambda.type;
    }

    private GeneratorAdapter add(int access, Method method) {
        return new GeneratorAdapter(access, method, null, null, type);
    }

    private static String field(int number) {
        return "captured" + number;
    }

    private void addConstructor() {
        GeneratorAdapter code = add(ACC_PRIVATE, constructor);
        code.loadThis();
        code.invokeConstructor(OBJECT, new Method("<init>", "()V"));
        for (int number = 0; number < captured.length; number++) {
            type.visitField(ACC_PRIVATE | ACC_FINAL, field(number), captured[number].getDescriptor(), null, null);
            code.loadThis();
            code.loadArg(number);
            code.putField(self, field(number), captured[number]);
        }
        code.returnValue();
    }

    /** A lambda that captures nothing has one instance. */
    private void addFactory() {
        GeneratorAdapter factory = add(ACC_STATIC, new Method(FACTORY, site.desc));
        if (captured.length == 0) {
            type.visitField(ACC_PRIVATE | ACC_STATIC | ACC_FINAL, INSTANCE, self.getDescriptor(), null, null);
            GeneratorAdapter initializer = add(ACC_STATIC, new Method("<clinit>", "()V"));
            construct(initializer);
            initializer.putStatic(self, INSTANCE, self);
            initializer.returnValue();
            factory.getStatic(self, INSTANCE, self);
        } else {
            construct(factory);
        }
        factory.returnValue();
    }

    private void construct(GeneratorAdapter code) {
        code.newInstance(self);
        code.dup();
        code.loadArgs();
        code.invokeConstructor(self, constructor);
    }

    private void addCall() {
        Type erased = (Type) site.bsmArgs[0];
        Handle target = (Handle) site.bsmArgs[1];
        Type declared = (Type) site.bsmArgs[2];
        Type owner = Type.getObjectType(target.getOwner());
        boolean creates = target.getTag() == Opcodes.H_NEWINVOKESPECIAL;
        List<Type> needed = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
        GeneratorAdapter code = add(ACC_PUBLIC, new Method(site.name, erased.getDescriptor()));
        if (creates) {
            code.newInstance(owner);
            code.dup();
        } else if (target.getTag() != Opcodes.H_INVOKESTATIC) {
            needed.add(0, owner);
        }
        for (int number = 0; number < captured.length; number++) {
            code.loadThis();
            code.getField(self, field(number), captured[number]);
        }
        for (int number = 0; number < erased.getArgumentCount(); number++) {
            code.loadArg(number);
            convert(code, erased.getArgumentTypes()[number], declared.getArgumentTypes()[number]);
            convert(code, declared.getArgumentTypes()[number], needed.get(captured.length + number));
        }
        code.visitMethodInsn(
                opcodeOf(target), target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
        if (!erased.getReturnType().equals(Type.VOID_TYPE)) {
            convert(code, creates ? owner : Type.getReturnType(target.getDesc()), erased.getReturnType());
        }
        code.returnValue();
    }

    private static int opcodeOf(Handle target) {
        return switch (target.getTag()) {
            case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
            case Opcodes.H_NEWINVOKESPECIAL -> Opcodes.INVOKESPECIAL;
            default -> target.isInterface() ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
        };
    }

    /** Widens, boxes, unboxes or casts the value on the stack. */
    private static void convert(GeneratorAdapter code, Type from, Type to) {
        if (from.equals(to)) {
            return;
        }
        if (isPrimitive(from) && isPrimitive(to)) {
            code.cast(from, to);
        } else if (isPrimitive(from)) {
            code.valueOf(from);
        } else if (!isPrimitive(to)) {
            code.checkCast(to);
        } else if (from.equals(Type.getType(Character.class))) {
            code.unbox(Type.CHAR_TYPE);
            code.cast(Type.CHAR_TYPE, to);
        } else {
            code.unbox(to);
        }
    }

    static boolean isPrimitive(Type type) {
        return type.getSort() < Type.ARRAY;
    }
}
