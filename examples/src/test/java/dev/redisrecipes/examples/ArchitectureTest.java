package dev.redisrecipes.examples;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

/** This module sees every other, so the direction of their dependencies is held here. */
class ArchitectureTest {
  private static final String ROOT = "dev.redisrecipes";
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("/testing/"))
          .importPackages(ROOT);

  @Test
  void onlyTheCoreKnowsItsInternals() {
    noClasses()
        .that()
        .resideOutsideOfPackages(ROOT, ROOT + ".spi", ROOT + ".internal..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(ROOT + ".internal..")
        .check(CLASSES);
  }

  @Test
  void theServerAndTheRecipesKnowNothingOfEachOther() {
    usesOnly("embedded..");
    noClasses()
        .that()
        .resideOutsideOfPackages(ROOT + ".embedded..", ROOT + ".examples..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(ROOT + ".embedded..")
        .check(CLASSES);
  }

  @Test
  void theInterpreterKnowsNothingOfRedis() {
    usesOnly("embedded.lua..");
  }

  @Test
  void recipesUseOnlyTheCore() {
    for (String family : List.of("locks..", "queues..", "search..", "compact..", "records..")) {
      usesOnly(family, ROOT, ROOT + ".spi");
    }
    usesOnly("counters..", ROOT, ROOT + ".spi", ROOT + ".compact");
  }

  @Test
  void theSocialRecipesUseTheCoreAndItsRecords() {
    usesOnly("social..", ROOT, ROOT + ".spi", ROOT + ".records");
  }

  @Test
  void theWebRecipesUseTheCoreAndTheLocks() {
    usesOnly("web..", ROOT, ROOT + ".spi", ROOT + ".locks");
  }

  private static void usesOnly(String family, String... others) {
    noClasses()
        .that()
        .resideInAPackage(ROOT + "." + family)
        .should()
        .dependOnClassesThat(
            resideInAPackage(ROOT + "..")
                .and(not(resideInAPackage(ROOT + "." + family)))
                .and(not(resideInAnyPackage(others))))
        .check(CLASSES);
  }
}
