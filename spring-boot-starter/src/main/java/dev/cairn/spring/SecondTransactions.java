package dev.cairn.spring;

import dev.cairn.spring.DeclaredTransactions.Declaration;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.MethodClassKey;
import org.springframework.core.Ordered;
import org.springframework.transaction.interceptor.BeanFactoryTransactionAttributeSourceAdvisor;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/**
 * Gives a method that asks for a checkpoint and for another manager's transaction the one that Spring leaves out. Cairn's is
 * always the outer one, so a database that refuses its commit prevents the checkpoint.
 */
final class SecondTransactions extends StaticMethodMatcherPointcut implements TransactionAttributeSource {
    private final DeclaredTransactions declared;
    private final boolean cairn;
    private final Map<MethodClassKey, Optional<TransactionAttribute>> known = new ConcurrentHashMap<>();

    private SecondTransactions(DeclaredTransactions declared, boolean cairn) {
        this.declared = declared;
        this.cairn = cairn;
    }

    /** The advisor that adds Cairn's transaction around Spring's choice, or else the other manager's inside it. */
    static Advisor advisor(
            boolean cairn,
            DeclaredTransactions declared,
            BeanFactoryTransactionAttributeSourceAdvisor spring,
            BeanFactory beans) {
        SecondTransactions source = new SecondTransactions(declared, cairn);
        TransactionInterceptor interceptor = new TransactionInterceptor();
        interceptor.setTransactionAttributeSource(source);
        interceptor.setBeanFactory(beans);
        if (spring.getAdvice() instanceof TransactionInterceptor first) {
            interceptor.setTransactionManager(first.getTransactionManager());
        }
        DefaultPointcutAdvisor advisor = new DefaultPointcutAdvisor(source, interceptor);
        // Of two advisors with one order, the later bean is the inner one.
        int order = spring.getOrder();
        advisor.setOrder(cairn && order != Ordered.HIGHEST_PRECEDENCE ? order - 1 : order);
        return advisor;
    }

    @Override
    public boolean matches(Method method, Class<?> type) {
        return declared.isTransactional(method, type) && getTransactionAttribute(method, type) != null;
    }

    @Override
    public @Nullable TransactionAttribute getTransactionAttribute(Method method, @Nullable Class<?> type) {
        return known.computeIfAbsent(
                        new MethodClassKey(method, type),
                        key -> declared.second(method, type != null ? type : method.getDeclaringClass())
                                .filter(second -> second.cairn() == cairn)
                                .map(Declaration::attribute))
                .orElse(null);
    }
}
