package dev.redisrecipes.compact;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.testing.Background;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Writers that grow a hash and remove from it, each against a model of its own keys. */
final class Growth {
  private static final int WRITERS = 4;

  private Growth() {}

  /** A write that fails leaves its keys in doubt, and its writer never returns to them. */
  static void check(
      ShardedHash<String> judge,
      IntFunction<ShardedHash<String>> handleOfWriter,
      Runnable meanwhile)
      throws Exception {
    Map<String, String> kept = new ConcurrentHashMap<>();
    Set<String> inDoubt = ConcurrentHashMap.newKeySet();
    Map<String, String> standing = ShardedHashTest.pairs(-50, 0);
    judge.putAll(standing);
    kept.putAll(standing);
    Background<Boolean> writers =
        Background.start(
            () -> {
              Background.inParallel(
                  WRITERS,
                  writer -> {
                    ShardedHash<String> hash = handleOfWriter.apply(writer);
                    for (int step = 0; step < 40; step++) {
                      int first = (step * WRITERS + writer) * 25;
                      Map<String, String> some = ShardedHashTest.pairs(first, first + 25);
                      Set<String> unwanted = ShardedHashTest.pairs(first, first + 5).keySet();
                      try {
                        assertThat(hash.putAll(some)).isEqualTo(25);
                        assertThat(hash.removeAll(unwanted)).isEqualTo(5);
                        kept.putAll(some);
                        kept.keySet().removeAll(unwanted);
                      } catch (OutcomeUnknownException | UnavailableException e) {
                        inDoubt.addAll(some.keySet());
                      }
                    }
                  });
              return true;
            });
    meanwhile.run();
    eventually()
        .until(
            () -> {
              assertThat(judge.getAll(standing.keySet())).isEqualTo(standing);
              return writers.isDone();
            });
    writers.join();
    Map<String, String> found =
        new HashMap<>(
            judge.entries().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    assertThat(judge.size()).isEqualTo(found.size());
    found.keySet().removeAll(inDoubt);
    assertThat(found).hasSizeGreaterThan(500).isEqualTo(kept);
  }
}
