package dev.anabranch;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.vector.Batch;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Rules for the three modules that a host depends on. */
class ArchitectureTest {
    /** Agrona's buffers, queues and counters need {@code Unsafe} or a JVM flag; these need neither. */
    private static final Set<String> SAFE_AGRONA_CLASSES = Set.of(
            "org.agrona.BitUtil",
            "org.agrona.collections.LongArrayList",
            "org.agrona.CloseHelper",
            "org.agrona.ErrorHandler",
            "org.agrona.LangUtil",
            "org.agrona.collections.IntArrayList");

    private static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.anabranch");

    private static void forbid(String what, Predicate<String> isForbidden) {
        noClasses()
                .should()
                .dependOnClassesThat(describe(
                        what,
                        (JavaClass used) ->
                                isForbidden.test(used.getBaseComponentType().getName())))
                .check(ENGINE);
    }

    @Test
    void theRulesCoverEveryModule() {
        assertThat(List.of(Batch.class, Exchange.class, Engine.class)).allMatch(ENGINE::contain);
    }

    @Test
    void packagesAreFreeOfCycles() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(ENGINE);
    }

    @Test
    void onlyTheVarHandleQueuesOfJcToolsAreUsed() {
        forbid(
                "are other parts of JCTools",
                name -> name.startsWith("org.jctools.") && !name.startsWith("org.jctools.queues.varhandle."));
    }

    @Test
    void onlyTheSafeClassesOfAgronaAreUsed() {
        forbid(
                "are other parts of Agrona",
                name -> name.startsWith("org.agrona.") && !SAFE_AGRONA_CLASSES.contains(name));
    }

    @Test
    void nothingUsesUnsafeOrOtherInternalsOfTheJdk() {
        forbid("are internal to the JDK", name -> name.matches("(sun|jdk\\.internal|jdk\\.incubator)\\..*"));
    }
}
