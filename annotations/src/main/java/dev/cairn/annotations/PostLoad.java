package dev.cairn.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method without parameters that runs once a load has filled all objects of this rank, before constraints are
 * checked. Those of a superclass run first. If it throws, the load fails on all ranks.
 *
 * <p>Do not exchange messages in it: if another rank fails first, this one waits for it until the timeout.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface PostLoad {}
