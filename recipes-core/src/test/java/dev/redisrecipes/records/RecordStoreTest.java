package dev.redisrecipes.records;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.redisrecipes.Codec;
import dev.redisrecipes.CodecException;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.TypeOf;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

class RecordStoreTest extends Fixture {
  record User(String login, String email, int visits, Long cents, List<Instant> seen) {
    static User named(String login) {
      return new User(login, null, 0, null, List.of());
    }
  }

  record Older(String login, int visits) {}

  static final class Bean {
    String title;
    long views;
  }

  private RecordStore<User> users;

  @BeforeEach
  void open() {
    users = unique(recipes).build();
  }

  private static RecordStore.Builder<User> unique(Recipes client) {
    return RecordStore.builder(client, "users", User.class).unique("login").uniqueExactly("email");
  }

  @Test
  void keepsARecordAsAHashWithAFieldForEachComponent() {
    User ada = new User("Ada \"{}\" 李", "a@b", 3, Long.MAX_VALUE - 1, List.of(Instant.EPOCH));
    users.put("{7}", ada);
    assertThat(users.get("{7}")).contains(ada);
    assertThat(jedis.hget(redis.namespace() + ":record:{users|0}:%7B7%7D", "visits"))
        .isEqualTo("3");
    assertThat(users.getField("{7}", "cents", Long.class)).contains(Long.MAX_VALUE - 1);
    assertThat(users.getField("{7}", "seen", List.class)).contains(List.of(Instant.EPOCH));
    assertThat(users.getAll(List.of("8", "{7}"))).isEqualTo(Map.of("{7}", ada));
    assertThat(users.putIfAbsent("{7}", User.named("other"))).isFalse();
    assertThat(users.contains("{7}")).isTrue();
    assertThat(users.remove("{7}")).isTrue();
    assertThat(users.remove("{7}")).isFalse();
    assertThat(keys()).noneMatch(key -> key.contains("users|"));
  }

  @Test
  void takesBeansAndCodecs() {
    Bean bean = new Bean();
    bean.title = "a";
    RecordStore.of(recipes, "beans", Bean.class).put("1", bean);
    RecordStore<Map<String, Object>> loose =
        RecordStore.of(recipes, "beans", Codec.json(new TypeOf<Map<String, Object>>() {}));
    assertThat(loose.increment("1", "views", 2)).hasValue(2);
    assertThat(loose.get("1")).contains(Map.of("title", "a", "views", 2L));
    loose.update("1", old -> Map.of("title", "b"));
    assertThat(loose.get("1")).contains(Map.of("title", "b"));
    assertThatThrownBy(() -> RecordStore.of(recipes, "text", String.class).put("1", "a"))
        .hasMessageContaining("JSON object");
  }

  @Test
  void refusesAFieldWriteThatWouldSpoilTheRecord() {
    users.put("1", User.named("ada"));
    assertThatThrownBy(() -> users.setField("1", "vists", 1))
        .hasMessageContaining("no field vists");
    assertThatThrownBy(() -> users.setField("1", "visits", "many")).hasMessageContaining("Integer");
    assertThatThrownBy(() -> users.setField("1", "visits", 1L << 40))
        .hasMessageContaining("visits");
    assertThatThrownBy(() -> users.setField("1", "visits", null)).hasMessageContaining("null");
    assertThatThrownBy(() -> users.increment("1", "seen", 1)).hasMessageContaining("not a long");
    assertThatThrownBy(() -> users.increment("1", "visits", 1L << 31))
        .isInstanceOf(RefusedException.class);
    assertThat(users.increment("1", "cents", Long.MAX_VALUE - 1)).hasValue(Long.MAX_VALUE - 1);
    assertThat(users.increment("1", "cents", 1)).hasValue(Long.MAX_VALUE);
    assertThatThrownBy(() -> users.increment("1", "cents", 1)).hasMessageContaining("overflow");
    assertThat(users.get("1")).contains(new User("ada", null, 0, Long.MAX_VALUE, List.of()));
    assertThat(users.setField("2", "visits", 1)).isFalse();
    assertThat(users.increment("2", "visits", 1)).isEmpty();
    assertThat(users.get("2")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "Élodie,E\u0301LODIE",
    "Straße,STRASSE",
    "STRAẞE,strasse",
    "ΟΔΟΣ,οδοσ",
    "ada,ＡＤＡ",
    "ada,' a\u200Bda\u00A0'",
    "İpek,ipek"
  })
  void aLoginIsUniqueWhateverItsCaseOrForm(String first, String second) {
    users.put("1", User.named(first));
    assertThatThrownBy(() -> users.put("2", User.named(second)))
        .isInstanceOfSatisfying(
            ValueTakenException.class,
            e -> assertThat(e.field() + e.ownerId()).isEqualTo("login1"));
    assertThat(users.findBy("login", second).orElseThrow().value().login()).isEqualTo(first);
    assertThat(users.get("2")).isEmpty();
  }

