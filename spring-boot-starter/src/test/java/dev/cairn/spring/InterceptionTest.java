package dev.cairn.spring;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Transactional methods that Spring's proxy never sees. */
@ExtendWith(OutputCaptureExtension.class)
class InterceptionTest {
    private static final String[] PROBLEMS = {
        "Unreachable.hidden() commits no checkpoint",
        "Unreachable.shared() commits no checkpoint",
        "Unreachable.fixed() commits no checkpoint",
        "Unreachable.save() commits no checkpoint",
        "Unreachable.declaredElsewhere() commits no checkpoint",
        "Base.inherited() commits no checkpoint",
        "Unreachable.loop() calls " + Unreachable.class.getName() + ".step() on this"
    };

    @TempDir
    Path directory;

    private ApplicationContextRunner faulty() {
        return Fixtures.application(directory)
                .withBean("one", Unreachable.class)
                .withBean("two", Unreachable.class)
                .withBean("lazy", Derived.class, Derived::new, bean -> bean.setLazyInit(true));
    }

    @Test
    void eachGetsOneWarning(CapturedOutput output) {
        faulty().run(context -> {
            Unreachable bean = context.getBean("one", Unreachable.class);
            bean.fixed();
            bean.loop();
            bean.declaredElsewhere();
            context.getBean(Derived.class).inherited();
        });
        assertThat(directory).isEmptyDirectory();
        assertThat(PROBLEMS).allSatisfy(problem -> assertThat(output).containsOnlyOnce(problem));
    }

    @Test
    void strictStopsTheStartUnlessItIsAllowed() {
        ApplicationContextRunner strict = faulty().withPropertyValues("cairn.strict=true");
        assertThat(ConfigurationTest.failureOf(strict)).satisfies(failure -> {
            assertThat(failure.getDescription()).contains(PROBLEMS).hasLineCount(PROBLEMS.length);
            assertThat(failure.getAction()).contains("Remove final");
        });
        strict.withPropertyValues("cairn.allow.unstored-state=everywhere")
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void aProxyOfInterfacesReachesTheirMethodsOnly() {
        assertThat(ConfigurationTest.failureOf(Fixtures.application(directory)
                                .withPropertyValues("cairn.strict=true", "spring.aop.proxy-target-class=false")
                                .withBean(BehindInterface.class))
                        .getDescription())
                .contains("BehindInterface.extra()", "only the methods of its interfaces")
                .hasLineCount(1);
    }

    @Test
    void soundBeansStart() {
        Fixtures.application(directory)
                .withPropertyValues("cairn.strict=true")
                .withBean(Sound.class)
                .withBean(WholeClass.class)
                .run(context -> assertThat(context).hasNotFailed());
    }

    interface Declaring {
        @jakarta.transaction.Transactional
        void declaredElsewhere();
    }

    static class Unreachable implements Declaring {
        @CheckpointTransactional
        private void hidden() {
            step();
        }

        @CheckpointTransactional
        public static void shared() {}

        @CheckpointTransactional
        public final void fixed() {}

        @PreDestroy
        @CheckpointTransactional
        public void save() {}

        @Override
        public void declaredElsewhere() {}

        public void loop() {
            hidden();
        }

        @CheckpointTransactional
        public void step() {}
    }

    static class Base {
        public void inherited() {}
    }

    @CheckpointTransactional
    static class Derived extends Base {
        public void own() {}
    }

    static class BehindInterface implements Declaring {
        @Override
        public final void declaredElsewhere() {}

        @CheckpointTransactional
        public void extra() {}
    }

    static class Sound {
        private final ObjectProvider<Sound> self;

        Sound(ObjectProvider<Sound> self) {
            this.self = self;
        }

        public void throughProxy() {
            self.getObject().step();
        }

        @CheckpointTransactional
        public void twice() {
            step();
            step();
        }

        @CheckpointTransactional
        void step() {}
    }

    @CheckpointTransactional
    static class WholeClass {
        @PostConstruct
        void prepare() {}

        public void run() {
            help();
        }

        private void help() {}
    }
}
