package dev.redisrecipes.locks;

import static dev.redisrecipes.testing.Eventually.eventually;
import static dev.redisrecipes.testing.Eventually.holdsFor;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * What holds for everything that is granted from a line. Each recipe inherits it, set to admit one.
 */
@Execution(ExecutionMode.CONCURRENT)
abstract class LineContract extends LineFixture {
  /** A recipe, reduced to what they all have. */
  record Gate(Callable<Lease> acquire, Supplier<Optional<Lease>> tryNow, TimedTry tryFor) {}

  interface TimedTry {
    Optional<Lease> within(Duration wait) throws InterruptedException;
  }

  abstract Gate gate(Recipes client, Duration lease);

  private Gate gate(Recipes client) {
    return gate(client, ofSeconds(60));
  }

  private Lease hold(Recipes client) throws Exception {
    return gate(client).acquire().call();
  }

  @Test
  void excludesAndLeavesNoKey() throws Exception {
    Lease lease = hold(recipes);
    assertThat(lease.isHeld()).isTrue();
    assertThat(keys()).singleElement().satisfies(key -> assertThat(jedis.pttl(key)).isEqualTo(-1));
    assertThat(gate(recipes).tryNow().get()).isEmpty();
    assertThat(gate(client()).tryFor().within(ofMillis(50))).isEmpty();
    assertThat(requests()).isEqualTo(1);

    Background.start(
            () -> {
              lease.close();
              return true;
            })
        .join();
    lease.close();

    assertThat(lease.isHeld()).isFalse();
    awaitNoKeys();
  }

  @Test
  void grantsInOrderOfArrivalAcrossClientsWhileSomeGiveUp() throws Exception {
    List<Recipes> clients = List.of(recipes, client(), client());
    Lease first = hold(recipes);
    List<Integer> order = new CopyOnWriteArrayList<>();
    List<Background<Long>> waiters =
        IntStream.range(0, 12)
            .mapToObj(
                i ->
                    queue(
                        () -> {
                          try (Lease lease = hold(clients.get(i % 3))) {
                            order.add(i);
                            return lease.token();
                          }
                        }))
            .toList();
    for (int quitter : List.of(5, 0, 11, 6)) {
      waiters.get(quitter).interrupt();
      assertThatThrownBy(waiters.get(quitter)::join).isInstanceOf(InterruptedException.class);
    }

    first.close();

    List<Long> tokens = new ArrayList<>(List.of(first.token()));
    for (int stayer : List.of(1, 2, 3, 4, 7, 8, 9, 10)) {
      tokens.add(waiters.get(stayer).join());
    }
    assertThat(order).containsExactly(1, 2, 3, 4, 7, 8, 9, 10);
    assertThat(tokens).isSorted().doesNotHaveDuplicates();
    awaitNoKeys();
  }

  @Test
  void nobodySlipsInAtAHandOff() throws Exception {
    Lease first = hold(recipes);
    Recipes other = client();
    Background<Lease> waiter = queue(() -> hold(other));
    first.close();
    assertThat(gate(recipes).tryNow().get()).isEmpty();
    assertThat(waiter.join().isHeld()).isTrue();
  }

  @Test
  void tokensRiseAfterTheKeyHasGone() throws Exception {
    long last = 0;
    for (int i = 0; i < 200; i++) {
      try (Lease lease = hold(recipes)) {
        assertThat(lease.token()).isGreaterThan(last);
        last = lease.token();
      }
    }
  }

  @Test
  void racingInterruptsLeaveNoKeyAndNoRenewal() throws Exception {
    FaultProxy proxy = proxy();
    Gate gate = gate(client(proxy.uri()), SHORT_LEASE);
    Background.inParallel(
        4,
        thread -> {
          Random random = new Random(thread);
          for (int i = 0; i < 500; i++) {
            Background<Boolean> racer =
                Background.start(
                    () -> {
                      try (Lease lease = gate.acquire().call()) {
                        return lease.token() > 0;
                      } catch (InterruptedException e) {
                        return true;
                      }
                    });
            LockSupport.parkNanos(random.nextInt(600_000));
            racer.interrupt();
            assertThat(racer.join()).isTrue();
          }
        });
    awaitNoKeys();
    proxy.record();
    holdsFor(SHORT_LEASE.dividedBy(2), () -> proxy.countSent("EVAL") == 0);
  }

