import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiParameter;
import java.io.IOException;
import java.lang.annotation.Documented;
import java.lang.annotation.Target;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Compares two snapshots that common.sh made. Takes the release's name, its snapshot, the present one, and the modules. */
public final class Compare {
    private final Snapshot released;
    private final Snapshot current;
    private final Set<String> breaks = new TreeSet<>();

    private record Snapshot(Path directory, List<String> classPath, ClassLoader loader) {
        static Snapshot of(Path directory) throws IOException {
            List<String> classPath;
            try (Stream<Path> files = Files.walk(directory)) {
                classPath = files.map(Path::toString)
                        .filter(file -> file.endsWith(".jar"))
                        .sorted()
                        .toList();
            }
            List<URL> urls = new ArrayList<>();
            for (String jar : classPath) {
                urls.add(Path.of(jar).toUri().toURL());
            }
            return new Snapshot(
                    directory, classPath, new URLClassLoader(urls.toArray(URL[]::new), Compare.class.getClassLoader()));
        }

        JApiCmpArchive archive(String module) {
            Path jar = directory.resolve(module + ".jar");
            require(Files.isRegularFile(jar), jar + " is missing");
            return new JApiCmpArchive(jar.toFile(), "0");
        }

        Class<?> load(String name) throws ClassNotFoundException {
            return Class.forName(name, false, loader);
        }
    }

    private Compare(Snapshot released, Snapshot current) {
        this.released = released;
        this.current = current;
    }

    public static void main(String[] args) throws Exception {
        require(args.length > 3, "no module is named");
        Compare compare = new Compare(Snapshot.of(Path.of(args[1])), Snapshot.of(Path.of(args[2])));
        List<String> compared = new ArrayList<>();
        for (String module : List.of(args).subList(3, args.length)) {
            compared.add(compare.module(module) + " types of " + module);
        }
        compared.add(compare.properties() + " properties");
        compared.add(compare.commands() + " commands");
        System.out.println("Compared with the release " + args[0] + ": " + String.join(", ", compared) + ".");
        compare.breaks.forEach(text -> System.out.println("BREAKS " + args[0] + ": " + text));
        System.exit(compare.breaks.isEmpty() ? 0 : 1);
    }

