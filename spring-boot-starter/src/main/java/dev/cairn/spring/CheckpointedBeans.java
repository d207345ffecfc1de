package dev.cairn.spring;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.api.MappingException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.PriorityOrdered;

/** Finds the singleton beans whose class is {@code @Checkpointed}. Beans of other scopes are the application's to persist. */
final class CheckpointedBeans implements BeanPostProcessor, PriorityOrdered {
    private final ConfigurableListableBeanFactory beans;
    /** The objects as they were before any proxy, by the name of their bean. */
    private final Map<String, Object> created = new ConcurrentHashMap<>();

    private final Set<String> classNames = ConcurrentHashMap.newKeySet();

    private volatile boolean collected;
    private volatile boolean restored;

    CheckpointedBeans(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof CairnRuns runs) {
            runs.refuseDefaultTransactionsWhile(
                    () -> !restored && (!created.isEmpty() || !declared().isEmpty()));
        }
        if (bean.getClass().isAnnotationPresent(Checkpointed.class) && isSingleton(name)) {
            if (collected) {
                throw new MappingException("The lazy bean " + name
                        + " is @Checkpointed, but that was not known when the beans were restored;"
                        + " declare it as a " + bean.getClass().getName() + ", or make it eager");
            }
            created.put(name, bean);
            noteClass(bean);
        }
        return bean;
    }

    /** Creates the lazy ones too: a checkpoint without them would lose their state. */
    Map<String, Object> collect() {
        Map<String, Object> all = new TreeMap<>();
        declared().forEach(name -> all.put(name, beans.getBean(name)));
        all.putAll(created);
        all.values().forEach(this::noteClass);
        collected = true;
        return all;
    }

    private void noteClass(Object bean) {
        classNames.add(AopUtils.getTargetClass(bean).getName());
    }

    /** Whether a transaction's name, which Spring makes of a class and a method, is that of one of the beans. */
    boolean hasMethod(String qualifiedName) {
        return classNames.contains(qualifiedName.substring(0, Math.max(0, qualifiedName.lastIndexOf('.'))));
    }

    void markRestored() {
        restored = true;
    }

    private List<String> declared() {
        return Stream.of(beans.getBeanNamesForAnnotation(Checkpointed.class))
                .filter(this::isSingleton)
                .toList();
    }

    /** The proxy of a scoped bean is a singleton too, but what it stands for is not. */
    private boolean isSingleton(String name) {
        return beans.containsBean(name)
                && !beans.containsBean(ScopedProxyUtils.getTargetBeanName(name))
                && beans.isSingleton(name);
    }
}
