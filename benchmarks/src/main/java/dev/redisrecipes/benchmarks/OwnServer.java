package dev.redisrecipes.benchmarks;

import dev.redisrecipes.embedded.junit.RedisProcess;
import java.util.List;

/** For a scenario whose peer needs a particular server, in place of the one that was chosen. */
public final class OwnServer {
  private OwnServer() {}

  /** A bench on a new server, which ends with {@code chosen}. */
  public static Bench start(Bench chosen, String executable, List<String> configuration) {
    RedisProcess server = chosen.closeLater(RedisProcess.start(executable, configuration));
    Bench own = chosen.closeLater(new Bench(server.uri().toString(), false, chosen.isQuick()));
    System.out.println("Moved to its own server: " + own.describe());
    return own;
  }
}
