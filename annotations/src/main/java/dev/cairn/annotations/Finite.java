package dev.cairn.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Fails the commit if a {@code float} or {@code double} member holds NaN or an infinity, so that a run that has blown
 * up cannot replace its last good checkpoint. Of a {@link FieldArray}, only the owned cells count.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Finite {}
