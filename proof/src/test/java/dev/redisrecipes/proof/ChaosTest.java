package dev.redisrecipes.proof;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.proof.work.Traffic;
import dev.redisrecipes.testing.ClusterDeployment;
import dev.redisrecipes.testing.SentinelDeployment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Works every recipe on real deployments while each of their faults strikes in a random order, and
 * then checks the history. The properties {@code seed} and {@code rounds} vary and lengthen it.
 */
@NeedsRedisProcess
@Timeout(value = 12, unit = TimeUnit.HOURS)
class ChaosTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int ROUNDS = Integer.getInteger("rounds", 1);

  /** A client notices a new replica within a second, and until then writes are not safe. */
  private static final Duration CALM = ofMillis(1500);

  @Test
  void promisesHoldUnderSentinel() throws Exception {
    workThrough(new SentinelHavoc(SEED, new SentinelDeployment(1)));
  }

  @Test
  void promisesHoldOnACluster() throws Exception {
    workThrough(new ClusterHavoc(SEED, new ClusterDeployment(true)));
  }

  private static void workThrough(Havoc havoc) throws Exception {
    long start = System.nanoTime();
    try (havoc;
        Recipes patient = Recipes.connect(havoc.uri());
        Recipes hasty = Recipes.builder().timeLimit(ofSeconds(2)).connect(havoc.uri());
        Traffic traffic = new Traffic(SEED, List.of(patient, hasty))) {
      traffic.awaitSteps(1);
      List<Havoc.Fault> faults = new ArrayList<>(havoc.faults());
      for (int round = 0; round < ROUNDS; round++) {
        Collections.shuffle(faults, havoc.random);
        for (Havoc.Fault fault : faults) {
          fault.strike().run();
          Havoc.last(CALM);
          traffic.awaitSteps(1);
          System.out.printf(
              "%4d s  %-40s %s%n",
              NANOSECONDS.toSeconds(System.nanoTime() - start), fault.name(), traffic);
        }
      }
      try (Recipes witness = Recipes.connect(havoc.uri())) {
        traffic.check(witness);
      }
    }
  }
}
