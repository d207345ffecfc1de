package dev.cairn.prelinker;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Each form of lambda and of record, with the results as a list. */
public final class Samples implements Callable<List<Object>> {
    private record Every(
            boolean flag,
            byte tiny,
            short small,
            char letter,
            int number,
            long large,
            float single,
            double real,
            String text,
            int[] array) {}

    private record Empty() {}

    private interface Greeter {
        private String name() {
            return "interface";
        }

        default Supplier<String> greeting(int times) {
            Supplier<String> name = this::name;
            return () -> name.get().repeat(times);
        }
    }

    /** Its default method makes it initialise before the classes that implement it. */
    private interface Counter {
        Counter NONE = () -> 0;

        int count();

        default int twice() {
            return 2 * count();
        }
    }

    private final class Inner implements Greeter {
        Supplier<String> outer() {
            return Samples.this::secret;
        }
    }

    private String secret() {
        return "private";
    }

    private static Supplier<String> constant() {
        return () -> "constant";
    }

    @Override
    public List<Object> call() {
        List<Object> results = new ArrayList<>();
        addLambdas(results);
        addRecords(results);
        return results;
    }

    @SuppressWarnings("unchecked")
    private void addLambdas(List<Object> results) {
        long large = 1L << 40;
        double real = 0.5;
        results.add(((IntToDoubleFunction) i -> large + real + i + secret().length()).applyAsDouble(3));
        results.add(((IntToDoubleFunction) Math::sqrt).applyAsDouble(9));
        results.add(((ToLongFunction<String>) String::length).applyAsLong("four"));
        results.add(((Function<Integer, Object>) Long::toHexString).apply(-1));
        results.add(((Function<Character, Double>) Math::floor).apply('a'));
        results.add(((Function<String, Object>) String::isEmpty).apply(""));
        results.add(((ToIntFunction<List<Integer>>) list -> list.get(0)).applyAsInt(List.of(7)));
        results.add(((IntFunction<Integer>) List.of(4, 5)::get).apply(1));
        results.add(((BiFunction<List<String>, String, Boolean>) List::contains).apply(List.of("a"), "a"));
        results.add(((Function<String, StringBuilder>) StringBuilder::new)
                .apply("new")
                .toString());
        results.add(((IntFunction<long[]>) long[]::new).apply(3).length);
        ((LongConsumer) results::add).accept(large);
        ((Consumer<String>) Long::parseLong).accept("1");
        results.add(new Inner().greeting(2).get());
        results.add(new Inner().outer().get());
        results.add(constant() == constant());
        results.add(((Counter) () -> 1).twice() + Counter.NONE.count());
        Object serializable = (Supplier<String> & Serializable) () -> "kept";
        results.add(serializable instanceof Serializable);
        try {
            Function<String, String> typed = String::valueOf;
            Function<?, ?> untyped = typed;
            ((Function<Object, ?>) untyped).apply(1);
        } catch (ClassCastException e) {
            results.add("refused");
        }
    }

    private static void addRecords(List<Object> results) {
        List<Object> records = new ArrayList<>(List.of(new Empty(), new Empty(), "other"));
        for (int changed = -2; changed < 10; changed++) {
            records.add(new Every(
                    changed == 0,
                    (byte) (changed == 1 ? -1 : 1),
                    (short) (changed == 2 ? -1 : 1),
                    changed == 3 ? 'a' : 'b',
                    changed == 4 ? 0 : 1,
                    changed == 5 ? 1L << 40 : 0,
                    changed == 6 ? -0f : 0f,
                    changed == 7 ? 0 : Double.NaN,
                    changed == 8 ? null : new String("text"),
                    changed == 9 ? new int[0] : null));
        }
        for (Object one : records) {
            records.forEach(other -> results.add(one.equals(other)));
            results.add(one.equals(null));
        }
        records.subList(0, records.size() - 1).forEach(one -> results.addAll(List.of(one.hashCode(), one.toString())));
    }
}
