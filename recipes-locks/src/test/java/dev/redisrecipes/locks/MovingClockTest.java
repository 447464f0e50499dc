package dev.redisrecipes.locks;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.embedded.Fault;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.Fixture;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** What needs the server's clock moved, and so the embedded server. */
class MovingClockTest extends Fixture {
  private EmbeddedRedis server;
  private Jedis stored;

  @BeforeEach
  void useEmbedded(EmbeddedRedis given) {
    server = given;
    stored = closeLater(new Jedis(server.uri()));
    recipes = client(server.uri());
  }

  @Test
  void recheckTellsAHolderThatItsLeaseRanOut() throws Exception {
    Lease lease = DistributedLock.of(recipes, "a").acquire();
    server.advanceClock(ofSeconds(16));
    recipes.recheck();
    assertThat(lease.isHeld()).isFalse();
    assertThat(DistributedLock.of(recipes, "a").tryAcquire().orElseThrow().token())
        .isGreaterThan(lease.token());
  }

  @Test
  void liveWaitersKeepTheirPlaceForAHundredLeases() throws Exception {
    Recipes other = client(server.uri());
    Lease first = DistributedLock.of(recipes, "a").acquire();
    Background<Lease> early = Background.start(DistributedLock.of(other, "a")::acquire);
    awaitRequests(2);
    Background<Lease> late = Background.start(DistributedLock.of(recipes, "a")::acquire);
    awaitRequests(3);
    for (int i = 0; i < 300; i++) {
      server.advanceClock(ofSeconds(5));
      recipes.recheck();
      other.recheck();
    }
    assertThat(first.isHeld()).isTrue();
    first.close();
    assertThat(early.join().isHeld()).isTrue();
    assertThat(late.isDone()).isFalse();
  }

  @Test
  void leasesFollowTheServersClockThoughItIsHoursAhead() throws Exception {
    server.advanceClock(Duration.ofHours(3));
    Lease lease = DistributedLock.of(recipes, "a").acquire();
    server.advanceClock(ofSeconds(10));
    assertThat(DistributedLock.of(client(server.uri()), "a").tryAcquire()).isEmpty();
    recipes.recheck();
    assertThat(lease.isHeld()).isTrue();
  }

  @Test
  void aRestartAndFlushedScriptsKeepALeaseAndAnEmptyRestartLosesIt() throws Exception {
    Lease lease = DistributedLock.of(recipes, "a").acquire();
    server.inject(Fault.restart());
    recipes.recheck();
    assertThat(lease.isHeld()).isTrue();
    server.inject(Fault.restartEmpty());
    recipes.recheck();
    assertThat(lease.isHeld()).isFalse();
    assertThat(DistributedLock.of(recipes, "a").acquire().token()).isGreaterThan(lease.token());
  }

  @Test
  void whatCrashedClientsLeftGoesAtTheNextUseOrSweep() throws Exception {
    FaultProxy proxy = closeLater(new FaultProxy(server.uri()));
    Recipes doomed = client(proxy.uri(), builder -> builder.timeLimit(ofSeconds(2)));
    DistributedLock.of(doomed, "abandoned").acquire();
    IntStream.range(0, 600)
        .forEach(i -> Background.start(DistributedLock.of(doomed, "a")::acquire));
    awaitRequests(600);
    proxy.block();
    server.advanceClock(ofSeconds(16));

    DistributedLock.of(recipes, "a").tryAcquire().orElseThrow().close();
    recipes.backend().sweeper().sweepNow();

    eventually().until(() -> stored.dbSize() == 0);
  }

  private void awaitRequests(int count) {
    eventually().until(() -> stored.hlen(redis.namespace() + ":lock:{a}") == count + 1);
  }
}