  @Test
  void anInterruptWhileTheReplyIsInFlightGivesTheLeaseOrFreesIt() throws Exception {
    FaultProxy proxy = proxy();
    Recipes slow = client(proxy.uri());
    FaultProxy.Trap reply = proxy.holdReplyTo("EVAL");
    Background<Lease> caller = Background.start(() -> hold(slow));
    reply.awaitSprung();
    caller.interrupt();
    reply.release();
    try {
      assertThat(caller.join().isHeld()).isTrue();
    } catch (InterruptedException e) {
      awaitNoKeys();
    }
  }

  @Test
  void aShortCutKeepsTheLeaseAndALongOneTellsTheHolderFirst() throws Exception {
    FaultProxy proxy = proxy();
    Lease lease = gate(client(proxy.uri()), ofSeconds(3)).acquire().call();
    CompletableFuture<String> toldOn = new CompletableFuture<>();
    lease.onLost(() -> toldOn.complete(Thread.currentThread().getName()));
    Background<Boolean> heldWhenNextWasGranted =
        queue(
            () ->
                gate(recipes, SHORT_LEASE).acquire().call().token() > 0
                    && (lease.isHeld() || !toldOn.isDone()));

    proxy.block();
    holdsFor(ofMillis(1200), lease::isHeld);
    proxy.heal();
    holdsFor(ofSeconds(2), () -> lease.isHeld() && !heldWhenNextWasGranted.isDone());
    proxy.block();

    assertThat(heldWhenNextWasGranted.join()).isFalse();
    assertThat(toldOn.get()).startsWith("recipes-callback");
    proxy.heal();
    lease.close();
    assertThat(gate(recipes).tryNow().get())
        .as("a late release frees nobody else's grant")
        .isEmpty();
  }

  @Test
  void anAcquireDeliveredTwiceNeedsOneRelease() throws Exception {
    FaultProxy proxy = proxy();
    Recipes unlucky = client(proxy.uri());
    FaultProxy.Trap dropped = proxy.dropReplyTo("EVAL");
    hold(unlucky).close();
    assertThat(dropped.hasSprung()).isTrue();
    assertThat(gate(recipes).tryNow().get()).isPresent();
    assertThat(keys()).singleElement().satisfies(key -> assertThat(jedis.pttl(key)).isEqualTo(-1));
  }

  @Test
  void anAcquireThatArrivesAfterItsReleaseTakesNothing() throws Exception {
    FaultProxy proxy = proxy();
    Recipes unlucky = client(proxy.uri(), builder -> builder.timeLimit(ofSeconds(2)));
    hold(unlucky).close();
    FaultProxy.Trap beforeTombstoneGoes = proxy.strand("EVALSHA");
    FaultProxy.Trap afterTombstoneGoes = proxy.strand("EVALSHA");
    hold(unlucky).close();

    beforeTombstoneGoes.release();
    gate(recipes).tryNow().get().orElseThrow().close();
    awaitNoKeys();
    afterTombstoneGoes.release();
    assertThat(keys()).isEmpty();
  }

  @Test
  void aHintForAnEntryThatHasExpiredGrantsNothingToItsRetry() throws Exception {
    FaultProxy proxy = proxy();
    Recipes slow = client(proxy.uri());
    slow.backend().wakeups().expectHints();
    eventually().until(proxy::hasSubscriber);
    Lease first = hold(recipes);
    FaultProxy.Trap stalled = proxy.holdReplyTo("EVALSHA");
    Background<Lease> unlucky = Background.start(gate(slow, ofSeconds(1)).acquire());
    stalled.awaitSprung();
    first.close();

    Lease rightful = hold(recipes);
    holdsFor(ofSeconds(2), () -> !unlucky.isDone());
    rightful.close();
    assertThat(unlucky.join().token()).isGreaterThan(rightful.token());
  }

