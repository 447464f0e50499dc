package shop;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.locks.DistributedLock;
import dev.redisrecipes.locks.Lease;
import java.util.List;

/** Takes a lock from the installed jars, and fails if they brought more than a lock needs. */
public final class Main {
  private static final String UNWANTED =
      "(?i).*(lucene|icu|junit|testcontainers|redisson|spring|lettuce|netty|micrometer|cron).*";

  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    List<String> modules = ModuleLayer.boot().modules().stream().map(Module::getName).toList();
    if (modules.stream().anyMatch(name -> name.matches(UNWANTED))) {
      throw new IllegalStateException("recipes-locks pulls in too much: " + modules);
    }
    try (EmbeddedRedis server = EmbeddedRedis.start();
        Recipes recipes = Recipes.connect(server.uri());
        Lease lease = DistributedLock.of(recipes, "invoice:42").acquire()) {
      System.out.println("Settling under fencing token " + lease.token());
    }
  }
}
