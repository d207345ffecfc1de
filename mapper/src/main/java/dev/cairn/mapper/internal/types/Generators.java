package dev.cairn.mapper.internal.types;

import dev.cairn.api.MappingException;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Names;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Random;
import java.util.random.RandomGenerator;

/** Reads and sets the state of random generators. */
public final class Generators {
    private static final String WAY_OUT =
            "; use java.util.Random or a generator of Commons RNG, or store a seed and make the"
                    + " generator anew from it at each commit and load";

    /** What a file holds of a generator: the name of its class, and its state as plain numbers. */
    public record State(String type, long[] state) {}

    /** A family of generators. */
    interface Family {
        long[] save(Object generator);

        void restore(Object generator, long[] state);

        Object create(Class<?> type, long seed);
    }

    private static final ClassValue<Family> FAMILIES = new ClassValue<>() {
        @Override
        protected Family computeValue(Class<?> type) {
            Family family = CommonsGenerators.isProvider(type) ? CommonsGenerators.of(type) : OpenGenerators.of(type);
            if (family == null) {
                throw new MappingException("The state of a " + type.getName() + " cannot be reached" + WAY_OUT);
            }
            return family;
        }
    };

    private Generators() {}

    public static boolean isGenerator(Class<?> type) {
        return RandomGenerator.class.isAssignableFrom(type) || CommonsGenerators.isProvider(type);
    }

    /** Throws at once for a declared class whose state cannot be reached. */
    static Converter converter(Class<?> declared, TypeRules rules) {
        if (!Modifier.isAbstract(declared.getModifiers())) {
            FAMILIES.get(declared);
        }
        return new Converter(
                declared, State.class, Generators::save, stored -> create(declared, (State) stored, rules));
    }

    private static State save(Object generator) {
        return new State(
                generator.getClass().getName(),
                FAMILIES.get(generator.getClass()).save(generator));
    }

    private static Object create(Class<?> declared, State stored, TypeRules rules) {
        Class<?> type = rules.subclass(declared, stored.type());
        if (type == null) {
            throw new SchemaException("A generator is stored as a " + Names.quote(stored.type())
                    + ", which is gone or is no " + declared.getName()
                    + "; declare it as it was stored, or name its new class with renamedClass() on the builder");
        }
        Family family = FAMILIES.get(type);
        Object generator = family.create(type, 1);
        family.restore(generator, stored.state());
        return generator;
    }

    /** Gives a generator the state of another of its class. */
    public static void copy(Object from, Object to) {
        Family family = FAMILIES.get(to.getClass());
        family.restore(to, family.save(from));
    }

    public static boolean haveSameState(Object one, Object other) {
        return Arrays.equals(save(one).state(), save(other).state());
    }

    /** Whether {@link #seeded} can make one of this class. */
    public static boolean canSeed(Class<?> type) {
        return !Modifier.isAbstract(type.getModifiers())
                && (type == Random.class || CommonsGenerators.isProvider(type));
    }

    public static Object seeded(Class<?> type, long seed) {
        return FAMILIES.get(type).create(type, seed);
    }
}
