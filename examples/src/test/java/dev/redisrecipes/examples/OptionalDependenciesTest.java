package dev.redisrecipes.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.ClassPath;
import dev.redisrecipes.Metrics;
import dev.redisrecipes.Recipes;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.List;
import org.junit.jupiter.api.Test;

/** This module has every recipe and no Micrometer, as most users do. */
class OptionalDependenciesTest {
  @Test
  void everyPublicClassCanBeReflectedOnWithoutMicrometer() throws IOException {
    assertThatThrownBy(() -> Class.forName("io.micrometer.core.instrument.MeterRegistry"))
        .isInstanceOf(ClassNotFoundException.class);
    List<Class<?>> types =
        ClassPath.from(getClass().getClassLoader()).getAllClasses().stream()
            .filter(
                info ->
                    info.getName().matches("dev\\.redisrecipes\\.(?!embedded|testing|examples).*"))
            .<Class<?>>map(ClassPath.ClassInfo::load)
            .filter(type -> Modifier.isPublic(type.getModifiers()))
            .toList();

    assertThat(types)
        .contains(Recipes.Builder.class, Metrics.class)
        .allSatisfy(
            type -> {
              assertThat(type.getDeclaredMethods()).doesNotContainNull();
              assertThat(type.getDeclaredConstructors()).doesNotContainNull();
              assertThat(type.getDeclaredFields()).doesNotContainNull();
            });
  }
}
