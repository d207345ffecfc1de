package dev.cairn.session;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The lines between the modules, and between the packages of the session. */
class ModuleLinesTest {
    private static final JavaClasses CAIRN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.cairn");

    @ParameterizedTest
    @CsvSource({
        "dev.cairn.annotations.., jakarta..",
        "dev.cairn.api.., com.sun.management..",
        "dev.cairn.mapper.., dev.cairn.api.. dev.cairn.annotations.. jakarta.. io.github.classgraph.. org.hibernate.validator..",
        "dev.cairn.mpi.., dev.cairn.api.. com.sun.jna..",
        "dev.cairn.storage.., dev.cairn.api.. com.github.luben.zstd.. com.dynatrace.hash4j..",
        "dev.cairn.session.internal.plan.., dev.cairn.api dev.cairn.api.internal.. dev.cairn.storage.internal.catalog"
    })
    void eachPartUsesOnlyWhatItMay(String part, String allowed) {
        String[] packages = (part + " java.. org.jspecify.. " + allowed).split(" ");
        classes()
                .that()
                .resideInAPackage(part)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(packages)
                .check(CAIRN);
    }

    /** The rule above keeps messaging and storage away. These are the ways to them that the shared packages offer. */
    @Test
    void thePlannerNeitherCommunicatesNorDoesIo() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..session.internal.plan..", "..storage.internal.catalog..", "..api.internal.geometry..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "(dev\\.cairn\\.(.*\\.io\\..*|.*\\.(RankGroup|Communicator|Environment).*)|java\\.nio\\.(file|channels)\\..*)")
                .check(CAIRN);
    }

    /** Only the builder's settings, and the entry point for readers, choose the store. */
    @Test
    void nothingAboveTheStoreKnowsAFilesLayoutOrName() {
        noClasses()
                .that()
                .resideInAPackage("dev.cairn.session..")
                .and()
                .haveNameNotMatching("dev\\.cairn\\.session\\.(Settings|Cairn|SingleFiles)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "dev\\.cairn\\.storage\\.internal\\.((format|hdf5|directory|bucket)\\..*|store\\.FileNames)|.*\\.CheckpointNames")
                .check(CAIRN);
        noClasses()
                .that()
                .resideInAPackage("..storage.internal.store..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..internal.format..", "..internal.hdf5..", "..internal.directory..", "..internal.bucket..")
                .check(CAIRN);
    }

    @Test
    void thePackagesOfTheSessionAndOfStorageAreAcyclic() {
        slices().matching("dev.cairn.session.(**)").should().beFreeOfCycles().check(CAIRN);
        slices().matching("dev.cairn.storage.(**)").should().beFreeOfCycles().check(CAIRN);
    }

    @Test
    void everyFileOperationGoesThroughTheLayers() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.cairn.session..", "dev.cairn.storage..", "dev.cairn.mapper..")
                .and()
                .haveNameNotMatching(".*\\.Local(Storage|File)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.nio\\.file\\.Files|java\\.nio\\.channels\\..*|java\\.io\\.(RandomAccess)?File.*")
                .check(CAIRN);
    }
}
