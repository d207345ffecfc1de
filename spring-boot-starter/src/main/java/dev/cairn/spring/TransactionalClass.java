package dev.cairn.spring;

import static dev.cairn.spring.DeclaredTransactions.nameOf;

import dev.cairn.spring.DeclaredTransactions.Declaration;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.interceptor.RuleBasedTransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the methods of one bean class that do not get the transaction that an annotation asks for, where Cairn is concerned. */
final class TransactionalClass {
    /** An application cannot annotate what it inherits from these. */
    private static final List<String> PLATFORM = List.of("java.", "jakarta.", "org.springframework.");

    private final DeclaredTransactions declared;
    private final Class<?> type;
    private final boolean behindInterfaces;

    /** Two sentences without their full stops. */
    record Problem(String cause, String remedy) {}

    TransactionalClass(DeclaredTransactions declared, Class<?> type, boolean behindInterfaces) {
        this.declared = declared;
        this.type = type;
        this.behindInterfaces = behindInterfaces;
    }

    List<Problem> problems() {
        List<Problem> problems = new ArrayList<>();
        List<Method> committing = new ArrayList<>();
        List<Method> plain = new ArrayList<>();
        for (Method method : methods()) {
            List<Declaration> all = declared.all(method, type);
            if (all.stream().noneMatch(Declaration::cairn)) {
                plain.add(method);
                continue;
            }
            Optional<Problem> problem = notIntercepted(method, all).or(() -> overruled(method, all));
            problem.ifPresent(problems::add);
            if (problem.isEmpty()
                    && all.stream().filter(Declaration::cairn).limit(1).anyMatch(TransactionalClass::commits)) {
                committing.add(method);
            }
        }
        plain.removeIf(method -> Modifier.isPrivate(method.getModifiers()));
        OwnCalls.find(plain, committing)
                .forEach(call -> problems.add(new Problem(
                        nameOf(call.caller()) + " calls " + nameOf(call.callee())
                                + " on this, not through Spring's proxy, so that call commits no checkpoint",
                        "Make the caller @CheckpointTransactional, or move one of the two to another bean")));
        return problems;
    }

    private List<Method> methods() {
        return Stream.of(ReflectionUtils.getUniqueDeclaredMethods(type))
                .filter(method -> !method.isSynthetic())
                .filter(method ->
                        PLATFORM.stream().noneMatch(method.getDeclaringClass().getName()::startsWith))
                .map(method -> DeclaredTransactions.implementationOf(method, type))
                .distinct()
                .sorted(Comparator.comparing(Method::toString))
                .toList();
    }

    /** The method as a proxy is asked for it, which decides where Spring looks for annotations. */
    private Optional<Method> asCalled(Method method) {
        return !behindInterfaces
                ? Optional.of(method)
                : ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                        .flatMap(each -> Stream.of(each.getMethods()))
                        .filter(each -> DeclaredTransactions.implementationOf(each, type)
                                .equals(method))
                        .findFirst();
    }

    private Optional<Problem> notIntercepted(Method method, List<Declaration> all) {
        Declaration asked = all.stream().filter(Declaration::cairn).findFirst().orElseThrow();
        return !commits(asked)
                ? Optional.empty()
                : obstacle(method, asked)
                        .map(obstacle -> new Problem(
                                nameOf(method) + " commits no checkpoint in spite of " + asked + ", because "
                                        + obstacle.cause(),
                                obstacle.remedy()));
    }

