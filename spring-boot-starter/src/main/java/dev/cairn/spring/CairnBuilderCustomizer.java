package dev.cairn.spring;

import dev.cairn.session.Cairn;

/**
 * A bean that adjusts the builder after the properties, listeners and layers have been applied. Customizers run in
 * Spring's order, at start-up and again for each named run. They cannot move {@code cairn.directory}.
 */
@FunctionalInterface
public interface CairnBuilderCustomizer {
    /** Changes the settings. Local. */
    void customize(Cairn.Builder builder);
}
