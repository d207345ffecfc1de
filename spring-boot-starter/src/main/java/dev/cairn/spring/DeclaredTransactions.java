package dev.cairn.spring;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.DefaultTransactionAttribute;
import org.springframework.transaction.interceptor.RollbackRuleAttribute;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.StringValueResolver;

/** Finds all the transaction annotations that bear on a method. Spring stops at the first that it finds. */
final class DeclaredTransactions {
    private final TransactionAttributeSource spring;
    private final StringValueResolver placeholders;
    private final BooleanSupplier cairnIsAlone;
    private final Parser parser = new Parser();

    /** One annotation, the method or class that it is on, and what it asks for. */
    record Declaration(Annotation annotation, AnnotatedElement place, TransactionAttribute attribute, boolean cairn) {
        @Override
        public String toString() {
            return "@" + annotation.annotationType().getName() + " on "
                    + (place instanceof Method method ? nameOf(method) : ((Class<?>) place).getName());
        }
    }

    DeclaredTransactions(
            TransactionAttributeSource spring, StringValueResolver placeholders, BooleanSupplier cairnIsAlone) {
        this.spring = spring;
        this.placeholders = placeholders;
        this.cairnIsAlone = cairnIsAlone;
        // Spring does not tell whether @EnableTransactionManagement(rollbackOn) is set, but shows it on any method.
        TransactionAttribute plain = spring.getTransactionAttribute(ClassUtils.getMethod(Plain.class, "run"), null);
        if (plain != null && plain.rollbackOn(new Exception())) {
            parser.addDefaultRollbackRule(RollbackRuleAttribute.ROLLBACK_ON_ALL_EXCEPTIONS);
        }
    }

    static String nameOf(Method method) {
        return ClassUtils.getQualifiedMethodName(method) + "()";
    }

    static Method implementationOf(Method method, Class<?> type) {
        return BridgeMethodResolver.getMostSpecificMethod(method, type);
    }

    /** The nearest comes first: those of the method, of the methods that it overrides, and then of the classes. */
    List<Declaration> all(Method method, Class<?> type) {
        Method own = implementationOf(method, type);
        Set<AnnotatedElement> places = new LinkedHashSet<>(List.of(own));
        if (isInstanceApi(own)) {
            Set<Class<?>> types = new LinkedHashSet<>();
            for (Class<?> each = type; each != null; each = each.getSuperclass()) {
                types.add(each);
            }
            types.addAll(ClassUtils.getAllInterfacesForClassAsSet(type));
            List.copyOf(types).forEach(each -> addInterfaces(each, types));
            types.stream()
                    .flatMap(each -> Stream.of(ReflectionUtils.getDeclaredMethods(each)))
                    .filter(each -> each.getName().equals(own.getName()) && !each.isBridge() && isInstanceApi(each))
                    .filter(each -> implementationOf(each, type).equals(own))
                    .forEach(places::add);
            places.addAll(types);
        }
        List<Declaration> found = new ArrayList<>();
        for (AnnotatedElement place : places) {
            for (Annotation annotation : place.getDeclaredAnnotations()) {
                if (parser.parse(annotation) instanceof DefaultTransactionAttribute attribute) {
                    attribute.resolveAttributeStrings(placeholders);
                    found.add(new Declaration(annotation, place, attribute, meansCairn(attribute)));
                }
            }
        }
        return found;
    }

    private static void addInterfaces(Class<?> type, Set<Class<?>> types) {
        for (Class<?> each : type.getInterfaces()) {
            types.add(each);
            addInterfaces(each, types);
        }
    }

    static boolean isInstanceApi(Method method) {
        return !Modifier.isPrivate(method.getModifiers()) && !Modifier.isStatic(method.getModifiers());
    }

    private boolean meansCairn(TransactionAttribute attribute) {
        return StringUtils.hasText(attribute.getQualifier())
                ? Objects.equals(attribute.getQualifier(), CairnTransactionManager.BEAN_NAME)
                : cairnIsAlone.getAsBoolean();
    }

    boolean isTransactional(Method method, Class<?> type) {
        return spring.hasTransactionAttribute(method, type);
    }

    /** The one that Spring follows when the method is called through a proxy. */
    Optional<Declaration> chosen(Method method, Class<?> type) {
        TransactionAttribute attribute = spring.getTransactionAttribute(method, type);
        return attribute == null
                ? Optional.empty()
                : all(method, type).stream()
                        .filter(each -> each.attribute().equals(attribute))
                        .findFirst();
    }

    /** One that stands beside the chosen one, where only one of the two means Cairn. Neither overrides the other. */
    Optional<Declaration> second(Method method, Class<?> type) {
        return chosen(method, type)
                .flatMap(chosen -> all(method, type).stream()
                        .filter(each -> each.place().equals(chosen.place()) && each.cairn() != chosen.cairn())
                        .findFirst());
    }

    /** Reads one annotation of any kind that Spring knows: its own, Jakarta's, EJB's, or one composed of them. */
    private static final class Parser extends AnnotationTransactionAttributeSource {
        @Nullable
        TransactionAttribute parse(Annotation annotation) {
            return determineTransactionAttribute(AnnotatedElementUtils.forAnnotations(annotation));
        }
    }

    interface Plain {
        @Transactional
        void run();
    }
}
