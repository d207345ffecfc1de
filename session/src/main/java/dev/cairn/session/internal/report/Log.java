package dev.cairn.session.internal.report;

import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;
import org.slf4j.spi.SLF4JServiceProvider;

/** The log. SLF4J is not started unless it has a provider, as it would print a complaint of its own. */
final class Log {
    private static final Logger LOGGER = hasProvider() ? LoggerFactory.getLogger("dev.cairn") : NOPLogger.NOP_LOGGER;

    private Log() {}

    private static boolean hasProvider() {
        ClassLoader loader = LoggerFactory.class.getClassLoader();
        try {
            return System.getProperty("slf4j.provider") != null
                    || ServiceLoader.load(SLF4JServiceProvider.class, loader).stream()
                            .findAny()
                            .isPresent();
        } catch (LinkageError | ServiceConfigurationError e) {
            // SLF4J 1.7 has no providers, and a broken one is SLF4J's to report.
            return true;
        }
    }

    static void info(Supplier<String> message) {
        if (LOGGER.isInfoEnabled()) {
            LOGGER.info("{}", message.get());
        }
    }

    /** A fallback or a missing rank must not go unseen because the application has no logging set up. */
    static void warn(String message) {
        if (LOGGER instanceof NOPLogger) {
            System.err.println("Cairn: " + message);
        }
        LOGGER.warn("{}", message);
    }
}
