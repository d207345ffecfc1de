package dev.cairn.mapper.internal;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.api.CallbackException;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.Names;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import jakarta.validation.Constraint;
import jakarta.validation.ConstraintDeclarationException;
import jakarta.validation.ConstraintDefinitionException;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.Valid;
import jakarta.validation.Validation;
import jakarta.validation.ValidationException;
import jakarta.validation.Validator;
import jakarta.validation.metadata.PropertyDescriptor;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.hibernate.validator.HibernateValidator;

/** Bean Validation, started only once a class needs it. */
final class Constraints {
    private static final int MESSAGE_CHARS = 200;

    private Constraints() {}

    /** Whether a class has constraints, found out without starting the validator. */
    static boolean areDeclared(Class<?> type) {
        return Reflection.hierarchy(type).stream()
                .anyMatch(owner -> constrains(owner)
                        || Stream.of(owner.getDeclaredFields())
                                .anyMatch(field -> constrains(field) || constrainsType(field.getAnnotatedType()))
                        || Stream.of(owner.getDeclaredMethods())
                                .anyMatch(method ->
                                        constrains(method) || constrainsType(method.getAnnotatedReturnType())));
    }

    private static boolean constrainsType(AnnotatedType type) {
        return constrains(type)
                || (type instanceof AnnotatedArrayType array
                        && constrainsType(array.getAnnotatedGenericComponentType()))
                || (type instanceof AnnotatedParameterizedType generic
                        && Stream.of(generic.getAnnotatedActualTypeArguments()).anyMatch(Constraints::constrainsType));
    }

    private static boolean constrains(AnnotatedElement element) {
        return Stream.of(element.getDeclaredAnnotations())
                .map(Annotation::annotationType)
                // Reading an annotation's own annotations generates a class for each kind.
                .filter(type -> !type.getPackageName().equals(Checkpointed.class.getPackageName()))
                .anyMatch(type ->
                        type == Valid.class || type.isAnnotationPresent(Constraint.class) || repeatsConstraint(type));
    }

    private static boolean repeatsConstraint(Class<?> annotation) {
        return Stream.of(annotation.getDeclaredMethods())
                .map(method -> method.getReturnType().getComponentType())
                .anyMatch(repeated -> repeated != null && repeated.isAnnotationPresent(Constraint.class));
    }

    /** Finds constraints that do not suit their member, such as {@code @Size} on a number. */
    static void checkDeclarations(Class<?> type, Mistakes mistakes) {
        attempt(
                Reflection.nameOf(type),
                mistakes,
                () -> Shared.VALIDATOR.getConstraintsForClass(type).getConstrainedProperties().stream()
                        .map(PropertyDescriptor::getPropertyName)
                        .sorted()
                        // The validator matches a constraint to a type only when it first has a value to check.
                        .forEach(name -> attempt(
                                Reflection.nameOf(type) + "." + name,
                                mistakes,
                                () -> Shared.VALIDATOR.validateValue(type, name, null))));
    }

    private static void attempt(String subject, Mistakes mistakes, Runnable check) {
        try {
            check.run();
        } catch (ValidationException e) {
            // Any other failure is a custom validator that does not take null, which is no mistake.
            if (isMisdeclared(e)) {
                mistakes.add(misdeclared(subject, e));
            }
        }
    }

    /** One sentence for each violation. */
    static List<String> violations(ClassMapping mapping, Object state, String group) {
        if (!mapping.constrained()) {
            return List.of();
        }
        try {
            return Shared.VALIDATOR.validate(state).stream()
                    .map(violation -> sentence(mapping, group, violation))
                    .toList();
        } catch (ValidationException e) {
            String subject = Reflection.nameOf(mapping.type()) + " (" + group + ")";
            if (isMisdeclared(e)) {
                throw new MappingException(misdeclared(subject, e), e);
            }
            Throwable cause = e;
            while ((cause instanceof ValidationException || cause instanceof ReflectiveOperationException)
                    && cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new CallbackException(
                    culprit(mapping.type(), cause) + " threw " + cause + " while " + subject + " was validated", cause);
        }
    }

    /** The validator does not say which getter failed, but the stack does. */
    private static String culprit(Class<?> type, Throwable thrown) {
        String culprit = "A constraint's validator";
        Set<Class<?>> owners = Reflection.hierarchy(type);
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().equals(Constraints.class.getName())) {
                break;
            }
            for (Class<?> owner : owners) {
                if (owner.getName().equals(frame.getClassName())) {
                    culprit = Reflection.nameOf(owner) + "." + frame.getMethodName() + "()";
                }
            }
        }
        return culprit;
    }

    private static boolean isMisdeclared(ValidationException e) {
        return e instanceof ConstraintDeclarationException || e instanceof ConstraintDefinitionException;
    }

    private static String misdeclared(String subject, ValidationException e) {
        return subject + " has a constraint that cannot be checked: " + e.getMessage();
    }

    private static String sentence(ClassMapping mapping, String group, ConstraintViolation<?> violation) {
        String path = violation.getPropertyPath().toString().replaceAll("\\.<[a-z ]+>", "");
        String property = violation.getPropertyPath().iterator().next().getName();
        String stored = mapping.storedMembers()
                .filter(member -> member.field().getName().equals(property))
                .map(member -> group + "/" + member.name())
                .findFirst()
                .orElse(group);
        Object value = violation.getInvalidValue();
        String shown = "";
        if (value instanceof String text) {
            shown = ", but is " + Names.quote(text);
        } else if (value instanceof Number || value instanceof Enum<?> || value instanceof Duration) {
            shown = ", but is " + brief(value.toString());
        }
        return Reflection.nameOf(mapping.type()) + (path.isEmpty() ? "" : "." + brief(path)) + " (" + stored + ") "
                + brief(violation.getMessage()) + shown;
    }

    private static String brief(String text) {
        return text.length() <= MESSAGE_CHARS ? text : text.substring(0, MESSAGE_CHARS) + "...";
    }

    /** Initialised at first use, as the validator takes a good part of a second to start. */
    private static final class Shared {
        /** Held, since the JDK forgets the level of a logger that nothing refers to. */
        private static final Logger BANNER = Logger.getLogger("org.hibernate.validator.internal.util.Version");

        static final Validator VALIDATOR = build();

        private static Validator build() {
            // With no logging set up, every rank would print the validator's version.
            BANNER.setLevel(Level.WARNING);
            // The expression language is found through the thread's loader, which may have another rank's copy of it.
            Thread thread = Thread.currentThread();
            ClassLoader context = thread.getContextClassLoader();
            thread.setContextClassLoader(Constraints.class.getClassLoader());
            try {
                return Validation.byProvider(HibernateValidator.class)
                        .providerResolver(() -> List.of(new HibernateValidator()))
                        .configure()
                        .ignoreXmlConfiguration()
                        .defaultLocale(Locale.ENGLISH)
                        .buildValidatorFactory()
                        .getValidator();
            } finally {
                thread.setContextClassLoader(context);
            }
        }
    }
}
