package dev.cairn.spring;

import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ConfigurationCondition;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Configures a {@link SessionFactory}, {@link CairnRuns}, the current {@link Session} and the watcher from {@code cairn.*}. */
@AutoConfiguration
@ConditionalOnBooleanProperty(name = "cairn.enabled", matchIfMissing = true)
@EnableConfigurationProperties(CairnProperties.class)
public final class CairnAutoConfiguration {
    CairnAutoConfiguration() {}

    @Bean
    static CheckpointedBeans cairnCheckpointedBeans(ConfigurableListableBeanFactory beans) {
        return new CheckpointedBeans(beans);
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(Writes.class)
    static class Writing {
        @Bean
        @ConditionalOnMissingBean(SessionFactory.class)
        Factories cairnFactories(CairnProperties properties, ApplicationContext context) {
            return new Factories(properties, context);
        }

        @Bean
        @ConditionalOnMissingBean
        SessionFactory cairnSessionFactory(Factories factories) {
            return factories.sessionFactory();
        }

        @Bean(destroyMethod = "shutDown")
        CairnRuns cairnRuns(SessionFactory factory, CairnProperties properties, ApplicationContext context) {
            CairnRuns runs = new CairnRuns(factory, properties);
            runs.listThrough(context);
            return runs;
        }

        @Bean(destroyMethod = "")
        @ConditionalOnMissingBean
        Session cairnSession(CairnRuns runs) {
            return runs.currentSession();
        }

        @Bean
        BeanCheckpoints cairnBeanCheckpoints(
                CairnRuns runs, CheckpointedBeans beans, CairnProperties properties, ApplicationContext context) {
            return new BeanCheckpoints(runs, beans, properties, context);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(Watches.class)
    static class Watching {
        @Bean
        OwnCheckpoints cairnOwnCheckpoints() {
            return new OwnCheckpoints();
        }

        @Bean
        SmartInitializingSingleton cairnWatchOnlyCheck(ObjectProvider<CairnRuns> runs, CheckpointedBeans beans) {
            return () -> {
                if (runs.getIfAvailable() == null) {
                    StartupChecks.checkNothingToRestore(beans.collect().keySet());
                }
            };
        }

        @Bean
        Watcher cairnWatcher(CairnProperties properties, OwnCheckpoints own, ApplicationContext context) {
            return new Watcher(properties.watch(), own, context);
        }
    }

    static final class Watches implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !Binder.get(context.getEnvironment())
                    .bind("cairn.watch.directories", Bindable.listOf(String.class))
                    .orElseGet(List::of)
                    .isEmpty();
        }
    }

    /** Holds for all but an application that only watches. One that was told nothing hears that it needs a directory. */
    static final class Writes implements ConfigurationCondition {
        @Override
        public ConfigurationPhase getConfigurationPhase() {
            return ConfigurationPhase.REGISTER_BEAN;
        }

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !new Watches().matches(context, metadata)
                    || Stream.of("cairn.directory", "cairn.location")
                            .anyMatch(name -> Binder.get(context.getEnvironment())
                                    .bind(name, String.class)
                                    .isBound())
                    || Objects.requireNonNull(context.getBeanFactory())
                                    .getBeanNamesForType(SessionFactory.class, true, false)
                                    .length
                            > 0;
        }
    }
}
