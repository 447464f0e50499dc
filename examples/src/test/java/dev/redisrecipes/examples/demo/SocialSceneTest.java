package dev.redisrecipes.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.embedded.EmbeddedRedis;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class SocialSceneTest {
  @Test
  void everybodyGetsEverythingOnce() throws InterruptedException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (EmbeddedRedis server = EmbeddedRedis.start()) {
      new SocialScene()
          .play(new Stage(server.uri().toString(), "demo", new PrintStream(output, true, UTF_8)));
    }
    assertThat(output.toString(UTF_8))
        .contains("[The engine runs!]", "message 1: Are you there?", "message 2: Come and see");
  }
}
