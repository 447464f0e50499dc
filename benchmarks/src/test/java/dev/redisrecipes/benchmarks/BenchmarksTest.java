package dev.redisrecipes.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class BenchmarksTest {
  @Test
  void scenariosAreFoundByName() throws IOException {
    assertThat(Benchmarks.scenarios()).containsKeys("lock-alone", "lock-many", "lock-hot");
  }

  @Test
  void aWrongAnswerEndsTheRace() throws Exception {
    Contender wrong =
        new Contender(
            "wrong",
            thread ->
                () -> {
                  throw new IllegalStateException("let two in");
                });
    try (Bench bench = new Bench("embedded", false, true)) {
      assertThatThrownBy(() -> bench.race("test", 1, wrong, wrong))
          .hasRootCauseMessage("let two in");
    }
  }
}
