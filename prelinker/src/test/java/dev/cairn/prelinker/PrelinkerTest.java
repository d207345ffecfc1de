package dev.cairn.prelinker;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

class PrelinkerTest {
    @TempDir
    Path linked;

    @BeforeEach
    void link() throws Exception {
        Files.writeString(linked.resolve("Stale.class"), "");
        Path compiled = Path.of(Samples.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Prelinker.main(new String[] {compiled.toString(), linked.toString()});
    }

    @Test
    void linkedClassesGiveWhatTheJvmsOwnLinkingGives() throws Exception {
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {linked.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
            Callable<?> samples = (Callable<?>)
                    loader.loadClass(Samples.class.getName()).getConstructor().newInstance();
            assertThat(samples.call()).isEqualTo(new Samples().call());
        }
    }

    @Test
    void lambdasAndComparisonsOfRecordsAreNotLeftToTheJvm() throws Exception {
        for (String name : List.of("Samples", "Samples$Every", "Samples$Greeter")) {
            ClassNode type = new ClassNode();
            new ClassReader(Files.readAllBytes(linked.resolve("dev/cairn/prelinker/" + name + ".class")))
                    .accept(type, 0);
            assertThat(type.methods.stream()
                            .flatMap(method -> Stream.of(method.instructions.toArray()))
                            .filter(InvokeDynamicInsnNode.class::isInstance)
                            .map(InvokeDynamicInsnNode.class::cast))
                    .noneMatch(site -> site.bsm.getName().equals("metafactory")
                            || List.of("equals", "hashCode").contains(site.name));
        }
    }

    @Test
    void classesOfAnEarlierBuildAreRemoved() {
        assertThat(linked.resolve("Stale.class")).doesNotExist();
    }

    @Test
    void theLambdasOfANestShareOneClassForEachInterface() throws Exception {
        List<String> interfaces = new ArrayList<>();
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(linked.resolve("dev/cairn/prelinker"), "Samples*Lambda*")) {
            for (Path file : files) {
                interfaces.addAll(List.of(new ClassReader(Files.readAllBytes(file)).getInterfaces()));
            }
        }
        assertThat(interfaces).contains("java/util/function/Supplier").doesNotHaveDuplicates();
    }
}
