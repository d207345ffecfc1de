package dev.cairn.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a {@code Block}, {@code IndexMap} or {@code Rows} field that says where this piece lies in the whole. A class
 * may have several, such as cells, faces and particles.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Decomposition {
    /** Names that this member had in older checkpoints, tried in order where the present name is missing. */
    String[] formerly() default {};
}
