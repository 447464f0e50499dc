package dev.redisrecipes.proof.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.records.RecentItems;
import dev.redisrecipes.records.RecordStore;
import dev.redisrecipes.records.Stored;
import dev.redisrecipes.records.ValueTakenException;
import java.util.List;

/** Records that race for unique logins, and a list of recent items. */
final class Rows implements Workload {
  private record User(String login) {}

  private final Ledger users = new Ledger("records");
  private final Ledger viewed = new Ledger("recent items");

  @Override
  public Step join(Recipes client) {
    RecordStore<User> store = store(client);
    RecentItems recent = RecentItems.of(client, "viewed");
    return random -> {
      String id = Ledger.newId();
      users.attempt(
          id,
          () -> {
            try {
              return store.putIfAbsent(id, new User("login " + random.nextInt(5_000)));
            } catch (ValueTakenException e) {
              return false;
            }
          });
      viewed.write(item -> recent.add("ada", item));
    };
  }

  @Override
  public void check(Recipes client) {
    List<Stored<User>> all = all(client);
    users.assertStoredOnce(all.stream().map(Stored::id).toList());
    assertThat(all).extracting(Stored::value).doesNotHaveDuplicates();
    viewed.assertNoneInvented(RecentItems.of(client, "viewed").get("ada"));
  }

  @Override
  public void tidy(Recipes client) {
    all(client).forEach(user -> store(client).remove(user.id()));
    RecentItems.of(client, "viewed").clear("ada");
  }

  private static List<Stored<User>> all(Recipes client) {
    return Workload.everyPage(store(client).list(500), next -> store(client).list(500, next));
  }

  private static RecordStore<User> store(Recipes client) {
    return RecordStore.builder(client, "users", User.class).unique("login").build();
  }
}
