package dev.cairn.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method that says where a row belongs. It takes an element of a {@link Table}, or the {@code int} row of
 * the arrays on a {@code Rows}. It returns a rank, as an {@code int}, or a global cell of the class's first {@code Block},
 * as a {@code long[]}.
 *
 * <p>It runs when a load finds other ranks or other blocks than the commit had: after the object's other members are set,
 * and before {@link PostLoad}. It may be given any row of the group. If it throws, or names a place that has no object of
 * the group, the load fails on all ranks. Do not exchange messages in it.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Route {
    /** The field of the table or of the {@code Rows}. By default, every table whose rows the method takes, or the only {@code Rows}. */
    String on() default "";
}
