package dev.cairn.spring;

import org.springframework.aop.Advisor;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.AbstractTransactionManagementConfiguration;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.interceptor.BeanFactoryTransactionAttributeSourceAdvisor;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.support.TransactionOperations;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Configures the transaction manager. It is not a default candidate, which hides it from every other
 * auto-configuration, in any order. Once all beans are known, it becomes one if it is alone.
 */
@AutoConfiguration(
        after = CairnAutoConfiguration.class,
        afterName = "org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration")
@ConditionalOnBean(CairnRuns.class)
public final class CairnTransactionAutoConfiguration {
    CairnTransactionAutoConfiguration() {}

    @Bean(name = CairnTransactionManager.BEAN_NAME, defaultCandidate = false)
    @ConditionalOnMissingBean(name = CairnTransactionManager.BEAN_NAME)
    PlatformTransactionManager cairnTransactionManager(
            CairnRuns runs,
            CheckpointedBeans checkpointed,
            CairnProperties properties,
            ConfigurableListableBeanFactory beans) {
        return new CairnTransactionManager(runs, checkpointed, properties.async(), isAlone(beans));
    }

    @Bean
    static BeanFactoryPostProcessor cairnTransactionDefaults() {
        return beans -> {
            if (!isAlone(beans)
                    || !(beans instanceof BeanDefinitionRegistry registry)
                    || !registry.containsBeanDefinition(CairnTransactionManager.BEAN_NAME)) {
                return;
            }
            if (registry.getBeanDefinition(CairnTransactionManager.BEAN_NAME)
                    instanceof AbstractBeanDefinition manager) {
                manager.setDefaultCandidate(true);
            }
            if (count(beans, TransactionOperations.class) == 0) {
                registry.registerBeanDefinition(
                        "transactionTemplate",
                        BeanDefinitionBuilder.rootBeanDefinition(TransactionTemplate.class)
                                .addConstructorArgReference(CairnTransactionManager.BEAN_NAME)
                                .getBeanDefinition());
            }
        };
    }

    /** Woven transactions have no advisor, and none of the limits of a proxy. */
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnSingleCandidate(BeanFactoryTransactionAttributeSourceAdvisor.class)
    static DeclaredTransactions cairnDeclaredTransactions(
            @Qualifier("transactionAttributeSource") TransactionAttributeSource source,
            ConfigurableListableBeanFactory beans) {
        return new DeclaredTransactions(source, new EmbeddedValueResolver(beans), () -> isAlone(beans));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnBean(DeclaredTransactions.class)
    static Advisor cairnOuterTransactionAdvisor(
            DeclaredTransactions declared,
            BeanFactoryTransactionAttributeSourceAdvisor spring,
            ListableBeanFactory beans) {
        return SecondTransactions.advisor(true, declared, spring, beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnBean(DeclaredTransactions.class)
    static Advisor cairnInnerTransactionAdvisor(
            DeclaredTransactions declared,
            BeanFactoryTransactionAttributeSourceAdvisor spring,
            ListableBeanFactory beans) {
        return SecondTransactions.advisor(false, declared, spring, beans);
    }

    @Bean
    @ConditionalOnBean(DeclaredTransactions.class)
    TransactionChecks cairnTransactionChecks(
            DeclaredTransactions declared, CairnProperties properties, ConfigurableListableBeanFactory beans) {
        return new TransactionChecks(declared, properties.slips(), beans);
    }

    private static boolean isAlone(ListableBeanFactory beans) {
        return count(beans, TransactionManager.class) <= 1;
    }

    private static int count(ListableBeanFactory beans, Class<?> type) {
        return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false).length;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnMissingBean(AbstractTransactionManagementConfiguration.class)
    @EnableTransactionManagement
    static class Management {}
}
