package dev.cairn.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a list or an array of plain objects, each of which is a row. Every field of a row that is neither static nor
 * transient becomes a dataset below {@code /group/name}, and a field that cannot be stored is an error. A load gives each row
 * back as a new object of its own class, and refills a list in place.
 *
 * <p>An object that can change may be in only one place among the rows, and a row may not refer to another row.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Table {
    /** The name of the table's group. Defaults to the name of the field. */
    String name() default "";

    /** Names that this member had in older checkpoints, tried in order where the present name is missing. */
    String[] formerly() default {};

    /**
     * The {@code Block} or {@code IndexMap} field that places the rows, one in each cell. By default the rows of all pieces
     * are appended to each other, as {@code Rows} are.
     */
    String on() default "";

    /** The column that identifies a row, such as {@code "id"}. {@code cairn diff} pairs rows by it. */
    String key() default "";
}
