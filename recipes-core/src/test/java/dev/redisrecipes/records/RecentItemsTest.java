package dev.redisrecipes.records;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.Fixture;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecentItemsTest extends Fixture {
  @Test
  void followsAModel() {
    RecentItems recent = RecentItems.builder(recipes, "viewed").capacity(5).build();
    Random random = new Random(2);
    List<String> model = new ArrayList<>();
    for (int step = 0; step < 300; step++) {
      List<String> items =
          random.ints(1 + random.nextInt(7), 0, 9).mapToObj(i -> "item" + i).toList();
      if (random.nextInt(3) == 0) {
        assertThat(recent.remove("ada", items.get(0))).isEqualTo(model.remove(items.get(0)));
      } else {
        recent.addAll("ada", items);
        for (String item : items) {
          model.remove(item);
          model.add(0, item);
        }
        model.subList(Math.min(5, model.size()), model.size()).clear();
      }
      assertThat(recent.get("ada")).isEqualTo(model);
    }
  }

  @Test
  void thePrefixIgnoresCaseAndAccentsAndIsNoPattern() {
    RecentItems contacts = RecentItems.of(recipes, "contacts");
    contacts.addAll("ada", List.of("Élodie", "elon", "Οδυσσεύς", "Иван", "e.*", "한국"));
    assertThat(contacts.startingWith("ada", " ELO")).containsExactly("elon", "Élodie");
    assertThat(contacts.startingWith("ada", "ΟΔΥΣ")).containsExactly("Οδυσσεύς");
    assertThat(contacts.startingWith("ada", "иВ")).containsExactly("Иван");
    assertThat(contacts.startingWith("ada", "하")).containsExactly("한국");
    assertThat(contacts.startingWith("ada", "e.")).containsExactly("e.*");
    assertThat(contacts.startingWith("bob", "")).isEmpty();
    assertThat(contacts.get("ada", 1)).containsExactly("한국");
  }

  @Test
  void racingAddsLeaveNoDuplicates() throws Exception {
    RecentItems recent = RecentItems.of(recipes, "viewed");
    Background.inParallel(
        8, thread -> IntStream.range(0, 30).forEach(i -> recent.add("ada", "item" + i)));
    assertThat(recent.get("ada")).hasSize(30).doesNotHaveDuplicates();
  }

  @Test
  void aListExpiresOrGoesWithItsLogin(EmbeddedRedis server) {
    RecentItems recent =
        RecentItems.builder(client(server.uri()), "viewed").expireAfter(ofMinutes(10)).build();
    List<String> owners = List.of("default", "longer", "renewed", "cleared");
    owners.forEach(owner -> recent.add(owner, "a"));
    recent.add("longer", "a", ofMinutes(20));
    assertThat(recent.expire("renewed", ofMinutes(20))).isTrue();
    recent.clear("cleared");
    assertThat(recent.get("cleared")).isEmpty();
    server.advanceClock(ofMinutes(11));
    assertThat(owners)
        .filteredOn(owner -> !recent.get(owner).isEmpty())
        .containsExactly("longer", "renewed");
  }

  @Test
  void aStrokeCountsAsAnAccent() {
    RecentItems contacts = RecentItems.of(recipes, "contacts");
    contacts.addAll("ada", List.of("Łukasz", "Søren", "Đặng"));
    assertThat(
            Stream.of("luk", "sor", "dang")
                .flatMap(prefix -> contacts.startingWith("ada", prefix).stream()))
        .containsExactly("Łukasz", "Søren", "Đặng");
  }
}
