package dev.redisrecipes.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.DistributedLock;
import dev.redisrecipes.locks.Lease;
import java.io.BufferedReader;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A holder's process dies, its lease runs out, and its token shows its late write for what it is.
 */
final class SilentHolderScene implements Scene {
  /** Stands for a database row that remembers the highest token that has written to it. */
  private static final class Ledger {
    private long highestToken;

    String write(long token) {
      if (token < highestToken) {
        return "refused: the ledger has seen token " + highestToken;
      }
      highestToken = token;
      return "accepted";
    }
  }

  @Override
  public String title() {
    return "A holder goes silent, and its late write is refused";
  }

  @Override
  public void play(Stage stage) throws Exception {
    Ledger ledger = new Ledger();
    ProcessBuilder launch =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
            "-cp",
            System.getProperty("java.class.path"),
            SilentHolderScene.class.getName(),
            stage.namespace());
    launch.environment().put("REDIS_URI", stage.uri());
    Process holder = launch.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (Recipes recipes = stage.connect();
        BufferedReader said = holder.inputReader(UTF_8)) {
      long staleToken = Long.parseLong(said.readLine());
      stage.say("worker A", "holds the lock in a process of its own, with token " + staleToken);
      stage.say("worker A", "writes: " + ledger.write(staleToken));
      holder.destroyForcibly().waitFor();
      stage.say("worker A", "goes silent without releasing, with one more write still on its way");
      long start = System.nanoTime();
      try (Lease lease = DistributedLock.of(recipes, "ledger").acquire()) {
        stage.say(
            "worker B",
            "gets the lock "
                + NANOSECONDS.toMillis(System.nanoTime() - start)
                + " ms later, as A's 1 s lease ends, with token "
                + lease.token());
        stage.say("worker B", "writes: " + ledger.write(lease.token()));
        stage.say("worker A", "has its late write " + ledger.write(staleToken));
      }
    } finally {
      holder.destroyForcibly();
    }
  }

  /** Worker A, which holds the lock until it is killed. */
  public static void main(String[] args) throws Exception {
    try (Recipes recipes =
        Recipes.builder().namespace(args[0]).connect(requireNonNull(System.getenv("REDIS_URI")))) {
      System.out.println(
          DistributedLock.builder(recipes, "ledger")
              .lease(Duration.ofSeconds(1))
              .build()
              .acquire()
              .token());
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }
}
