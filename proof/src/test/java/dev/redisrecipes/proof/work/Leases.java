package dev.redisrecipes.proof.work;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.locks.Candidacy;
import dev.redisrecipes.locks.DistributedLock;
import dev.redisrecipes.locks.DistributedReadWriteLock;
import dev.redisrecipes.locks.FairSemaphore;
import dev.redisrecipes.locks.LeaderElection;
import dev.redisrecipes.locks.Lease;
import dev.redisrecipes.locks.MultiLock;
import dev.redisrecipes.locks.RunOnce;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Every kind of lease: never too many holders, and tokens that keep rising. */
final class Leases {
  /** Short enough to run out within a fault. */
  static final Duration LEASE = ofSeconds(2);

  private static final Duration WAIT = ofSeconds(1);

  private Leases() {}

  private static void hold(Optional<Lease> granted, Holds holds, int permits, Random random) {
    granted.ifPresent(
        lease -> {
          try (lease) {
            holds.hold(permits, lease.token(), lease::isHeld, random);
          }
        });
  }

  /** A lock, taken by itself and as one of several. */
  static final class Locks implements Workload {
    private final Holds holds = new Holds(1);

    @Override
    public Step join(Recipes client) {
      DistributedLock lock = DistributedLock.builder(client, "a").lease(LEASE).build();
      MultiLock both = MultiLock.builder(client, List.of("a", "b")).lease(LEASE).build();
      return random -> {
        if (random.nextBoolean()) {
          hold(lock.tryAcquire(WAIT), holds, 1, random);
          return;
        }
        both.tryAcquire(WAIT)
            .ifPresent(
                lease -> {
                  try (lease) {
                    holds.hold(1, lease.token("a"), lease::isHeld, random);
                  }
                });
      };
    }

    @Override
    public void check(Recipes client) {
      holds.assertExclusive("the lock");
      eventually().until(() -> DistributedLock.of(client, "a").holders().isEmpty());
    }
  }

  static final class Permits implements Workload {
    private final Holds permits = new Holds(3);
    private final Holds readersAndWriters = new Holds(100);

    @Override
    public Step join(Recipes client) {
      FairSemaphore semaphore = FairSemaphore.builder(client, "permits", 3).lease(LEASE).build();
      DistributedReadWriteLock shared =
          DistributedReadWriteLock.builder(client, "shared").lease(LEASE).build();
      return random -> {
        int count = random.nextInt(1, 4);
        switch (random.nextInt(4)) {
          case 0 -> hold(shared.readLock().tryAcquire(WAIT), readersAndWriters, 1, random);
          case 1 -> hold(shared.writeLock().tryAcquire(WAIT), readersAndWriters, 100, random);
          default -> hold(semaphore.tryAcquire(count, WAIT), permits, count, random);
        }
      };
    }

    @Override
    public void check(Recipes client) {
      permits.assertExclusive("the semaphore");
      readersAndWriters.assertExclusive("the read-write lock");
      eventually().until(() -> FairSemaphore.of(client, "permits", 3).available() == 3);
    }
  }

  static final class Leaders implements Workload {
    private final Holds terms = new Holds(1);

    @Override
    public Step join(Recipes client) {
      Candidacy candidacy =
          LeaderElection.builder(client, "chair")
              .lease(LEASE)
              .build()
              .stand(Ledger.newId(), token -> {});
      return Workload.closing(
          candidacy::close,
          random -> {
            OptionalLong term = candidacy.token();
            if (term.isPresent()) {
              terms.hold(1, term.getAsLong(), () -> candidacy.token().equals(term), random);
              candidacy.stepDown();
            }
          });
    }

    @Override
    public void check(Recipes client) {
      terms.assertExclusive("the lead");
    }
  }

  static final class Ticks implements Workload {
    private final Queue<Instant> ran = new ConcurrentLinkedQueue<>();

    @Override
    public Step join(Recipes client) {
      RunOnce task = RunOnce.builder(client, "tick").lease(LEASE).build();
      return random -> {
        Instant tick = Instant.ofEpochMilli(System.currentTimeMillis() / 100 * 100);
        task.run(tick, lease -> ran.add(tick));
      };
    }

    @Override
    public void check(Recipes client) {
      assertThat(ran).as("ticks").isNotEmpty().doesNotHaveDuplicates();
    }

    @Override
    public void tidy(Recipes client) {
      RunOnce.of(client, "tick").forget();
    }
  }
}
