package dev.cairn.prelinker;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Writes one class for all lambdas and method references of a nest that implement one interface. It stands for the classes that
 * {@link java.lang.invoke.LambdaMetafactory#metafactory} would make, one for each, since every class takes time to load.
 */
final class LambdaClass {
    private static final String SITE = "site";
    private static final Type OBJECT = Type.getType(Object.class);

    final ClassNode type = new ClassNode();
    private final Type self;
    private final List<InvokeDynamicInsnNode> sites = new ArrayList<>();
    private final Set<Method> constructors = new HashSet<>();

    /** The fields of each type. The sites share them. */
    private final Map<Type, List<String>> fields = new HashMap<>();

    LambdaClass(String name, ClassNode nestHost, InvokeDynamicInsnNode first) {
        self = Type.getObjectType(name);
        String[] interfaces = {Type.getReturnType(first.desc).getInternalName()};
        type.visit(
                nestHost.version,
                ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC,
                name,
                null,
                OBJECT.getInternalName(),
                interfaces);
        type.visitNestHost(nestHost.name);
        type.visitField(ACC_PRIVATE | ACC_FINAL, SITE, Type.INT_TYPE.getDescriptor(), null, null);
    }

    static boolean canStandFor(InvokeDynamicInsnNode site) {
        return site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                && site.bsm.getName().equals("metafactory");
    }

    /** Sites with the same key can share a class. */
    static List<Object> keyOf(InvokeDynamicInsnNode site) {
        return List.of(Type.getReturnType(site.desc), site.name, site.bsmArgs[0]);
    }

    /** Returns the call that replaces the site. It takes the captured values, as the site did. */
    MethodInsnNode add(InvokeDynamicInsnNode site) {
        int number = sites.size();
        sites.add(site);
        GeneratorAdapter factory = add(ACC_STATIC, new Method("of" + number, site.desc));
        if (capturesNothing(site)) {
            type.visitField(ACC_PRIVATE | ACC_STATIC | ACC_FINAL, instance(number), self.getDescriptor(), null, null);
            // It is null while the interface's own constants are made, which comes before this class is initialised.
            Label missing = new Label();
            factory.getStatic(self, instance(number), self);
            factory.ifNull(missing);
            factory.getStatic(self, instance(number), self);
            factory.returnValue();
            factory.mark(missing);
            factory.getDelegate().visitFrame(Opcodes.F_SAME, 0, null, 0, null);
        }
        construct(factory, number);
        factory.returnValue();
        return new MethodInsnNode(Opcodes.INVOKESTATIC, type.name, factory.getName(), site.desc);
    }

    /** Once all sites are added. */
    void finish() {
        if (sites.stream().anyMatch(LambdaClass::capturesNothing)) {
            addInstances();
        }
        GeneratorAdapter code =
                add(ACC_PUBLIC, new Method(sites.get(0).name, ((Type) sites.get(0).bsmArgs[0]).getDescriptor()));
        Label[] starts = Stream.generate(Label::new).limit(sites.size()).toArray(Label[]::new);
        code.loadThis();
        code.getField(self, SITE, Type.INT_TYPE);
        code.visitTableSwitchInsn(0, starts.length - 1, starts[0], starts);
        for (int number = 0; number < starts.length; number++) {
            code.mark(starts[number]);
            code.getDelegate().visitFrame(Opcodes.F_SAME, 0, null, 0, null);
            call(code, sites.get(number));
        }
    }

    private GeneratorAdapter add(int access, Method method) {
        return new GeneratorAdapter(access, method, null, null, type);
    }

    private static boolean capturesNothing(InvokeDynamicInsnNode site) {
        return Type.getArgumentCount(site.desc) == 0;
    }

    private static String instance(int site) {
        return "INSTANCE" + site;
    }

    /** A lambda that captures nothing has one instance. */
    private void addInstances() {
        GeneratorAdapter code = add(ACC_STATIC, new Method("<clinit>", "()V"));
        for (int number = 0; number < sites.size(); number++) {
            if (capturesNothing(sites.get(number))) {
                construct(code, number);
                code.putStatic(self, instance(number), self);
            }
        }
        code.returnValue();
    }

    private String fieldOf(Type[] captured, int number) {
        int earlier = Collections.frequency(List.of(captured).subList(0, number), captured[number]);
        List<String> names = fields.computeIfAbsent(captured[number], key -> new ArrayList<>());
        if (earlier == names.size()) {
            names.add("captured" + type.fields.size());
            type.visitField(ACC_PRIVATE | ACC_FINAL, names.get(earlier), captured[number].getDescriptor(), null, null);
        }
        return names.get(earlier);
    }

    private void construct(GeneratorAdapter code, int site) {
        Type[] captured = Type.getArgumentTypes(sites.get(site).desc);
        Method constructor = new Method(
                "<init>",
                Type.VOID_TYPE,
                Stream.concat(Stream.of(captured), Stream.of(Type.INT_TYPE)).toArray(Type[]::new));
        if (constructors.add(constructor)) {
            addConstructor(constructor, captured);
        }
        code.newInstance(self);
        code.dup();
        code.loadArgs();
        code.push(site);
        code.invokeConstructor(self, constructor);
    }

    private void addConstructor(Method constructor, Type[] captured) {
        GeneratorAdapter code = add(ACC_PRIVATE, constructor);
        code.loadThis();
        code.invokeConstructor(OBJECT, new Method("<init>", "()V"));
        for (int number = 0; number <= captured.length; number++) {
            code.loadThis();
            code.loadArg(number);
            code.putField(
                    self,
                    number < captured.length ? fieldOf(captured, number) : SITE,
                    constructor.getArgumentTypes()[number]);
        }
        code.returnValue();
    }

    private void call(GeneratorAdapter code, InvokeDynamicInsnNode site) {
        Type[] captured = Type.getArgumentTypes(site.desc);
        Type erased = (Type) site.bsmArgs[0];
        Handle target = (Handle) site.bsmArgs[1];
        Type declared = (Type) site.bsmArgs[2];
        Type owner = Type.getObjectType(target.getOwner());
        boolean creates = target.getTag() == Opcodes.H_NEWINVOKESPECIAL;
        List<Type> needed = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));

        if (creates) {
            code.newInstance(owner);
            code.dup();
        } else if (target.getTag() != Opcodes.H_INVOKESTATIC) {
            needed.add(0, owner);
        }
        for (int number = 0; number < captured.length; number++) {
            code.loadThis();
            code.getField(self, fieldOf(captured, number), captured[number]);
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
