package dev.redisrecipes.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.Durability;
import dev.redisrecipes.spi.Alarm;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Keeps a server's {@link Standing} and clock fresh, once a second and off the path of calls.
 *
 * <p>A primary that loses a replica may have been replaced by it, and can stay writable for many
 * seconds. So it is doubted until the topology vouches for it and a new connection still finds it
 * the primary.
 */
final class Inspector {
  private static final Logger LOG = LoggerFactory.getLogger(Inspector.class);
  private static final long INTERVAL = SECONDS.toNanos(1);
  private static final long HASTY_INTERVAL = MILLISECONDS.toNanos(50);
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Pattern ONLINE_REPLICA =
      Pattern.compile("ip=([^,]*),port=(\\d+),state=online.*");

  /** A replica acknowledges each second, so one that has been silent for two is stuck. */
  private static final Pattern KEEPING_UP = Pattern.compile(".*,state=online,.*,lag=[01](,.*)?");

  final ServerClock clock = new ServerClock();
  private final Node node;
  private final Endpoint endpoint;
  private final Engine engine;
  private final Alarm alarm;
  private final ReentrantLock inspecting = new ReentrantLock();
  private volatile @Nullable Standing standing;
  private volatile List<HostAndPort> replicaAddresses = List.of();
  private volatile boolean hidesInfo;
  private volatile boolean stopped;
  private volatile String runId = "";
  private volatile boolean restarted;
  private @Nullable Long replicaLostAt;
  private boolean warnedOfWait;

  Inspector(Node node, Endpoint endpoint, Engine engine) {
    this.node = node;
    this.endpoint = endpoint;
    this.engine = engine;
    this.alarm = new Alarm(engine.threads(), this::inspectInBackground);
  }

  /** Null until the server has been reached. */
  @Nullable Standing lastStanding() {
    return standing;
  }

  /** Inspects now if that has never been done. */
  Standing standing() {
    Standing known = standing;
    return known != null ? known : inspect(false);
  }

  List<HostAndPort> replicaAddresses() {
    return replicaAddresses;
  }

  boolean hidesInfo() {
    return hidesInfo;
  }

  /**
   * Finds out on a new link whether the server has restarted. Under Sentinel, one that was replaced
   * meanwhile comes back as a primary, with whatever old snapshot it had, and so may not even serve
   * reads until it is vouched for.
   */
  void meet(Link link) {
    if (link.isFirstMeeting() && engine.topology() instanceof SentinelTopology) {
      link.send(List.of(Words.of("INFO", "server")), PATIENCE.toNanos());
      String seen = new Answer(link.read()).info().getOrDefault("run_id", runId);
      if (!seen.equals(runId)) {
        restarted = true;
        runId = seen;
      }
    }
  }

  boolean hasRestarted() {
    return restarted;
  }

  void inspectSoon() {
    alarm.ringBy(System.nanoTime() + HASTY_INTERVAL);
  }

  void stop() {
    stopped = true;
  }

  static List<HostAndPort> onlineReplicas(Map<String, String> info) {
    return info.values().stream()
        .map(ONLINE_REPLICA::matcher)
        .filter(Matcher::matches)
        .map(replica -> new HostAndPort(replica.group(1), Integer.parseInt(replica.group(2))))
        .toList();
  }

  private static int keepingUp(Map<String, String> info) {
    return (int) info.values().stream().filter(KEEPING_UP.asMatchPredicate()).count();
  }

  private void inspectInBackground() {
    if (stopped) {
      return;
    }
    alarm.ringBy(System.nanoTime() + INTERVAL);
    try {
      if (inspect(true).doubted()) {
        inspectSoon();
      }
    } catch (JedisException e) {
      LOG.debug("Could not inspect {}: {}", endpoint, Errors.unreachable(endpoint, e).text());
      engine.topologySoon();
    }
  }

  private Standing inspect(boolean evenIfKnown) {
    inspecting.lock();
    try {
      Standing before = standing;
      if (before != null && !evenIfKnown) {
        return before;
      }
      boolean afterRestart = restarted;
      Standing seen = observe(before, afterRestart);
      // Calls must see the doubt before the slow work of settling it.
      if (before != null) {
        standing = seen;
      }
      if (seen.doubted()
          && engine
              .topology()
              .vouchesFor(
                  node,
                  replicaLostAt == null
                      ? null
                      : Duration.ofNanos(System.nanoTime() - replicaLostAt))) {
        seen = seen.trusted();
        if (replicaLostAt != null) {
          endpoint.resolveAgain();
          seen = observe(seen, false);
        }
        if (!seen.doubted()) {
          replicaLostAt = null;
        }
      }
      standing = seen;
      if (afterRestart && !seen.doubted()) {
        restarted = false;
      }
      alarm.ringBy(System.nanoTime() + INTERVAL);
      if (!seen.primary() && engine.topology().primaries().contains(node)) {
        endpoint.resolveAgain();
        engine.topologySoon();
      }
      return seen;
    } finally {
      inspecting.unlock();
    }
  }

