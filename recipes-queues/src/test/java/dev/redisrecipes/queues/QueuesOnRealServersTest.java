package dev.redisrecipes.queues;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Lists;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.ChildJvm;
import dev.redisrecipes.testing.ClusterDeployment;
import dev.redisrecipes.testing.FaultProxy;
import dev.redisrecipes.testing.SentinelDeployment;
import dev.redisrecipes.testing.Servers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/** What only real processes, replication, clustering, eviction and ACLs can show. */
@NeedsRedisProcess
class QueuesOnRealServersTest {
  private static final String KEY = "recipes:queue:{q}";

  @AutoClose private final Servers servers = new Servers();

  /** Notes each run in a file before it acknowledges, with a write that survives being killed. */
  static final class DoomedWorker {
    public static void main(String[] args) throws IOException {
      OutputStream runs = Files.newOutputStream(Path.of(args[1]));
      QueueFixture.builderOn(Recipes.connect(args[0]))
          .lease(ofSeconds(4))
          .build()
          .work(
              32,
              job -> {
                synchronized (runs) {
                  runs.write((job.payload() + "\n").getBytes(UTF_8));
                }
              });
      ChildJvm.waitForParent();
      System.exit(0);
    }
  }

  @Test
  void killedWorkersAndCutConnectionsLoseNoJobAndRepeatOnlyWhatTheDeadHeld(@TempDir Path folder)
      throws Exception {
    RedisProcess server = servers.start();
    Map<String, Integer> survivorsRuns = new ConcurrentHashMap<>();
    Set<String> heldByTheDead = new HashSet<>();
    List<String> runs = new ArrayList<>();
    try (FaultProxy proxy = new FaultProxy(server.uri());
        Recipes recipes = Recipes.connect(server.uri());
        Recipes flaky = Recipes.connect(proxy.uri())) {
      JobQueue<String> queue = QueueFixture.queueOn(recipes);
      for (List<String> share : Lists.partition(QueueFixture.texts(100_000), 25_000)) {
        queue.addAll(share);
        if (!share.contains("99999")) {
          Path file = folder.resolve(share.get(0));
          long goal = queue.counts().waiting() - 8_000;
          try (ChildJvm child =
              new ChildJvm(DoomedWorker.class, proxy.uri().toString(), file.toString())) {
            eventually().until(() -> queue.counts().waiting() < goal + 4_000);
            proxy.cutConnections();
            eventually().until(() -> queue.counts().waiting() < goal);
            child.kill();
          }
          heldByTheDead.addAll(QueueFixture.paged(queue, JobState.RUNNING, 100));
          runs.addAll(Files.readAllLines(file));
        }
      }
      proxy.dropRepliesAtRandom(1, 0.01);
      QueueFixture.queueOn(flaky)
          .work(64, job -> survivorsRuns.merge(job.payload(), 1, Integer::sum));
      eventually().until(() -> queue.counts().pending() == 0);
      assertThat(queue.counts().dead()).isZero();
      assertThat(Servers.<Long>ask(server, jedis -> jedis.hlen(KEY))).isLessThan(6);
    }
    assertThat(survivorsRuns.values()).allMatch(count -> count == 1);
    runs.addAll(survivorsRuns.keySet());
    Set<String> distinct = new HashSet<>();
    assertThat(runs.stream().filter(run -> !distinct.add(run)).toList()).isSubsetOf(heldByTheDead);
    assertThat(distinct.size()).isEqualTo(100_000);
  }

  @Test
  void theLastJobIsClaimedWhileItsSlotMigrates() throws Exception {
    try (ClusterDeployment cluster = new ClusterDeployment(false);
        Recipes recipes = Recipes.connect(cluster.uri())) {
      JobQueue<String> queue = QueueFixture.queueOn(recipes);
      List<String> news = new CopyOnWriteArrayList<>();
      Topic<String> topic = Topic.of(recipes, "news", String.class);
      topic.subscribe((name, message) -> news.add(message));
      queue.add("last");
      ClusterDeployment.Migration migration = cluster.beginMigration(KEY);
      assertThat(QueueFixture.next(queue).release()).isTrue();
      Delivery<String> last = QueueFixture.next(queue);
      assertThat(queue.poll(Duration.ZERO)).isEmpty();
      migration.moveKeys();
      assertThat(last.acknowledge()).isTrue();
      migration.finish();
      queue.add("after");
      assertThat(QueueFixture.drain(queue)).containsExactly("after");
      topic.publish("moved");
      eventually().until(() -> news.equals(List.of("moved")));
    }
  }

