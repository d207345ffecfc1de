package dev.cairn.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an array of primitives or strings, flat or nested, or an NIO buffer, as this piece's part of one HDF5 dataset. The last axis
 * runs fastest. In a class with no {@link Decomposition} the array must be the same on all holders; it is stored once
 * and loaded at its stored length.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface FieldArray {
    /** The name of the dataset. Defaults to the name of the field. */
    String name() default "";

    /** The {@link Decomposition} field that places this array. Needed only if the class has several. */
    String on() default "";

    /** Adds an axis of this length, such as 3 for a velocity. The default adds none. */
    int components() default 0;

    /** Makes the component axis the first one, in memory and in the file, and not the last. */
    boolean componentsFirst() default false;

    /** Allows cells that no piece owns. Other HDF5 readers see zero there; a load that asks for one throws. */
    boolean sparse() default false;

    /** The physical units, stored as the {@code units} attribute of the dataset. */
    String units() default "";

    /**
     * How this array is compressed: {@code "none"}, {@code "deflate"} or {@code "zstd"}, or with a level, {@code "zstd:3"}.
     * By default, as the factory says. A load does not need it.
     */
    String compression() default "";

    /** Names that this member had in older checkpoints, tried in order where the present name is missing. */
    String[] formerly() default {};

    /** Gives each cell a tensor of this shape, such as {@code {3, 3}}, in place of {@link #components}. */
    int[] componentShape() default {};

    /** Takes each pair of {@code double} or {@code float} for a real and an imaginary part, stored as h5py stores complex numbers. */
    boolean complex() default false;

    /** For an array of arrays, such as {@code long[][]}: each cell has an array of its own length. */
    boolean ragged() default false;

    /** Makes a load also fill the halo cells that lie inside the global array. */
    boolean loadGhosts() default false;
}
