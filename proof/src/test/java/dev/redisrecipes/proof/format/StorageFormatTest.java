package dev.redisrecipes.proof.format;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** What a released version stored opens, whole, in this one. */
class StorageFormatTest {
  /** Data is written and opened at this time on the server's clock, whatever today's date is. */
  static final Instant THEN = Instant.parse("2100-01-01T12:00:00Z");

  private static final Path FORMAT_1 = Path.of("src/test/resources/format-1.txt");
  private static final List<Exhibit> EXHIBITS =
      List.of(
          new LockExhibit(),
          new QueueExhibit(),
          new SearchExhibit(),
          new CompactExhibit(),
          new CounterExhibit(),
          new RecordExhibit(),
          new WebExhibit(),
          new SocialExhibit());

  @Test
  void formatOneOpens() throws Exception {
    open(Files.readAllLines(FORMAT_1));
  }

  /** Also leaves that data in {@code target/format.txt}, to be committed when a format is new. */
  @Test
  void whatIsWrittenNowOpens() throws Exception {
    List<String> lines;
    try (EmbeddedRedis server = serverOfThen();
        Recipes recipes = Recipes.connect(server.uri());
        Jedis jedis = new Jedis(server.uri())) {
      for (Exhibit exhibit : EXHIBITS) {
        exhibit.write(recipes);
      }
      lines = Dump.of(jedis);
    }
    Files.write(Path.of("target/format.txt"), lines);
    open(lines);
    assertThat(kinds(Files.readAllLines(FORMAT_1)))
        .as("kinds of key in the committed data")
        .containsAll(kinds(lines));
  }

  @Test
  void everyKindOfKeyIsInTheManual() throws IOException {
    String manual = Files.readString(Path.of("../docs/storage.md"));
    assertThat(kinds(Files.readAllLines(FORMAT_1)))
        .allSatisfy(
            kind ->
                assertThat(manual.contains("`" + kind.replaceFirst("-(settings|days)$", "")))
                    .as(kind)
                    .isTrue());
  }

  private static void open(List<String> lines) throws Exception {
    try (EmbeddedRedis server = serverOfThen();
        Recipes recipes = Recipes.connect(server.uri());
        Jedis jedis = new Jedis(server.uri())) {
      server.advanceClock(ofMinutes(1));
      Dump.load(lines, jedis);
      for (Exhibit exhibit : EXHIBITS) {
        exhibit.open(recipes);
      }
      server.advanceClock(Duration.ofHours(1));
      recipes.recheck();
      for (Exhibit exhibit : EXHIBITS) {
        exhibit.openLater(recipes);
      }
    }
  }

  private static EmbeddedRedis serverOfThen() {
    EmbeddedRedis server = EmbeddedRedis.start();
    server.advanceClock(Duration.between(Instant.now(), THEN));
    return server;
  }

  private static Set<String> kinds(List<String> lines) {
    return lines.stream().map(line -> line.split(":", 3)[1]).collect(Collectors.toSet());
  }
}
