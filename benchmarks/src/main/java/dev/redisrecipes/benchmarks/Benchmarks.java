package dev.redisrecipes.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CaseFormat;
import com.google.common.base.Splitter;
import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs the scenarios that its argument names, separated by commas. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) throws Exception {
    Map<String, Class<? extends Scenario>> scenarios = scenarios();
    List<String> names = Splitter.on(',').trimResults().splitToList(String.join(",", args));
    if (!scenarios.keySet().containsAll(names)) {
      System.out.println("Choose with -Dscenario= among: " + String.join(", ", scenarios.keySet()));
      System.exit(names.equals(List.of("list")) ? 0 : 1);
    }
    for (String name : names) {
      try (Bench bench =
          new Bench(
              System.getenv().getOrDefault("REDIS_URI", "process"),
              Boolean.getBoolean("replica"),
              Boolean.getBoolean("quick"))) {
        System.out.printf("%n== %s, on %s%n", name, bench.describe());
        requireNonNull(scenarios.get(name)).getConstructor().newInstance().run(bench);
      }
    }
    // Some peers leave threads that would keep the JVM alive.
    System.exit(0);
  }

  static Map<String, Class<? extends Scenario>> scenarios() throws IOException {
    Map<String, Class<? extends Scenario>> byName = new TreeMap<>();
    for (ClassPath.ClassInfo info :
        ClassPath.from(Benchmarks.class.getClassLoader())
            .getTopLevelClassesRecursive(Benchmarks.class.getPackageName())) {
      Class<?> type = info.load();
      if (Scenario.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
        byName.put(
            CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_HYPHEN, info.getSimpleName()),
            type.asSubclass(Scenario.class));
      }
    }
    return byName;
  }
}
