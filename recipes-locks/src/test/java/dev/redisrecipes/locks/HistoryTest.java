package dev.redisrecipes.locks;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Many clients use one line through cut connections, lost replies and kills. Then their history is
 * checked.
 */
class HistoryTest extends LineFixture {
  private static final int CLIENTS = 4;
  private static final int GRANTS = 500;
  private static final Duration LEASE = ofMillis(600);

  /**
   * Each recipe turns a weight from 1 to 3 into a request, of which together at most 3 may hold.
   */
  enum Recipe {
    LOCK,
    SEMAPHORE,
    READ_WRITE;

    int weigh(int drawn) {
      return this == SEMAPHORE ? drawn : this == LOCK || drawn == 3 ? 3 : 0;
    }

    Optional<Lease> take(Recipes client, int drawn, Duration wait) throws InterruptedException {
      return this == SEMAPHORE
          ? semaphore(client).tryAcquire(drawn, wait)
          : lock(client, drawn).tryAcquire(wait);
    }

    List<Participant> waiters(Recipes client) {
      return this == SEMAPHORE ? semaphore(client).waiters() : lock(client, 3).waiters();
    }

    boolean conflict(Grant a, Grant b) {
      return this == READ_WRITE ? a.weight + b.weight > 0 : a.weight + b.weight > 3;
    }

    private static FairSemaphore semaphore(Recipes client) {
      return FairSemaphore.builder(client, "line", 3).lease(LEASE).build();
    }

    private DistributedLock lock(Recipes client, int drawn) {
      DistributedReadWriteLock both =
          DistributedReadWriteLock.builder(client, "line").lease(LEASE).build();
      return this == LOCK
          ? DistributedLock.builder(client, "line").lease(LEASE).build()
          : drawn == 3 ? both.writeLock() : both.readLock();
    }
  }

  private record Grant(Lease lease, int weight, long askedAt) {}

  private record Instance(Recipes client, FaultProxy proxy) {}

  private final List<Grant> history = new ArrayList<>();
  private final Map<Long, Long> firstSeenWaiting = new ConcurrentHashMap<>();
  private final AtomicReferenceArray<Instance> instances = new AtomicReferenceArray<>(CLIENTS);
  private volatile boolean done;

  @ParameterizedTest
  @EnumSource
  void exclusionOrderAndTokensHold(Recipe recipe) throws Exception {
    IntStream.range(0, CLIENTS).forEach(this::restart);
    Background.inParallel(
        3 * CLIENTS + 1,
        thread -> {
          try {
            if (thread == 3 * CLIENTS) {
              watchAndDisturb(recipe);
            } else {
              work(recipe, thread);
            }
          } finally {
            done = true;
          }
        });

    assertThat(history)
        .hasSizeGreaterThanOrEqualTo(GRANTS)
        .anyMatch(grant -> firstSeenWaiting.containsKey(grant.lease.token()));
    for (int i = 0; i < history.size(); i++) {
      Grant earlier = history.get(i);
      for (Grant later : history.subList(i + 1, history.size())) {
        Long inLineAt = firstSeenWaiting.get(later.lease.token());
        if (recipe.conflict(earlier, later)
            && (later.lease.token() <= earlier.lease.token()
                || (inLineAt != null && inLineAt - earlier.askedAt < 0))) {
          throw new AssertionError(earlier + " overtook " + later);
        }
      }
    }
  }

  private void work(Recipe recipe, int thread) throws InterruptedException {
    Random random = new Random(thread);
    while (!done) {
      int drawn = 1 + random.nextInt(3);
      long askedAt = System.nanoTime();
      try (Lease lease =
          recipe
              .take(
                  instances.get(thread % CLIENTS).client,
                  drawn,
                  ofMillis(random.nextInt(4) == 0 ? random.nextInt(5) : 1000))
              .orElse(null)) {
        if (lease != null) {
          record(recipe, new Grant(lease, recipe.weigh(drawn), askedAt));
          LockSupport.parkNanos(random.nextInt(1_000_000));
        }
      } catch (UnavailableException | OutcomeUnknownException outage) {
        assertThat(outage).isNotInstanceOf(RefusedException.class);
      }
    }
  }

  private synchronized void record(Recipe recipe, Grant grant) {
    if (!grant.lease.isHeld()) {
      return;
    }
    List<Grant> holding = history.stream().filter(other -> other.lease.isHeld()).toList();
    assertThat(holding)
        .as("holders beside %s", grant)
        .noneMatch(other -> recipe.conflict(other, grant));
    assertThat(holding.stream().mapToInt(Grant::weight).sum() + grant.weight)
        .as("permits out")
        .isLessThanOrEqualTo(3);
    history.add(grant);
  }

  private synchronized int grants() {
    return history.size();
  }

  private void watchAndDisturb(Recipe recipe) {
    Random random = new Random(99);
    for (int step = 1; step <= GRANTS / 25 && !done; step++) {
      int goal = 25 * step;
      eventually()
          .until(
              () -> {
                recipe
                    .waiters(recipes)
                    .forEach(
                        waiter -> firstSeenWaiting.putIfAbsent(waiter.token(), System.nanoTime()));
                return done || grants() >= goal;
              });
      int victim = random.nextInt(CLIENTS);
      if (step % 8 == 0) {
        // To Redis, a client that is cut off for good has been killed.
        instances.get(victim).proxy.block();
        restart(victim);
      } else {
        instances.get(victim).proxy.cutConnections();
      }
    }
  }

  private void restart(int index) {
    FaultProxy proxy = proxy();
    instances.set(
        index,
        new Instance(client(proxy.uri(), builder -> builder.timeLimit(ofMillis(700))), proxy));
    proxy.dropRepliesAtRandom(index, 0.03);
  }
}
