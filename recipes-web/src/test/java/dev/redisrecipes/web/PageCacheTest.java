package dev.redisrecipes.web;

import static dev.redisrecipes.testing.Background.inParallel;
import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import dev.redisrecipes.web.PageCache.Request;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PageCacheTest extends Fixture {
  private final AtomicInteger renders = new AtomicInteger();

  private static PageCache.Builder<String> patient(Recipes client) {
    return PageCache.builder(client, "p", String.class).patience(ofSeconds(5));
  }

  private String view(PageCache<String> pages, Request request) {
    return pages.get(request, () -> "render " + renders.incrementAndGet());
  }

  private boolean isCached(PageCache<String> pages, String item) {
    return view(pages, Request.of(item, "/")).equals(view(pages, Request.of(item, "/")));
  }

  @Test
  void cachesExactlyWhileAnItemIsAtTheTopOfDecayingCounts(EmbeddedRedis server) {
    PageCache<String> pages =
        patient(client(server.uri()))
            .topItems(3)
            .halfLife(Duration.ofDays(1))
            .lifetime(Duration.ofDays(99))
            .build();
    Map<String, Double> weights = new HashMap<>();
    Map<String, String> stored = new HashMap<>();
    Random random = new Random(12);
    for (int step = 0; step < 400; step++) {
      server.advanceClock(Duration.ofHours(1));
      weights.replaceAll((item, weight) -> weight * Math.pow(0.5, 1.0 / 24));
      String item = "item" + (step / 100 + random.nextInt(5));
      double weight = weights.merge(item, 1.0, Double::sum);
      boolean top = weights.values().stream().filter(other -> other > weight).count() < 3;
      String fresh = "render " + (renders.get() + 1);
      assertThat(view(pages, Request.of(item, "/")))
          .isEqualTo(top ? stored.computeIfAbsent(item, i -> fresh) : fresh);
    }
    assertThat(renders).hasValueBetween(50, 350);
  }

  @Test
  void countsAreBoundedAndANewcomerCanRise() {
    PageCache<String> pages = patient(recipes).topItems(2).build();
    IntStream.range(0, 40).forEach(i -> view(pages, Request.of("old" + i % 8, "/")));
    IntStream.range(0, 50).forEach(i -> view(pages, Request.of("once" + i, "/")));
    assertThat(isCached(pages, "new")).isFalse();
    IntStream.range(0, 5).forEach(i -> view(pages, Request.of("new", "/")));
    assertThat(isCached(pages, "new")).isTrue();
    assertThat(jedis.zcard(redis.namespace() + ":page:{p}:views")).isEqualTo(8);
    assertThat(jedis.hlen(redis.namespace() + ":page:{p}:versions")).isLessThanOrEqualTo(8);
  }

  @Test
  void differentRequestsNeverShareAPage() {
    PageCache<String> pages = patient(recipes).build();
    Request plain = Request.of("a", "/b");
    List<Request> requests =
        List.of(
            plain,
            Request.of("a/", "b"),
            Request.of("a", "/B"),
            Request.of("a", "/b?Aa"),
            Request.of("a", "/b?BB"),
            Request.of("a", "/b?" + "x".repeat(5000)),
            plain.varyBy("", ""),
            plain.varyBy("x", "yz"),
            plain.varyBy("xy", "z"),
            plain.varyBy("x", "y").varyBy("z", ""));
    List<String> first = requests.stream().map(request -> view(pages, request)).toList();
    assertThat(first).doesNotHaveDuplicates();
    assertThat(requests).map(request -> view(pages, request)).isEqualTo(first);
    assertThat(view(pages, plain.varyBy("z", "").varyBy("x", "y"))).isEqualTo(first.get(9));
  }

  @Test
  void aDynamicPageIsNeitherStoredNorServed() {
    PageCache<String> pages = patient(recipes).build();
    Request request = Request.of("a", "/");
    Request dynamic = request.dynamicIf(true).dynamicIf(false);
    assertThat(Stream.of(dynamic, request, dynamic, request).map(each -> view(pages, each)))
        .containsExactly("render 1", "render 2", "render 3", "render 2");
  }

  @Test
  void anInvalidationDropsEveryPageOfItsItemAndOutlastsASlowRender() {
    PageCache<String> pages = patient(recipes).build();
    Request english = Request.of("a", "/").varyBy("lang", "en");
    Request french = Request.of("a", "/").varyBy("lang", "fr");
    String other = view(pages, Request.of("b", "/"));
    view(pages, english);
    pages.get(
        french,
        () -> {
          patient(client()).build().invalidate("a");
          return "stale";
        });
    assertThat(List.of(view(pages, english), view(pages, french)))
        .containsExactly("render 3", "render 4");
    assertThat(view(pages, Request.of("b", "/"))).isEqualTo(other);
    pages.clear();
    assertThat(view(pages, Request.of("b", "/"))).isNotEqualTo(other);
  }

  @Test
  void simultaneousRequestsRenderOnce() throws Exception {
    List<PageCache<String>> instances =
        List.of(patient(recipes).build(), patient(client()).build());
    inParallel(
        40,
        thread ->
            assertThat(view(instances.get(thread % 2), Request.of("a", "/")))
                .isEqualTo("render 1"));
  }

  @Test
  void anOutageGoesToTheRendererAndFailsInvalidations() {
    FaultProxy proxy = proxy();
    PageCache<String> pages =
        PageCache.of(
            client(proxy.uri(), builder -> builder.timeLimit(ofMillis(500))), "p", String.class);
    proxy.block();
    assertThat(isCached(pages, "a")).isFalse();
    assertThatThrownBy(() -> pages.invalidate("a")).isInstanceOf(RecipesException.class);
    proxy.heal();
    eventually().until(() -> isCached(pages, "a"));
  }
}
