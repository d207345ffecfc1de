package dev.cairn.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.spring.Fixtures.Counter;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.util.ClassUtils;

/** A whole application, in a class loader that has neither Actuator, Micrometer's meters, JDBC nor a web server. */
class BareClassPathTest {
    private static final Pattern OPTIONAL = Pattern.compile(
            "actuator|health|micrometer-(core|metrics)|boot-micrometer|jdbc|boot-(sql|transaction|persistence|test)|jackson");

    @Test
    void aBeanSurvivesARestart(@TempDir Path directory) throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (!OPTIONAL.matcher(new File(entry).getName()).find()) {
                jars.add(new File(entry).toURI().toURL());
            }
        }
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThat(List.of(
                            "io.micrometer.core.instrument.MeterRegistry",
                            "org.springframework.boot.health.contributor.Health",
                            "org.springframework.boot.actuate.endpoint.annotation.Endpoint",
                            "jakarta.servlet.Servlet"))
                    .noneMatch(name -> ClassUtils.isPresent(name, loader));
            Thread.currentThread().setContextClassLoader(loader);
            Method main = loader.loadClass(Application.class.getName()).getMethod("main", String[].class);
            main.setAccessible(true);
            for (int start = 0; start < 2; start++) {
                main.invoke(null, (Object) new String[] {
                    "--cairn.directory=" + directory, "--cairn.scan=", "--spring.main.register-shutdown-hook=false"
                });
            }
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
        assertThat(Fixtures.counts(directory)).containsExactly(1L, 2L);
    }

    @EnableAutoConfiguration
    @Import(Counter.class)
    static class Application {
        public static void main(String[] args) {
            try (ConfigurableApplicationContext context = SpringApplication.run(Application.class, args)) {
                context.getBean(Counter.class).increment();
            }
        }
    }
}