  private Standing observe(@Nullable Standing before, boolean afterRestart) {
    Durability durability = engine.settings().durability();
    List<Answer> answers =
        endpoint.ask(
            PATIENCE,
            List.of(
                Words.of("INFO", "replication"),
                Words.of("INFO", "memory"),
                Confirmation.probe(durability),
                Words.of("TIME")));
    if (answers.get(0).error().startsWith("NOAUTH")) {
      endpoint.reconnect();
      throw new JedisDataException(answers.get(0).error());
    }
    List<Answer> time = answers.get(3).items();
    if (time.size() == 2) {
      clock.observe(time.get(0).number() * 1000 + time.get(1).number() / 1000);
    }
    if (answers.get(0).isError() && !answers.get(0).isForbidden()) {
      throw new JedisDataException(answers.get(0).error());
    }
    Map<String, String> replication = answers.get(0).info();
    hidesInfo = !replication.containsKey("role");
    replicaAddresses = onlineReplicas(replication);
    boolean canConfirm =
        !answers.get(2).isForbidden() && !answers.get(2).error().contains("appendonly");
    boolean primary =
        !replication.getOrDefault("role", "master").equals("slave")
            && !answers.get(2).error().contains("replica instances");
    int known = before == null ? 0 : before.replicas();
    int replicas =
        hidesInfo && primary && canConfirm ? probeReplicas(known) : replicaAddresses.size();
    if (!canConfirm && (replicas > 0 || hidesInfo)) {
      warnOfWait();
    }
    boolean lostOne = primary && replicas < known;
    if (lostOne || !primary) {
      replicaLostAt = lostOne ? Long.valueOf(System.nanoTime()) : null;
    }
    boolean newcomer = before == null || !before.primary() || afterRestart;
    boolean doubted = primary && (lostOne || newcomer || (before != null && before.doubted()));
    return new Standing(
        primary,
        replicas,
        Math.max(Math.min(1, replicas), keepingUp(replication)),
        doubted,
        canConfirm,
        eviction(answers.get(1).info()),
        before == null ? identify() : before.unfit());
  }

  /** Without {@code INFO}, counts the replicas that confirm a write. */
  private int probeReplicas(int known) {
    Durability durability = engine.settings().durability();
    if (durability.equals(Durability.none())) {
      return 0;
    }
    int wanted = durability.replicasNeeded(1);
    String key =
        SlotTags.key(engine.settings().namespace(), "probe", engine.topology().slotOf(node));
    List<Answer> answers =
        endpoint.ask(
            PATIENCE,
            List.of(
                Words.of("SET", key, "", "PX", 1000),
                Words.of("DEL", key),
                Words.of("WAIT", wanted, known > 0 ? 1000 : 100)));
    return answers.get(0).isError() || answers.get(2).isError()
        ? known
        : (int) Math.min(wanted, answers.get(2).number());
  }

  private void warnOfWait() {
    if (!warnedOfWait && engine.settings().durability().equals(Durability.automatic())) {
      LOG.warn(
          "{} does not allow WAIT, so no write is confirmed by a replica, and a failover may lose"
              + " some",
          endpoint);
    }
    warnedOfWait = true;
  }

  private static String eviction(Map<String, String> memory) {
    String policy = memory.getOrDefault("maxmemory_policy", "");
    return policy.startsWith("allkeys") && !"0".equals(memory.get("maxmemory")) ? policy : "";
  }

  /** Notes which run of the server this is, and returns why its version is unfit, if it is. */
  private String identify() {
    Map<String, String> server = endpoint.ask(PATIENCE, "INFO", "server").info();
    runId = server.getOrDefault("run_id", "");
    Matcher version =
        Pattern.compile("(\\d+)\\.(\\d+).*").matcher(server.getOrDefault("redis_version", ""));
    boolean old =
        version.matches()
            && Integer.parseInt(version.group(1)) * 1000 + Integer.parseInt(version.group(2))
                < 6002;
    return old ? endpoint + " runs Redis " + version.group() + ": upgrade it to 6.2 or newer." : "";
  }
}
