package dev.redisrecipes.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.embedded.EmbeddedRedis;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class SearchSceneTest {
  @Test
  void everySearchFindsItsProduct() {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (EmbeddedRedis server = EmbeddedRedis.start()) {
      new SearchScene()
          .play(new Stage(server.uri().toString(), "demo", new PrintStream(output, true, UTF_8)));
    }
    assertThat(output.toString(UTF_8))
        .contains("finds [華為手機]", "offered [Red running shoes]")
        .doesNotContain("[]");
  }
}
