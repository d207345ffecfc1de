package dev.cairn.spring;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;

/** A reason not to start, with what to do about it. */
final class StartupException extends RuntimeException {
    private final String description;
    private final String remedy;

    StartupException(String description, String remedy, @Nullable Throwable cause) {
        super(description + "\n" + remedy, cause);
        this.description = description;
        this.remedy = remedy;
    }

    /** Puts the description and the remedy in Spring Boot's report of a failed start. */
    static final class Analyzer extends AbstractFailureAnalyzer<StartupException> implements Ordered {
        @Override
        protected FailureAnalysis analyze(Throwable rootFailure, StartupException cause) {
            return new FailureAnalysis(cause.description, cause.remedy, cause);
        }

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }
    }
}
