package dev.redisrecipes.testing;

import static dev.redisrecipes.testing.Eventually.eventually;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.embedded.junit.RedisProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A real primary with replicas, watched by three Sentinels. */
public final class SentinelDeployment extends Servers {
  public static final String NAME = "main";

  public final RedisProcess primary = start();
  public final List<RedisProcess> replicas = new ArrayList<>();
  public final List<RedisProcess> sentinels = new ArrayList<>();

  public SentinelDeployment(int replicaCount) {
    for (int i = 0; i < replicaCount; i++) {
      replicas.add(startReplicaOf(primary));
    }
    for (int i = 0; i < 3; i++) {
      sentinels.add(
          start(
              "sentinel monitor " + NAME + " 127.0.0.1 " + primary.port() + " 2",
              "sentinel down-after-milliseconds " + NAME + " 1500",
              "sentinel failover-timeout " + NAME + " 4000"));
    }
    for (RedisProcess sentinel : sentinels) {
      eventually()
          .until(
              () ->
                  ask(
                      sentinel,
                      jedis ->
                          jedis.sentinelSentinels(NAME).size() == 2
                              && jedis.sentinelReplicas(NAME).stream()
                                      .filter(
                                          replica -> "ok".equals(replica.get("master-link-status")))
                                      .count()
                                  == replicaCount));
    }
  }

  public String uri() {
    return sentinels.stream()
        .map(sentinel -> "127.0.0.1:" + sentinel.port())
        .collect(Collectors.joining(",", "redis-sentinel://", "#" + NAME));
  }

  /** Asks the last Sentinel for a failover, during which the old primary stays writable. */
  public void orderFailover() {
    ask(sentinels.get(2), jedis -> jedis.sentinelFailover(NAME));
  }

  /** Waits until every Sentinel names one of the former replicas, and returns it. */
  @CanIgnoreReturnValue
  public RedisProcess awaitNewPrimary() {
    Predicate<RedisProcess> named =
        server ->
            sentinels.stream()
                .allMatch(
                    sentinel ->
                        ask(sentinel, jedis -> jedis.sentinelGetMasterAddrByName(NAME))
                            .get(1)
                            .equals("" + server.port()));
    return eventually()
        .until(() -> replicas.stream().filter(named).findAny(), Optional::isPresent)
        .orElseThrow();
  }
}
