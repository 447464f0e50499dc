package dev.redisrecipes.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.redisrecipes.embedded.junit.RedisProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

/** The embedded server and Redis 7.2, side by side. */
abstract class Differential {
  @AutoClose final EmbeddedRedis embedded = EmbeddedRedis.start();
  @AutoClose final RedisProcess redis = RedisProcess.start();
  @AutoClose Wire ours;
  @AutoClose Wire theirs;
  final SoftAssertions softly = new SoftAssertions();

  @BeforeEach
  final void connect() throws IOException {
    ours = new Wire(embedded.port());
    theirs = new Wire(redis.port());
    assumeTrue(theirs.call("INFO", "server").contains("redis_version:7.2."), "Needs Redis 7.2");
  }

  @AfterEach
  final void reportDifferences() {
    softly.assertAll();
  }

  final void compare(String... words) throws IOException {
    softly
        .assertThat(ours.call(words))
        .as("%s", String.join(" ", words))
        .isEqualTo(theirs.call(words));
  }

  final void sendToBoth(String... words) throws IOException {
    ours.call(words);
    theirs.call(words);
  }

  static String sorted(String reply) {
    return Arrays.stream(reply.split("\\|", -1)).sorted().collect(Collectors.joining("|"));
  }

  static List<String> lines(String name) {
    try (InputStream file = Differential.class.getResourceAsStream("/differential/" + name)) {
      return new String(file.readAllBytes(), ISO_8859_1)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