    /** A comparison of nothing would pass, so it is an error. */
    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException("Cannot compare: " + otherwise);
        }
    }

    private int module(String module) throws ClassNotFoundException {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
        options.setOldClassPath(released.classPath());
        options.setNewClassPath(current.classPath());
        int count = 0;
        for (JApiClass type :
                new JarArchiveComparator(options).compare(released.archive(module), current.archive(module))) {
            String name = type.getFullyQualifiedName();
            if (type.getOldClass().isPresent() && !name.contains(".internal.") && isVisible(released.load(name))) {
                type(type);
                count++;
            }
        }
        require(count > 0, "the released " + module + " has no public type");
        return count;
    }

    private static boolean isVisible(Class<?> type) {
        return (Modifier.isPublic(type.getModifiers()) || Modifier.isProtected(type.getModifiers()))
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private void type(JApiClass type) throws ClassNotFoundException {
        String name = type.getFullyQualifiedName();
        int before = breaks.size();
        note(name, type);
        if (type.getNewClass().isEmpty()) {
            breaks.add(name + ": CLASS_REMOVED");
            return;
        }
        Class<?> old = released.load(name);
        Class<?> now = current.load(name);
        note(name, type.getSuperclass());
        type.getInterfaces().forEach(parent -> note(name + " as a " + parent.getFullyQualifiedName(), parent));
        type.getFields().forEach(field -> note(name + "." + field.getName(), field));
        type.getConstructors().forEach(constructor -> behaviour(name, constructor));
        type.getMethods().stream()
                // japicmp takes a new element for an abstract method, whether or not it has a default.
                .filter(method -> !old.isAnnotation() || method.getOldMethod().isPresent())
                .forEach(method -> {
                    behaviour(name + "." + method.getName(), method);
                    note(name + "." + method.getName(), method.getReturnType());
                });
        if (old.isAnnotation()) {
            annotation(old, now);
        } else if (breaks.size() == before && !(type.isBinaryCompatible() && type.isSourceCompatible())) {
            breaks.add(name + ": japicmp finds it incompatible");
        }
    }

    private void behaviour(String name, JApiBehavior behaviour) {
        String signature = behaviour.getParameters().stream()
                .map(JApiParameter::getType)
                .collect(Collectors.joining(", ", name + "(", ")"));
        note(signature, behaviour);
        behaviour.getParameters().forEach(parameter -> note(signature, parameter));
    }

    private void note(String what, JApiCompatibility element) {
        for (JApiCompatibilityChange change : element.getCompatibilityChanges()) {
            if (!change.isBinaryCompatible() || !change.isSourceCompatible()) {
                breaks.add(what + ": " + change.getType());
            }
        }
    }

    /** What japicmp does not judge: defaults, targets, and such marks as the retention and inheritance. */
    private void annotation(Class<?> old, Class<?> now) {
        for (Method element : now.getDeclaredMethods()) {
            String name = now.getName() + "." + element.getName() + "()";
            Method former = Arrays.stream(old.getDeclaredMethods())
                    .filter(method -> method.getName().equals(element.getName()))
                    .findAny()
                    .orElse(null);
            if (former == null && element.getDefaultValue() == null) {
                breaks.add(name + ": a new element has no default");
            } else if (former != null
                    && former.getDefaultValue() != null
                    && !defaultOf(former).equals(defaultOf(element))) {
                breaks.add(name + ": the default was " + defaultOf(former) + ", and is " + defaultOf(element));
            }
        }
        Target target = now.getAnnotation(Target.class);
        Target formerTarget = old.getAnnotation(Target.class);
        if (target != null
                && (formerTarget == null || !List.of(target.value()).containsAll(List.of(formerTarget.value())))) {
            breaks.add(now.getName() + ": it has lost a target");
        }
        Set<String> marks = marks(now);
        marks(old).stream()
                .filter(mark -> !marks.contains(mark))
                .forEach(mark -> breaks.add(now.getName() + ": it has lost " + mark));
    }

    private static String defaultOf(Method element) {
        return Arrays.deepToString(new Object[] {element.getDefaultValue()});
    }

    private static Set<String> marks(Class<?> annotation) {
        return Arrays.stream(annotation.getAnnotations())
                .filter(mark -> !(mark instanceof Target || mark instanceof Documented || mark instanceof Deprecated))
                .map(Object::toString)
                .collect(Collectors.toSet());
    }

    private int properties() throws IOException {
        Set<String> old = propertiesOf(released);
        require(!old.isEmpty(), "the released starter has no property");
        noteLost(old, propertiesOf(current));
        return old.size();
    }

    private static Set<String> propertiesOf(Snapshot snapshot) throws IOException {
        Set<String> properties = new TreeSet<>();
        try (ZipFile jar = new ZipFile(
                snapshot.directory().resolve("spring-boot-starter.jar").toFile())) {
            ZipEntry metadata = jar.getEntry("META-INF/spring-configuration-metadata.json");
            require(metadata != null, jar.getName() + " has no configuration metadata");
            for (JsonNode property :
                    new ObjectMapper().readTree(jar.getInputStream(metadata)).path("properties")) {
                properties.add("the property " + property.path("name").asText() + " of type "
                        + property.path("type").asText());
            }
        }
        return properties;
    }

    private int commands() throws ReflectiveOperationException {
        Usage old = Usage.of(released);
        Usage now = Usage.of(current);
        require(old.commands.size() > 1, "the released command has no subcommand");
        noteLost(old.commands, now.commands);
        noteLost(old.accepted, now.accepted);
        for (Required required : now.required) {
            if (old.commands.contains(required.command()) && !old.required.contains(required)) {
                breaks.add(required.command() + " now requires " + required.argument());
            }
        }
        return old.commands.size();
    }

    private void noteLost(Set<String> old, Set<String> now) {
        old.stream().filter(item -> !now.contains(item)).forEach(item -> breaks.add(item + " is gone"));
    }

    private record Required(String command, String argument) {}

    /** What the cairn command accepts and requires, by picocli's model of it. */
    private static final class Usage {
        final Set<String> commands = new TreeSet<>();
        final Set<String> accepted = new TreeSet<>();
        final List<Required> required = new ArrayList<>();

        static Usage of(Snapshot snapshot) throws ReflectiveOperationException {
            Constructor<?> root = snapshot.load("dev.cairn.cli.CairnCommand").getDeclaredConstructor();
            root.setAccessible(true);
            Usage usage = new Usage();
            usage.add("cairn", new CommandLine(root.newInstance()));
            return usage;
        }

        private void add(String command, CommandLine line) {
            commands.add(command);
            for (OptionSpec option : line.getCommandSpec().options()) {
                for (String name : option.names()) {
                    add(command, name, option);
                }
                if (option.required()) {
                    required.add(new Required(command, option.longestName()));
                }
            }
            for (PositionalParamSpec parameter : line.getCommandSpec().positionalParameters()) {
                String name = "parameter " + (parameter.index().min() + 1);
                add(command, name, parameter);
                if (parameter.required()) {
                    required.add(new Required(command, name));
                }
            }
            line.getSubcommands().forEach((name, subcommand) -> add(command + " " + name, subcommand));
        }

        private void add(String command, String name, ArgSpec argument) {
            String use = command + " " + name;
            int least = argument.arity().min();
            for (int values = least; values <= Math.min(argument.arity().max(), Math.max(least, 3)); values++) {
                accepted.add(use + " with " + values + (values == 1 ? " value" : " values"));
            }
            if (argument.isMultiValue()) {
                accepted.add(use + " given several times");
            }
            if (argument.completionCandidates() != null) {
                argument.completionCandidates()
                        .forEach(choice -> accepted.add(use + " " + choice.toLowerCase(Locale.ROOT)));
            }
        }
    }
}
