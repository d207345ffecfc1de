package dev.cairn.spring;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.api.MappingException;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.ClassUtils;

/** Finds at start-up what would otherwise fail the first commit. */
final class StartupChecks {
    /** How a class file names an annotation of Cairn. */
    private static final String ANNOTATION = "L" + ClassUtils.classPackageAsResourcePath(Checkpointed.class) + "/";

    private StartupChecks() {}

    static void checkDirectory(Path directory) {
        Cairn.refresh(directory);
        try {
            if (!Files.isDirectory(directory)) {
                Files.createDirectories(directory);
            }
            // Permission bits do not show a read-only mount, a full disk or a squashed root.
            Files.delete(Files.createTempFile(directory, ".probe-", ".tmp"));
            DirectoryListing.of(directory);
        } catch (IOException e) {
            throw new StartupException(
                    "Cairn cannot write checkpoints in " + directory + ": "
                            + (e instanceof FileAlreadyExistsException file
                                    ? file.getFile() + " is not a directory"
                                    : e),
                    "Set cairn.directory to a directory that this process can create, list and write to.",
                    e);
        }
    }

    static void checkListing(RunPlace place, String property) {
        try {
            place.list();
        } catch (IOException e) {
            throw new StartupException(
                    String.valueOf(e.getMessage()),
                    "Check " + property + ", and the endpoint, the region and the keys of the AWS SDK.",
                    e);
        }
    }

    static void checkNothingToRestore(Set<String> beans) {
        if (!beans.isEmpty()) {
            throw new StartupException(
                    "Cairn has no directory from which to restore the @Checkpointed beans " + beans + ".",
                    "Set cairn.directory; cairn.watch.directories only watches.",
                    null);
        }
    }

    static void checkMappings(@Nullable List<String> chosen, ApplicationContext context) {
        List<String> packages = chosen != null ? chosen : applicationPackages(context);
        // Cairn scans with the thread's class loader, which need not be the application's.
        ClassLoader previous = ClassUtils.overrideThreadContextClassLoader(context.getClassLoader());
        try {
            Cairn.builder()
                    .directory(Path.of(""))
                    .scan(packages.toArray(String[]::new))
                    .build();
        } catch (MappingException e) {
            throw new StartupException(
                    "Cairn cannot map the classes in " + packages + ". " + e.getMessage(),
                    "Correct the annotations as described, or choose other packages with cairn.scan.",
                    e);
        } finally {
            if (previous != null) {
                Thread.currentThread().setContextClassLoader(previous);
            }
        }
    }

    /** To Cairn, a scanned package with nothing to map is a misspelt one. These were not typed, so they are left out. */
    private static List<String> applicationPackages(ApplicationContext context) {
        BeanFactory beans = context.getAutowireCapableBeanFactory();
        return !AutoConfigurationPackages.has(beans)
                ? List.of()
                : AutoConfigurationPackages.get(beans).stream()
                        .filter(name -> usesAnnotations(name, context))
                        .toList();
    }

    private static boolean usesAnnotations(String packageName, ApplicationContext context) {
        String classes = "classpath*:" + ClassUtils.convertClassNameToResourcePath(packageName) + "/**/*.class";
        try {
            for (Resource file :
                    new PathMatchingResourcePatternResolver(context.getClassLoader()).getResources(classes)) {
                if (file.getContentAsString(StandardCharsets.ISO_8859_1).contains(ANNOTATION)) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            throw new StartupException(
                    "Cairn cannot read the classes in " + packageName + ": " + e,
                    "Check the class path, or choose other packages with cairn.scan.",
                    e);
        }
    }
}
