package dev.redisrecipes.proof.work;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The checks of a history can fail. */
class ChecksTest {
  @Test
  void lostWritesAreNoticed() throws Exception {
    for (Workload workload : List.of(new Jobs(), new Rows(), new Texts(), new Trades())) {
      try (EmbeddedRedis server = EmbeddedRedis.start();
          Recipes client = Recipes.connect(server.uri())) {
        try (Workload.Step step = workload.join(client)) {
          Random random = new Random(1);
          for (int i = 0; i < 10; i++) {
            step.run(random);
          }
        }
        server.flushAll();

        assertThatThrownBy(() -> workload.check(client))
            .isInstanceOf(AssertionError.class)
            .hasMessageFindingMatch("lost |count of ");
      }
    }
  }

  @Test
  void aTokenThatFallsIsNoticed() {
    Holds holds = new Holds(1);
    holds.hold(1, 2, () -> true, new Random(1));
    holds.hold(1, 1, () -> true, new Random(1));

    assertThatThrownBy(() -> holds.assertExclusive("it")).hasMessageContaining("token of it");
  }
}