  @Test
  void anExactFieldTellsCasesApartAndAClashChangesNothing() {
    users.putAll(Map.of("1", User.named("a"), "2", User.named("b")));
    users.setField("1", "email", "x");
    users.setField("2", "email", "X");
    assertThatThrownBy(() -> users.setFields("2", Map.of("login", "c", "email", "x")))
        .isInstanceOf(ValueTakenException.class);
    assertThat(users.findBy("login", "c")).isEmpty();
    assertThat(users.findBy("login", "b").orElseThrow().value().email()).isEqualTo("X");
    assertThatThrownBy(() -> users.putAll(Map.of("3", User.named("a"), "4", User.named("d"))))
        .isInstanceOf(ValueTakenException.class);
    assertThat(users.getAll(List.of("3", "4"))).containsOnlyKeys("4");
  }

  @Test
  void theIndexFollowsAModel() {
    Random random = new Random(1);
    Map<String, String> logins = new HashMap<>();
    for (int step = 0; step < 600; step++) {
      String id = "id" + random.nextInt(8);
      String login = "login" + random.nextInt(8);
      boolean taken = logins.containsValue(login) && !login.equals(logins.get(id));
      int choice = random.nextInt(3);
      if (choice == 0) {
        assertThat(users.remove(id)).isEqualTo(logins.remove(id) != null);
      } else {
        boolean whole = choice == 1 || !logins.containsKey(id);
        Throwable thrown =
            catchThrowable(
                whole
                    ? () -> users.put(id, User.named(login))
                    : () -> users.setField(id, "login", login));
        assertThat(thrown instanceof ValueTakenException).isEqualTo(taken);
        if (!taken) {
          logins.put(id, login);
        }
      }
      assertThat(users.findBy("login", login).map(found -> logins.get(found.id())))
          .isEqualTo(Optional.of(login).filter(logins::containsValue));
    }
  }

  @Test
  void oneOfManyRacersGetsALogin() throws Exception {
    Background.inParallel(
        8,
        thread -> {
          for (int i = 0; i < 20; i++) {
            String login = "user" + i;
            var unused = catchThrowable(() -> users.put(thread + login, User.named(login)));
          }
        });
    assertThat(users.list(1000).items())
        .extracting(each -> each.value().login())
        .hasSize(20)
        .doesNotHaveDuplicates();
  }

  @Test
  void optimisticUpdatesAndIncrementsLoseNothing() throws Exception {
    users.put("1", User.named("ada"));
    Background.inParallel(
        4,
        thread -> {
          for (int i = 0; i < 25; i++) {
            users.update(
                "1", old -> new User(old.login(), null, old.visits() + 1, null, List.of()));
            users.increment("1", "visits", 1);
          }
        });
    assertThat(users.getField("1", "visits", Integer.class)).contains(200);
  }

  @Test
  void aVersionFromBeforeARemovalNeverMatches() {
    long version = users.put("1", User.named("ada"));
    users.remove("1");
    assertThat(users.replace("1", version, User.named("x"))).isFalse();
    long again = users.put("1", User.named("bob"));
    assertThat(users.replace("1", version, User.named("x"))).isFalse();
    assertThat(users.replace("1", again, User.named("x"))).isTrue();
  }

  @Test
  void anUpdateByAnOlderClassKeepsNewerFields() {
    RecordStore<User> newer = RecordStore.of(recipes, "plain", User.class);
    newer.put("1", new User("ada", "a@b", 0, 5L, List.of()));
    RecordStore.of(recipes, "plain", Older.class).update("1", old -> new Older("bob", 1));
    assertThat(newer.get("1")).contains(new User("bob", "a@b", 1, 5L, List.of()));
  }

