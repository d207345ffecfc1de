package dev.cairn.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the axes of a {@link FieldArray}; on a {@link Decomposition}, those of all its arrays that have no names of their
 * own. They are stored as HDF5 dimension scales, which xarray and netCDF show.
 *
 * <p>Within a group, axes of one name must have one length. A one-dimensional array with the name of an axis holds its
 * coordinates; no other array or group may have that name. A load ignores the names.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Axes {
    /** One name for each axis of the region, slowest first. */
    String[] value();

    /** The name of the component axis, where an array has one. Defaults to the array's name and {@code _component}. */
    String components() default "";
}
