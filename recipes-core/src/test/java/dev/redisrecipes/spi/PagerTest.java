package dev.redisrecipes.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Page;
import dev.redisrecipes.testing.Fixture;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagerTest extends Fixture {
  private static final double[] SCORES = {Double.NEGATIVE_INFINITY, 0, 0.1, 9007199254740991.0};

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void membersThatKeepTheirPlaceComeOnceAndInOrder(boolean descending) {
    Random random = new Random(7);
    Key key = recipes.backend().key("test", "list");
    String list = key.toString();
    for (int i = 0; i < 200; i++) {
      jedis.zadd(list, SCORES[random.nextInt(4)], "aBé😀\0".substring(0, 1 + i % 3) + i);
    }
    List<String> kept =
        new ArrayList<>(descending ? jedis.zrevrange(list, 0, -1) : jedis.zrange(list, 0, -1));
    List<String> seen = new ArrayList<>();
    String cursor = null;
    do {
      Pager pager = descending ? Pager.descending(key, 7, cursor) : Pager.ascending(key, 7, cursor);
      Page<Pager.Entry> page = pager.read(recipes.backend());
      page.items().forEach(entry -> seen.add(entry.member()));
      String anchor = seen.get(seen.size() - 1);
      switch (random.nextInt(3)) {
        case 0 -> jedis.zrem(list, anchor);
        case 1 -> jedis.zadd(list, SCORES[random.nextInt(4)], "new" + seen.size());
        default -> {
          jedis.zadd(list, 0.05, anchor);
          kept.remove(anchor);
        }
      }
      cursor = page.next().orElse(null);
    } while (cursor != null);
    seen.retainAll(kept);
    assertThat(seen).isEqualTo(kept);
  }

  @Test
  void refusesADamagedCursorAndOneOfAnotherList() {
    Key key = recipes.backend().key("test", "list");
    jedis.zadd(key.toString(), Map.of("a", 1.0, "b", 2.0));
    String cursor = Pager.ascending(key, 1, null).read(recipes.backend()).next().orElseThrow();
    assertThat(Pager.ascending(key, 1, cursor).read(recipes.backend()).next()).isEmpty();
    for (String bad : List.of("", "?!", cursor.substring(1), cursor + "AAAA")) {
      assertThatThrownBy(() -> Pager.ascending(key, 1, bad)).hasMessageContaining("cursor");
    }
    assertThatThrownBy(() -> Pager.descending(key, 1, cursor)).hasMessageContaining("cursor");
    assertThatThrownBy(() -> Pager.ascending(key.part("b"), 1, cursor))
        .hasMessageContaining("cursor");
  }
}