  @Test
  void aSentinelFailoverLosesNoConfirmedJob() throws Exception {
    try (SentinelDeployment deployment = new SentinelDeployment(1);
        Recipes recipes = Recipes.connect(deployment.uri())) {
      JobQueue<String> queue = QueueFixture.queueOn(recipes);
      Set<String> confirmed = ConcurrentHashMap.newKeySet();
      Set<String> ran = ConcurrentHashMap.newKeySet();
      AtomicBoolean adding = new AtomicBoolean(true);
      queue.work(4, job -> ran.add(job.payload()));
      Background<Boolean> producer =
          Background.start(
              () -> {
                for (int i = 0; adding.get(); i++) {
                  String payload = "job " + i;
                  if (catchThrowable(() -> queue.add(payload)) == null) {
                    confirmed.add(payload);
                  }
                }
                return true;
              });
      eventually().until(() -> ran.size() > 50);
      deployment.orderFailover();
      deployment.awaitNewPrimary();
      int before = confirmed.size();
      eventually().until(() -> confirmed.size() > before + 50);
      adding.set(false);
      producer.join();
      eventually().until(() -> ran.containsAll(confirmed));
    }
  }

  @Test
  void aFullEvictingServerLosesNoJobRefusesNewOnesAndIsDrained() throws Exception {
    RedisProcess server = servers.start("maxmemory 4mb", "maxmemory-policy volatile-lru");
    try (Recipes recipes = Recipes.connect(server.uri());
        Jedis jedis = new Jedis(server.uri())) {
      JobQueue<String> queue =
          QueueFixture.builderOn(recipes).backoff(ofMillis(1), ofMillis(1)).build();
      queue.addAll(
          QueueFixture.texts(500),
          text -> JobOptions.defaults().withId(text).withDelay(ofMillis(1)));
      IntStream.range(0, 2000)
          .forEach(
              i ->
                  jedis.sendCommand(
                      Protocol.Command.SET, "filler" + i, "x".repeat(5000), "EX", "1000"));
      jedis.configSet("maxmemory", "1");
      assertThatThrownBy(() -> queue.add("more"))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("out of memory");
      assertThat(queue.cancel("7")).isEqualTo(CancelResult.CANCELLED);
      Delivery<String> held = QueueFixture.next(queue);
      recipes.recheck();
      assertThat(held.fail(new IOException("again"))).isTrue();
      Set<String> ran = ConcurrentHashMap.newKeySet();
      queue.work(8, job -> ran.add(job.payload()));
      eventually().until(() -> queue.counts().pending() == 0);
      assertThat(ran).hasSize(499);
    }
  }

  @Test
  void aUserWhoMayUseOnlyOneChannelStillWorksAndIsToldOfOthers() throws Exception {
    RedisProcess server =
        servers.start(
            "user app on >pw ~recipes:* resetchannels &recipes:topic:{open} +@all -wait -info"
                + " -config -keys");
    try (Recipes recipes = Recipes.connect("redis://app:pw@127.0.0.1:" + server.port())) {
      List<String> seen = new CopyOnWriteArrayList<>();
      Topic<String> open = Topic.of(recipes, "open", String.class);
      assertThatThrownBy(
              () -> Topic.of(recipes, "shut", String.class).subscribe((name, message) -> {}))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("shut");
      open.subscribe((name, message) -> seen.add(message));
      QueueFixture.queueOn(recipes).work(1, job -> open.publish(job.payload()));
      QueueFixture.queueOn(recipes).add("a");
      eventually().until(() -> seen.equals(List.of("a")));
    }
  }
}
