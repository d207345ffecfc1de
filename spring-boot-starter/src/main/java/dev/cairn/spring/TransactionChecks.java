package dev.cairn.spring;

import dev.cairn.api.Slip;
import dev.cairn.spring.TransactionalClass.Problem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/**
 * Tells at start-up of the transaction annotations that have no effect. A program may be correct all the same, as when its
 * callers have a transaction, so only {@code cairn.strict} stops the start.
 */
record TransactionChecks(DeclaredTransactions declared, Slips slips, ConfigurableListableBeanFactory beans)
        implements SmartInitializingSingleton {
    private static final Logger LOG = LoggerFactory.getLogger("dev.cairn");

    @Override
    public void afterSingletonsInstantiated() {
        if (slips.allowsEverywhere(Slip.UNSTORED_STATE)) {
            return;
        }
        Set<Problem> problems = new LinkedHashSet<>();
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            problems.addAll(problemsOf(name));
        }
        if (slips.strict() && !problems.isEmpty()) {
            throw new StartupException(
                    problems.stream().map(problem -> problem.cause() + ".").collect(Collectors.joining("\n")),
                    problems.stream()
                            .map(problem -> problem.remedy() + ".")
                            .distinct()
                            .collect(Collectors.joining("\n")),
                    null);
        }
        problems.forEach(problem -> LOG.warn("{}. {}", problem.cause(), problem.remedy()));
    }

    /** A bean that does not exist yet is judged by its declared type. */
    private List<Problem> problemsOf(String name) {
        Object bean = beans.getSingleton(name);
        Class<?> type = bean == null || bean instanceof FactoryBean
                ? beans.getType(name, false)
                : AopProxyUtils.ultimateTargetClass(bean);
        if (type == null || type.isInterface()) {
            return List.of();
        }
        try {
            return new TransactionalClass(declared, ClassUtils.getUserClass(type), AopUtils.isJdkDynamicProxy(bean))
                    .problems();
        } catch (IllegalStateException | IllegalArgumentException | LinkageError | TypeNotPresentException e) {
            // A bean that is never created may name classes or placeholders that are absent.
            LOG.debug("Cannot check the transactions of the bean {}", name, e);
            return List.of();
        }
    }
}
