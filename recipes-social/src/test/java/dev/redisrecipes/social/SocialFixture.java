package dev.redisrecipes.social;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofSeconds;

import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;

/** What the tests of these recipes share. */
abstract class SocialFixture extends Fixture {
  /** Ids that a careless key, pattern or script would mix up. */
  static final List<String> ODD_NAMES =
      List.of(
          "a", "a:b", "a%3Ab", "{a}", "a|0", "a:marks", "*", " ", "é\0😀", "0", "x".repeat(1024));

  static <T> List<T> all(Page<T> first, Function<String, Page<T>> next) {
    return Bulk.everyPage(cursor -> cursor == null ? first : next.apply(cursor));
  }

  static List<String> names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }

  static Map<String, List<String>> following(String author, List<String> fans) {
    return fans.stream().collect(Collectors.toMap(fan -> fan, fan -> List.of(author)));
  }

  /** A client that loses some replies, and has time to ask again. */
  final Recipes unluckyClient(long seed) {
    FaultProxy proxy = proxy();
    Recipes client = client(proxy.uri(), builder -> builder.timeLimit(ofSeconds(30)));
    proxy.dropRepliesAtRandom(seed, 0.03);
    return client;
  }

  /** Does some work, and dies once Redis has run its first request that holds the trigger. */
  final void crashAfter(URI server, String trigger, Consumer<Recipes> work) {
    FaultProxy proxy = closeLater(new FaultProxy(server));
    Recipes doomed = client(proxy.uri());
    FaultProxy.Trap trap = proxy.holdReplyTo(trigger);
    var unused =
        Background.start(
            () -> {
              work.accept(doomed);
              return true;
            });
    trap.awaitSprung();
    proxy.close();
    doomed.close();
  }

  /** Makes every step overdue, and has a client with a handle take them up. */
  static void sweep(EmbeddedRedis server, Recipes client) {
    server.advanceClock(ofSeconds(4));
    client.recheck();
    try (Jedis direct = new Jedis(server.uri())) {
      eventually().until(() -> direct.keys("*:outbox").isEmpty());
    }
  }

  final void awaitNoSteps() {
    eventually().until(() -> jedis.keys(redis.namespace() + ":*:outbox").isEmpty());
  }
}
