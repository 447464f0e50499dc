package dev.redisrecipes.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.embedded.EmbeddedRedis;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class JobsSceneTest {
  @Test
  void everyJobGetsDone() throws Exception {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (EmbeddedRedis server = EmbeddedRedis.start()) {
      new JobsScene()
          .play(new Stage(server.uri().toString(), "demo", new PrintStream(output, true, UTF_8)));
    }
    assertThat(output.toString(UTF_8))
        .contains(
            "done: ship the express order",
            "attempt 1: print the catalogue",
            "attempt 2: charge the card",
            "attempt 1: ask for a review");
  }
}
