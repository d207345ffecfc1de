package dev.cairn.spring;

import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Configures the endpoint, the health indicator and the metrics, each only if its library is on the class path. */
@AutoConfiguration(after = CairnAutoConfiguration.class)
@ConditionalOnBean(CairnProperties.class)
public final class CairnActuatorAutoConfiguration {
    CairnActuatorAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    @ConditionalOnBean(CairnRuns.class)
    static class WithActuator {
        @Bean
        @ConditionalOnMissingBean
        @ConditionalOnAvailableEndpoint
        CheckpointsEndpoint cairnCheckpointsEndpoint(CairnRuns runs) {
            return new CheckpointsEndpoint(runs);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    @ConditionalOnBean(CairnRuns.class)
    static class WithHealth {
        @Bean
        @ConditionalOnMissingBean(name = "cairnHealthIndicator")
        @ConditionalOnEnabledHealthIndicator("cairn")
        CairnHealthIndicator cairnHealthIndicator(CairnRuns runs, CairnProperties properties) {
            return new CairnHealthIndicator(runs, properties);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static class WithMicrometer {
        @Bean
        @Lazy(false)
        CairnMetrics cairnMetrics(ObjectProvider<MeterRegistry> registries) {
            return new CairnMetrics(registries);
        }
    }
}