  @Test
  void aGrantThatLapsesOnItsWayIsNotReportedAsBusy() throws Exception {
    FaultProxy proxy = proxy();
    Gate slow = gate(client(proxy.uri()), ofMillis(600));
    FaultProxy.Trap stalled = proxy.holdReplyTo("EVAL");
    Background<Optional<Lease>> caller = Background.start(slow.tryNow()::get);
    stalled.awaitSprung();
    hold(recipes).close();
    stalled.release();
    assertThat(caller.join()).isPresent();
  }

  @Test
  void aReleaseWhoseReplyIsLostStillHandsOver() throws Exception {
    FaultProxy proxy = proxy();
    Recipes unlucky = client(proxy.uri());
    Lease first = hold(unlucky);
    Background<Lease> waiter = queue(() -> hold(unlucky));
    proxy.dropReplyTo("EVAL");
    first.close();
    assertThat(waiter.join().token()).isGreaterThan(first.token());
  }

  @Test
  void aReleaseDuringAnOutageGoesThroughLater() throws Exception {
    FaultProxy proxy = proxy();
    Lease lease = hold(client(proxy.uri(), builder -> builder.timeLimit(ofMillis(700))));
    proxy.block();
    lease.close();
    proxy.heal();
    awaitNoKeys();
  }

  @Test
  void anOutageIsNeverReportedAsBusy() throws Exception {
    FaultProxy proxy = proxy();
    Gate cutOff = gate(client(proxy.uri(), builder -> builder.timeLimit(ofMillis(700))));
    hold(recipes);
    Background<Optional<Lease>> waiter = queue(() -> cutOff.tryFor().within(ofSeconds(1)));
    proxy.block();
    assertThatThrownBy(waiter::join).isInstanceOf(RecipesException.class);
    assertThatThrownBy(cutOff.tryNow()::get).isInstanceOf(UnavailableException.class);
  }

  @Test
  void fiftyDeadWaitersCostOneLeaseInAll() throws Exception {
    FaultProxy proxy = proxy();
    Gate doomed =
        gate(client(proxy.uri(), builder -> builder.timeLimit(ofMillis(700))), SHORT_LEASE);
    Lease first = hold(recipes);
    IntStream.range(0, 50).forEach(i -> Background.start(doomed.acquire()));
    eventually().until(() -> requests() == 51);
    Background<Lease> survivor = queue(() -> hold(recipes));
    proxy.block();
    first.close();
    eventually().atMost(SHORT_LEASE.multipliedBy(5)).until(survivor::isDone);
    assertThat(survivor.join().isHeld()).isTrue();
    assertThat(requests()).isEqualTo(1);
  }

  @Test
  void aWaiterWakesAfterAReleaseThatItsSubscriberMissed() throws Exception {
    FaultProxy proxy = proxy();
    Recipes deaf = client(proxy.uri());
    Lease first = hold(recipes);
    Background<Lease> waiter = queue(() -> hold(deaf));
    eventually().until(proxy::hasSubscriber);
    proxy.blockSubscribers();
    first.close();
    eventually().atMost(ofSeconds(10)).until(waiter::isDone);
    assertThat(waiter.join().isHeld()).isTrue();
  }

  @Test
  void waitersHoldNoConnectionAndShareOneRecheck() throws Exception {
    FaultProxy proxy = proxy();
    Recipes patient = client(proxy.uri());
    hold(recipes);
    IntStream.range(0, 40).forEach(i -> Background.start(() -> hold(patient)));
    eventually().until(() -> requests() == 41 && proxy.hasSubscriber());
    long start = System.nanoTime();
    proxy.record();
    holdsFor(
        ofSeconds(2),
        () ->
            proxy.connections() < 8
                && proxy.countSent("EVALSHA")
                    <= 3 + NANOSECONDS.toSeconds(System.nanoTime() - start));
  }

  @Test
  void closingTheClientReleasesItsLeasesAndEndsItsWaits() throws Exception {
    Recipes leaving = client();
    Lease lease = hold(leaving);
    AtomicBoolean told = new AtomicBoolean();
    lease.onLost(() -> told.set(true));
    Background<Lease> waiter = queue(() -> hold(leaving));

    leaving.close();

    assertThat(lease.isHeld()).isFalse();
    assertThat(told).isTrue();
    assertThatThrownBy(waiter::join)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("closed");
    assertThat(gate(recipes).tryNow().get()).isPresent();
    lease.close();
  }
}
