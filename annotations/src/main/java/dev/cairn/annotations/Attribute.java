package dev.cairn.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a small value that is the same on all pieces of the group, stored once as an HDF5 attribute. Pieces that
 * disagree fail the commit.
 *
 * <p>The type is a primitive or its box, {@code String}, an enum, {@code Instant}, {@code Duration}, {@code UUID}, a random
 * generator, a type with a converter, or a record, array, collection or map of those.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Attribute {
    /** The name of the attribute. Defaults to the name of the field. */
    String name() default "";

    /** Names that this member had in older checkpoints, tried in order where the present name is missing. */
    String[] formerly() default {};

    /** Whether a load restores the value, or treats it as a parameter that the program has chosen. */
    OnLoad onLoad() default OnLoad.RESTORE;
}
