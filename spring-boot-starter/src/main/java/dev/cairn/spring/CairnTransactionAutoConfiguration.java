package dev.cairn.spring;

import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.AbstractTransactionManagementConfiguration;
import org.springframework.transaction.annotation.EnableTransactionManagement;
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
