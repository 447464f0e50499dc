package dev.redisrecipes.proof;

import static dev.redisrecipes.testing.Eventually.eventually;
import static dev.redisrecipes.testing.SentinelDeployment.NAME;
import static dev.redisrecipes.testing.Servers.ask;

import dev.redisrecipes.embedded.Fault;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.testing.SentinelDeployment;
import dev.redisrecipes.testing.Servers;
import java.util.List;
import java.util.stream.Stream;

/** A primary and its replica under three Sentinels. */
final class SentinelHavoc extends Havoc {
  private final SentinelDeployment deployment;

  SentinelHavoc(long seed, SentinelDeployment deployment) {
    super(seed, deployment, List.of(deployment.primary), deployment.replicas);
    this.deployment = deployment;
  }

  @Override
  String uri() {
    return deployment.uri();
  }

  @Override
  List<Fault> faults() {
    return Stream.concat(
            super.faults().stream(),
            Stream.of(new Fault("restart a Sentinel", deployment.sentinels.get(0)::restart)))
        .toList();
  }

  @Override
  void orderFailover(Shard shard) {
    // The Sentinel refuses until it has heard enough from the replica.
    eventually().ignoreExceptions().untilAsserted(deployment::orderFailover);
  }

  @Override
  void hurry(Shard shard) {
    if (allName(shard.primary())
        && Servers.isPrimary(shard.primary())
        && Servers.isPrimary(shard.replica())) {
      ask(shard.replica(), jedis -> jedis.replicaof("127.0.0.1", shard.primary().port()));
    }
  }

  @Override
  boolean agreesOn(Shard shard) {
    return allName(shard.primary())
        && deployment.sentinels.stream()
            .flatMap(sentinel -> ask(sentinel, jedis -> jedis.sentinelReplicas(NAME)).stream())
            .allMatch(replica -> replica.get("flags").equals("slave"));
  }

  private boolean allName(RedisProcess primary) {
    return deployment.sentinels.stream()
        .map(sentinel -> ask(sentinel, jedis -> jedis.sentinelMaster(NAME)))
        .allMatch(
            known ->
                known.get("port").equals("" + primary.port())
                    && known.get("flags").equals("master"));
  }
}
