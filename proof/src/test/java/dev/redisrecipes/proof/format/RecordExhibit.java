package dev.redisrecipes.proof.format;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.records.RecentItems;
import dev.redisrecipes.records.RecordStore;
import dev.redisrecipes.records.Stored;
import dev.redisrecipes.records.ValueTakenException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

final class RecordExhibit implements Exhibit {
  private record Member(String login, long visits, Instant joined) {}

  private static final Member ELODIE = new Member("Élodie", Long.MAX_VALUE, StorageFormatTest.THEN);

  @Override
  public void write(Recipes recipes) {
    members(recipes)
        .putAll(Map.of("1", ELODIE, "2", new Member("guest", 0, StorageFormatTest.THEN)));
    members(recipes).expire("2", ofMinutes(30));
    RecordStore.of(recipes, "spread", Member.class).put("1", ELODIE);
    RecentItems.of(recipes, "viewed").addAll("ada", List.of("tea", "café"));
  }

  @Override
  public void open(Recipes recipes) {
    assertThat(members(recipes).findBy("login", "ÉLODIE").map(Stored::value)).contains(ELODIE);
    assertThat(members(recipes).list(9).items()).extracting(Stored::id).containsExactly("1", "2");
    assertThatThrownBy(() -> members(recipes).put("3", ELODIE))
        .isInstanceOf(ValueTakenException.class);
    assertThat(RecordStore.of(recipes, "spread", Member.class).get("1")).contains(ELODIE);
    assertThat(RecentItems.of(recipes, "viewed").get("ada")).containsExactly("café", "tea");
  }

  @Override
  public void openLater(Recipes recipes) {
    assertThat(members(recipes).contains("2")).isFalse();
  }

  private static RecordStore<Member> members(Recipes recipes) {
    return RecordStore.builder(recipes, "members", Member.class).unique("login").build();
  }
}
