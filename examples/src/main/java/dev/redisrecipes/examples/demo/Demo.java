package dev.redisrecipes.examples.demo;

import dev.redisrecipes.RecipesException;
import dev.redisrecipes.embedded.EmbeddedRedis;
import java.io.PrintStream;
import java.util.List;
import java.util.UUID;

/** Plays every scene, on the embedded server or on the Redis in the variable {@code REDIS_URI}. */
public final class Demo {
  private static final List<Scene> SCENES =
      List.of(
          new TakingTurnsScene(),
          new SilentHolderScene(),
          new JobsScene(),
          new CountingScene(),
          new SearchScene(),
          new SocialScene(),
          new FlashSaleScene());

  private Demo() {}

  public static void main(String[] args) throws Exception {
    String uri = System.getenv().getOrDefault("REDIS_URI", "embedded");
    try (EmbeddedRedis embedded = uri.equals("embedded") ? EmbeddedRedis.start() : null) {
      System.out.println(
          "Recipes for Redis, on " + (embedded == null ? "your Redis" : "the embedded server"));
      play(embedded == null ? uri : embedded.uri().toString(), System.out);
    } catch (RecipesException | IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  static void play(String uri, PrintStream out) throws Exception {
    Stage stage = new Stage(uri, "recipes-demo-" + UUID.randomUUID(), out);
    try {
      for (Scene scene : SCENES) {
        out.printf("%n%s%n", scene.title());
        scene.play(stage);
      }
    } finally {
      stage.clear();
    }
    out.printf("%nDone. The demo's keys have been removed.%n");
    out.println("For the Spring Boot starter, run the shop: see docs/spring-boot.md.");
  }
}
