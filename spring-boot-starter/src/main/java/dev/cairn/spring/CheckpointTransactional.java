package dev.cairn.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.core.annotation.AliasFor;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/**
 * Runs a method in a transaction of the current run, whatever other transaction managers the application has. A return
 * commits a checkpoint. Any exception, checked or not, rolls back; like every rollback in Cairn, that changes no object.
 *
 * <p>Beside another manager's annotation, on the same method or class, it encloses that manager's transaction. It acts only on
 * calls through the bean's proxy; the start warns of a method that no such call can reach.
 */
@Inherited
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@Transactional(transactionManager = CairnTransactionManager.BEAN_NAME, rollbackFor = Throwable.class)
public @interface CheckpointTransactional {
    /** Whether the method only reads. It then has the run to itself, and no checkpoint is written. */
    @AliasFor(annotation = Transactional.class)
    boolean readOnly() default false;

    /** What to do about an open transaction of the run. One can be joined, but neither suspended nor nested. */
    @AliasFor(annotation = Transactional.class)
    Propagation propagation() default Propagation.REQUIRED;

    /** The exceptions that commit all the same. */
    @AliasFor(annotation = Transactional.class)
    Class<? extends Throwable>[] noRollbackFor() default {};
}
