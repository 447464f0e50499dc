package dev.redisrecipes;

import static dev.redisrecipes.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.Wakeups;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WakeupsTest extends Fixture {
  private static final Script SEND_HINT = Script.load(WakeupsTest.class, "send-hint", Effect.WRITE);

  private final List<String> hints = new CopyOnWriteArrayList<>();
  private final AtomicInteger rechecks = new AtomicInteger();
  private FaultProxy proxy;
  private Recipes listener;

  @BeforeEach
  void listen() {
    proxy = proxy();
    listener = client(proxy.uri());
    listener
        .backend()
        .wakeups()
        .listen(
            "test",
            new Wakeups.Listener() {
              @Override
              public void onHint(String hint) {
                hints.add(hint);
              }

              @Override
              public CompletableFuture<?> recheck() {
                return CompletableFuture.completedFuture(rechecks.incrementAndGet());
              }
            });
    listener.backend().wakeups().expectHints();
    eventually().until(() -> rechecks.get() == 1);
  }

  @Test
  void aScriptReachesTheClientThatMadeAnId() {
    assertHintArrives();
  }

  @Test
  void aCutSubscriptionComesBackAndRechecks() {
    proxy.cutConnections();
    eventually().until(() -> rechecks.get() == 2);
    assertHintArrives();
  }

  @Test
  void aSilentSubscriptionIsNoticed() {
    proxy.silenceConnections();
    eventually().until(() -> rechecks.get() == 2);
    assertHintArrives();
  }

  @Test
  void recheckReachesEveryListener() {
    listener.recheck();
    assertThat(rechecks).hasValue(2);
  }

  private void assertHintArrives() {
    recipes
        .backend()
        .run(
            SEND_HINT
                .call(recipes.backend().key("tally", "a:{b}"))
                .arg(listener.backend().newId())
                .arg("two words"));
    eventually().until(() -> hints.equals(List.of("two words")));
  }
}
