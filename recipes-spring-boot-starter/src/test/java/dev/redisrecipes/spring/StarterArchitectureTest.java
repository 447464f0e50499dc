package dev.redisrecipes.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** What an application may lack is known only to the classes that are loaded when it is there. */
class StarterArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importUrl(
              RecipesAutoConfiguration.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void optionalLibrariesStayInTheirClasses() {
    only(
        ".*EmbeddedRedis.*",
        "dev.redisrecipes.embedded..",
        "org.springframework.test..",
        "org.springframework.boot.test..");
    only(
        ".*Boot3Configuration\\$.*",
        "org.springframework.boot.actuate..",
        "org.springframework.boot.autoconfigure.data..");
    only(
        ".*Boot4Configuration\\$.*",
        "org.springframework.boot.health..",
        "org.springframework.boot.data..");
    only(".*\\$Jackson2", "com.fasterxml..");
    only(".*\\$Jackson3", "tools.jackson..");
    only(".*\\$MetricsConfiguration", "io.micrometer..");
  }

  @Test
  void theStarterKnowsNeitherInternalsNorOptionalRecipes() {
    only(
        "none",
        "dev.redisrecipes.internal..",
        "dev.redisrecipes.search..",
        "dev.redisrecipes.social..");
  }

  private static void only(String users, String... packages) {
    noClasses()
        .that()
        .haveNameNotMatching(users)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(CLASSES);
  }
}
