package dev.redisrecipes.web;

import static dev.redisrecipes.testing.Background.inParallel;
import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import dev.redisrecipes.web.SessionStore.Started;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class SessionStoreTest extends Fixture {
  private static List<Started> alive(SessionStore sessions, Collection<Started> logins) {
    return logins.stream().filter(login -> sessions.find(login.token()).isPresent()).toList();
  }

  @Test
  void followsAModelThoughRepliesAreLost() {
    FaultProxy proxy = proxy();
    SessionStore sessions =
        SessionStore.builder(client(proxy.uri()), "s")
            .capacity(7)
            .loginsPerUser(3)
            .partitions(3)
            .build();
    proxy.dropRepliesAtRandom(9, 0.03);
    Map<String, Login> byIdleTime = new LinkedHashMap<>();
    List<String> tokens = new ArrayList<>(List.of("not a token"));
    Random random = new Random(9);
    for (int step = 0; step < 400; step++) {
      String user = List.of("ada", "Ada", "{é}|").get(random.nextInt(3));
      Supplier<List<String>> usersTokens =
          () ->
              byIdleTime.keySet().stream()
                  .filter(t -> byIdleTime.get(t).user().equals(Optional.of(user)))
                  .toList();
      String token = tokens.get(tokens.size() - 1 - random.nextInt(Math.min(12, tokens.size())));
      switch (step % 50 == 49 ? 6 : random.nextInt(6)) {
        case 0, 1 -> {
          Started started = sessions.start(user);
          tokens.add(started.token());
          byIdleTime.put(started.token(), started.login());
          if (usersTokens.get().size() > 3) {
            byIdleTime.remove(usersTokens.get().get(0));
          } else if (byIdleTime.size() > 7) {
            byIdleTime.remove(byIdleTime.keySet().iterator().next());
          }
        }
        case 2 -> assertThat(sessions.logOut(token)).isEqualTo(byIdleTime.remove(token) != null);
        case 3 -> {
          Optional<String> next = sessions.rotate(token);
          assertThat(next.isPresent()).isEqualTo(byIdleTime.containsKey(token));
          next.ifPresent(tokens::add);
          next.ifPresent(fresh -> byIdleTime.put(fresh, byIdleTime.remove(token)));
        }
        case 6 -> {
          assertThat(sessions.endAll(user)).isEqualTo(usersTokens.get().size());
          usersTokens.get().forEach(byIdleTime::remove);
        }
        default -> {
          Optional<Login> expected = Optional.ofNullable(byIdleTime.remove(token));
          assertThat(sessions.find(token).map(Login::id)).isEqualTo(expected.map(Login::id));
          expected.ifPresent(login -> byIdleTime.put(token, login));
        }
      }
      assertThat(Pages.all(cursor -> sessions.list(user, 2, cursor).map(Login::id)))
          .isEqualTo(
              usersTokens.get().stream()
                  .map(byIdleTime::get)
                  .sorted(Comparator.comparing(Login::started).reversed())
                  .map(Login::id)
                  .toList());
    }
  }

  @Test
  void noSecretIsSentOrShown() {
    FaultProxy proxy = proxy();
    SessionStore sessions = SessionStore.of(client(proxy.uri()), "s");
    proxy.record();
    Started started = sessions.start("ada", Map.of("csrf", "hidden"));
    String id = started.login().id();
    String next = sessions.rotate(started.token()).orElseThrow();
    assertThat(sessions.find(id + "A".repeat(32))).isEmpty();
    assertThat(sessions.logOut(id + "A".repeat(32))).isFalse();
    assertThat(Stream.of("", id, next + " ", "é".repeat(56), next.repeat(100)))
        .allMatch(text -> sessions.find(text).isEmpty());
    assertThatThrownBy(() -> sessions.view(next, "item")).hasMessageNotContaining(next);
    assertThat(sessions.logOut(next)).isTrue();
    assertThat(proxy.countSent(id)).isPositive();
    assertThat(Stream.of(started.token(), next))
        .allMatch(token -> proxy.countSent(token.substring(id.length())) == 0);
    assertThat(started.toString()).doesNotContain(started.token(), "hidden");
  }

  @Test
  void loginsEndWhenIdleOrOldAndLeaveNothing(EmbeddedRedis server) {
    Recipes client = client(server.uri());
    SessionStore sessions =
        SessionStore.builder(client, "s")
            .idleTimeout(ofMinutes(10))
            .lifetime(ofMinutes(25))
            .build();
    Started idle = sessions.start("ada");
    Started busy = sessions.start("ada");
    sessions.view(busy.login().id(), "item");
    assertThat(busy.login().endsBy()).isEqualTo(busy.login().started().plus(ofMinutes(25)));
    for (int i = 0; i < 3; i++) {
      server.advanceClock(ofMinutes(8));
      assertThat(sessions.find(busy.token())).isPresent();
    }
    assertThat(sessions.find(idle.token())).isEmpty();
    assertThat(sessions.list("ada", 5).items()).map(Login::id).containsExactly(busy.login().id());
    server.advanceClock(ofMinutes(2));
    assertThat(sessions.rotate(busy.token())).isEmpty();
    assertThatThrownBy(() -> sessions.view(busy.login().id(), "item"))
        .isInstanceOf(LoginEndedException.class);
    assertThatThrownBy(() -> sessions.setAttribute(busy.login().id(), "a", "b"))
        .isInstanceOf(LoginEndedException.class);
    client.backend().sweeper().sweepNow();
    assertThat(closeLater(new Jedis(server.uri())).keys("*:login:*"))
        .singleElement()
        .asString()
        .endsWith(":settings");
  }

  @Test
  void anExpiredLoginTakesNoRoom(EmbeddedRedis server) {
    SessionStore sessions =
        SessionStore.builder(client(server.uri()), "s").lifetime(ofMinutes(10)).capacity(2).build();
    Started old = sessions.startGuest();
    server.advanceClock(ofMinutes(8));
    Started idle = sessions.startGuest();
    assertThat(sessions.find(old.token())).isPresent();
    server.advanceClock(ofMinutes(3));
    Started fresh = sessions.startGuest();
    assertThat(alive(sessions, List.of(old, idle, fresh))).containsExactly(idle, fresh);
  }

  @Test
  void racingStartsLeaveExactlyTheCapacity() throws Exception {
    SessionStore sessions = SessionStore.builder(recipes, "s").capacity(20).partitions(4).build();
    Queue<Started> all = new ConcurrentLinkedQueue<>();
    inParallel(6, thread -> IntStream.range(0, 20).forEach(i -> all.add(sessions.startGuest())));
    assertThat(alive(sessions, all)).hasSize(20);
  }

  @Test
  void aNewLoginReplacesAnOldOneThatIsUsedMeanwhile() throws Exception {
    FaultProxy proxy = proxy();
    SessionStore single = SessionStore.builder(client(proxy.uri()), "s").loginsPerUser(1).build();
    SessionStore sessions = SessionStore.of(recipes, "s");
    Started old = single.start("busy user");
    FaultProxy.Trap trap = proxy.holdReplyTo("busy user");
    Background<Started> start = Background.start(() -> single.start("busy user"));
    eventually().until(() -> sessions.list("busy user", 5).items().size() == 2);
    assertThat(sessions.find(old.token())).isPresent();
    trap.release();

    Started fresh = start.join();
    assertThat(alive(sessions, List.of(old, fresh))).containsExactly(fresh);
  }

  @Test
  void racingStartsLeaveAUserTheLatestLogin() throws Exception {
    SessionStore sessions = SessionStore.builder(recipes, "s").loginsPerUser(1).build();
    Queue<Started> all = new ConcurrentLinkedQueue<>();
    inParallel(6, thread -> IntStream.range(0, 10).forEach(i -> all.add(sessions.start("ada"))));

    assertThat(alive(sessions, all))
        .containsExactly(
            Collections.max(all, Comparator.comparing(started -> started.login().started())));
  }

  @Test
  void aFullStoreEndsTheLongestIdleAfterItsIdleTimeoutWasShortened() {
    SessionStore before = SessionStore.builder(recipes, "s").idleTimeout(ofMinutes(500)).build();
    SessionStore after = SessionStore.builder(recipes, "s").capacity(2).build();
    List<Started> logins =
        List.of(before.startGuest(), before.startGuest(), after.startGuest(), after.startGuest());

    assertThat(alive(after, logins)).isEqualTo(logins.subList(2, 4));
  }

  @Test
  void oneOfRacingRotationsWins() throws Exception {
    SessionStore sessions = SessionStore.of(recipes, "s");
    String token = sessions.start("ada").token();
    Queue<String> next = new ConcurrentLinkedQueue<>();
    inParallel(8, thread -> sessions.rotate(token).ifPresent(next::add));
    assertThat(next).singleElement().matches(fresh -> sessions.find(fresh).isPresent());
  }

  @Test
  void endsAnyNumberOfAUsersLogins() {
    SessionStore sessions = SessionStore.of(recipes, "s");
    List<Started> logins = Stream.generate(() -> sessions.start("ada")).limit(230).toList();
    Started kept = logins.get(120);
    assertThat(sessions.endOthers(kept.login())).isEqualTo(229);
    assertThat(alive(sessions, logins)).containsExactly(kept);
    assertThat(sessions.end(kept.login().id())).isTrue();
    assertThat(keys())
        .filteredOn(key -> key.contains(":login:"))
        .singleElement()
        .asString()
        .endsWith(":settings");
  }

  @Test
  void attributesAndViewedItemsSurviveRotation() {
    SessionStore sessions = SessionStore.builder(recipes, "s").viewedItems(3).build();
    Started started = sessions.start("ada", Map.of("role", "admin", "lang", "en"));
    String id = started.login().id();
    sessions.setAttributes(id, Map.of("lang", "中文", "token", "", "x", "role"));
    sessions.removeAttribute(id, "role");
    Stream.of("a", "b", "c", "b", "é\0").forEach(item -> sessions.view(id, item));
    String large = "x".repeat(200_000);
    sessions.setAttribute(id, "one", large);
    assertThatThrownBy(() -> sessions.setAttribute(id, "two", large))
        .hasMessageContaining("256 KiB");
    sessions.removeAttribute(id, "one");
    Login login = sessions.rotate(started.token()).flatMap(sessions::find).orElseThrow();
    assertThat(login.attributes()).isEqualTo(Map.of("lang", "中文", "token", "", "x", "role"));
    assertThat(login.user()).contains("ada");
    assertThat(sessions.recentlyViewed(login.id())).containsExactly("é\0", "b", "c");
  }

  @Test
  void aLateCopyOfAStartDoesNotUndoALogout() {
    FaultProxy proxy = proxy();
    SessionStore sessions = SessionStore.of(client(proxy.uri()), "s");
    sessions.start("bob");
    FaultProxy.Trap copy = proxy.strand("late-user");
    String token = sessions.start("late-user").token();
    sessions.logOut(token);
    copy.release();
    assertThat(sessions.find(token)).isEmpty();
  }

  @Test
  void anotherCountOfPartitionsIsRefused() {
    String token = SessionStore.of(recipes, "s").start("ada").token();
    SessionStore other = SessionStore.builder(recipes, "s").partitions(2).build();
    assertThatThrownBy(() -> other.find(token)).hasMessageContainingAll("=16", "=2");
  }
}