  @Test
  void pagesCoverEveryRecordOnceInOrderThoughOneNoLongerDecodes() {
    RecordStore<User> plain = RecordStore.of(recipes, "plain", User.class);
    Map<String, User> all = new TreeMap<>();
    IntStream.range(0, 95).forEach(i -> all.put("é" + i, User.named("u" + i)));
    plain.putAll(all);
    RecordStore.of(recipes, "plain", Codec.json(User.class)).setField("é3", "visits", "many");
    Page<Stored<User>> first = plain.list(10);
    List<Stored<User>> seen = new ArrayList<>(first.items());
    for (Optional<String> cursor = first.next(); cursor.isPresent(); ) {
      Page<Stored<User>> page = plain.list(10, cursor.get());
      seen.addAll(page.items());
      cursor = page.next();
    }
    assertThat(seen).extracting(Stored::id).containsExactlyElementsOf(all.keySet());
    assertThatThrownBy(() -> plain.get("é3"))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("record é3 of plain");
    assertThatThrownBy(() -> plain.list(10, "?")).hasMessageContaining("cursor");
  }

  @Test
  void aLostReplyAppliesOnce() {
    FaultProxy proxy = proxy();
    RecordStore<User> flaky = unique(client(proxy.uri())).build();
    flaky.put("0", User.named("warm"));
    flaky.increment("0", "visits", 1);
    FaultProxy.Trap put = proxy.dropReplyTo("absent");
    assertThat(flaky.putIfAbsent("1", User.named("ada"))).isTrue();
    FaultProxy.Trap increment = proxy.dropReplyTo("visits");
    assertThat(flaky.increment("1", "visits", 1)).hasValue(1);
    assertThat(put.hasSprung() && increment.hasSprung()).isTrue();
  }

  @Test
  void anEvictedRecordFreesItsLogin() {
    users.put("1", User.named("ada"));
    jedis.del(redis.namespace() + ":record:{users|0}:1");
    assertThat(users.findBy("login", "ada")).isEmpty();
    users.put("2", User.named("ada"));
    assertThat(users.list(1).items()).extracting(Stored::id).containsExactly("2");
  }

  @Test
  void expiredRecordsLeaveNothing(EmbeddedRedis server) {
    Recipes client = client(server.uri());
    RecordStore<User> brief = unique(client).expireAfter(ofMinutes(10)).build();
    brief.putAll(Map.of("1", User.named("ada"), "2", User.named("bob"), "3", User.named("cy")));
    server.advanceClock(ofMinutes(6));
    brief.increment("2", "visits", 1);
    server.advanceClock(ofMinutes(6));
    assertThat(brief.list(10).items()).extracting(Stored::id).containsExactly("2");
    RecordStore<User> lasting = unique(client).build();
    lasting.put("3", User.named("ada"));
    server.advanceClock(ofMinutes(6));
    client.backend().sweeper().sweepNow();
    assertThat(lasting.findBy("login", "ada").map(Stored::id)).contains("3");
    assertThat(lasting.expire("3", ofMinutes(1))).isTrue();
    server.advanceClock(ofMinutes(2));
    client.backend().sweeper().sweepNow();
    assertThat(closeLater(new Jedis(server.uri())).keys("*users|*")).isEmpty();
  }

  @Test
  void otherUniqueFieldsAreRefused() {
    users.put("1", User.named("ada"));
    assertThatThrownBy(() -> RecordStore.of(recipes, "users", User.class).get("1"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("unique=[email exactly, login]", "unique=[]");
  }

  record Basket(List<Integer> items) {}

  @Test
  void aFieldWhoseElementsAreOfTheWrongTypeIsRefused() {
    RecordStore<Basket> baskets = RecordStore.of(recipes, "baskets", Basket.class);
    baskets.put("7", new Basket(List.of(1)));
    assertThatThrownBy(() -> baskets.setField("7", "items", List.of("pear")))
        .hasMessageContaining("field items");
    assertThat(baskets.get("7")).contains(new Basket(List.of(1)));
  }
}
