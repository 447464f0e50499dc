package dev.redisrecipes.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.embedded.EmbeddedRedis;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class FlashSaleSceneTest {
  @Test
  void theDatabaseIsAskedOnceAndNothingIsOversold() throws Exception {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (EmbeddedRedis server = EmbeddedRedis.start()) {
      new FlashSaleScene()
          .play(new Stage(server.uri().toString(), "demo", new PrintStream(output, true, UTF_8)));
    }
    assertThat(output.toString(UTF_8).lines())
        .anyMatch(line -> line.endsWith("queries: 1"))
        .anyMatch(line -> line.endsWith("{RESERVED=10, SOLD_OUT=190}"));
  }
}