    private Optional<Problem> obstacle(Method method, Declaration asked) {
        int modifiers = method.getModifiers();
        // An annotation on a class is not meant for its helpers and callbacks.
        boolean named = asked.place() instanceof Method;
        Optional<Method> called = asCalled(method);
        if (!DeclaredTransactions.isInstanceApi(method)) {
            return problem(
                    "no proxy can intercept a " + (Modifier.isStatic(modifiers) ? "static" : "private") + " method",
                    "Make it a public instance method that another bean calls, or annotate its caller instead");
        }
        if (method.isAnnotationPresent(PostConstruct.class) || method.isAnnotationPresent(PreDestroy.class)) {
            return problem(
                            "Spring calls @PostConstruct and @PreDestroy methods without the proxy",
                            "Use an ApplicationRunner, or cairn.checkpoint-on-shutdown")
                    .filter(problem -> named);
        }
        if (called.isEmpty()) {
            return problem(
                            "the bean's proxy has only the methods of its interfaces",
                            "Declare it in an interface, or set spring.aop.proxy-target-class=true")
                    .filter(problem -> named);
        }
        if (!behindInterfaces && Modifier.isFinal(modifiers)) {
            return problem("it is final, and so runs on the proxy's own fields", "Remove final");
        }
        if (!Modifier.isPublic(modifiers)
                && !Modifier.isProtected(modifiers)
                && !method.getDeclaringClass().getPackageName().equals(type.getPackageName())) {
            return problem("it is not visible in the package of " + type.getName(), "Make it public");
        }
        return declared.isTransactional(called.get(), type)
                ? Optional.empty()
                : problem(
                        "Spring does not look there for this method's annotation",
                        "Put @CheckpointTransactional on the method, or on an override of it in " + type.getName()
                                + ", with readOnly = true if it changes nothing");
    }

    private static Optional<Problem> problem(String cause, String remedy) {
        return Optional.of(new Problem(cause, remedy));
    }

    private Optional<Problem> overruled(Method method, List<Declaration> all) {
        return asCalled(method)
                .flatMap(called -> declared.chosen(called, type).flatMap(chosen -> {
                    List<Declaration> followed = Stream.concat(
                                    Stream.of(chosen), declared.second(called, type).stream())
                            .toList();
                    return all.stream()
                            .filter(other -> !followed.contains(other) && isMissed(other, followed, all))
                            .findFirst()
                            .map(
                                    other -> new Problem(
                                            nameOf(method) + " follows " + chosen + ", and Spring ignores " + other,
                                            other.cairn() == chosen.cairn()
                                                    ? "They ask for different transactions; keep only one of them"
                                                    : "Put both on the method to get both transactions, or put each only where it is meant"));
                }));
    }

    /** Whether it makes a difference to the stored state that an annotation is not followed. */
    private static boolean isMissed(Declaration ignored, List<Declaration> followed, List<Declaration> all) {
        Declaration instead = followed.stream()
                .filter(each -> each.cairn() == ignored.cairn())
                .findFirst()
                .orElse(null);
        if (instead == null) {
            return commits(ignored) && commits(followed.get(0));
        }
        if (!ignored.cairn()) {
            return false;
        }
        boolean overrides = !instead.place().equals(ignored.place()) && all.indexOf(instead) < all.indexOf(ignored);
        if (!overrides) {
            return !rulesOf(instead).equals(rulesOf(ignored));
        }
        // An override is meant, but one of another kind also changes, unasked, what a checked exception does.
        return instead.annotation().annotationType() != ignored.annotation().annotationType()
                && commits(instead)
                && ignored.attribute().rollbackOn(new Exception())
                && !instead.attribute().rollbackOn(new Exception());
    }

    private static List<Object> rulesOf(Declaration declaration) {
        TransactionAttribute attribute = declaration.attribute();
        return List.of(
                attribute.isReadOnly(),
                attribute.getPropagationBehavior(),
                attribute.getTimeout(),
                attribute instanceof RuleBasedTransactionAttribute rules ? rules.getRollbackRules() : List.of());
    }

    private static boolean commits(Declaration declaration) {
        TransactionAttribute attribute = declaration.attribute();
        return !attribute.isReadOnly()
                && switch (attribute.getPropagationBehavior()) {
                    case TransactionDefinition.PROPAGATION_REQUIRED,
                            TransactionDefinition.PROPAGATION_REQUIRES_NEW,
                            TransactionDefinition.PROPAGATION_NESTED -> true;
                    default -> false;
                };
    }
}
