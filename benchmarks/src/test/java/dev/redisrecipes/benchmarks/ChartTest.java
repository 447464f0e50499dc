package dev.redisrecipes.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ChartTest {
  @Test
  void theChartShowsTheManualsFigures() throws IOException {
    Path drawn =
        Files.writeString(
            Path.of("target/benchmarks.svg"),
            Chart.of(Files.readAllLines(Path.of("../docs/benchmarks.md"))));

    assertThat(Path.of("../docs/benchmarks.svg"))
        .as("a copy of benchmarks/target/benchmarks.svg")
        .hasSameBinaryContentAs(drawn);
  }
}
