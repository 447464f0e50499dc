package dev.redisrecipes.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.RecipesException;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.spi.Alarm;
import dev.redisrecipes.spi.Effect;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** Routes requests to servers, and owns everything that does so. */
public final class Engine {
  public static final String CLOSED = "This Recipes has been closed";

  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
  private static final long TENDING_INTERVAL = SECONDS.toNanos(1);
  private static final long LEAST_REFRESH_INTERVAL = MILLISECONDS.toNanos(100);

  private final Settings settings;
  private final String clientId = randomId();
  private final AtomicLong lastSerial = new AtomicLong();
  private final Threads threads = new Threads();
  private final Retries retries;
  private final LongConsumer pipelineSizes;
  private final Receipts receipts = new Receipts(this, threads);
  private final Alarm refreshing = new Alarm(threads, this::refreshInBackground);
  private final Topology topology;
  private volatile long lastRefresh = System.nanoTime() - LEAST_REFRESH_INTERVAL;
  private volatile Problem noPrimary = new Problem("no server is known to serve its slot", null);
  private volatile boolean closed;

  public Engine(Settings settings, Function<Engine, Topology> topology) {
    this.settings = settings;
    this.retries = new Retries(this);
    this.pipelineSizes = settings.meters().distribution("batch.size", "stage", "pipeline");
    this.topology = topology.apply(this);
    tend();
  }

  public Settings settings() {
    return settings;
  }

  public Threads threads() {
    return threads;
  }

  public String clientId() {
    return clientId;
  }

  public String newId() {
    return clientId + ":" + Long.toString(lastSerial.incrementAndGet(), Character.MAX_RADIX);
  }

  /** Reaches a primary now, so that a wrong address, password or version shows at start-up. */
  public void verify() {
    refresh();
    Map<Endpoint, Node> primaries =
        topology.primaries().stream()
            .limit(3)
            .collect(Collectors.toMap(node -> node.endpoint, node -> node));
    String unfit =
        Poll.answers(
                threads,
                primaries.keySet(),
                endpoint -> requireNonNull(primaries.get(endpoint)).inspector.standing().unfit())
            .get(0);
    if (!unfit.isEmpty()) {
      throw new RefusedException(unfit);
    }
  }

  public void send(Request request, boolean onThisThread) {
    receipts.issueTo(request);
    route(request, onThisThread);
  }

  /** Hands each server its share at once, so that it goes in one pipeline. */
  public void sendAll(List<Request> requests, boolean onThisThread) {
    record Way(Node node, boolean vital) {}
    Map<Way, List<Request>> shares = new HashMap<>();
    for (Request request : requests) {
      receipts.issueTo(request);
      Node node = nodeFor(request);
      if (node != null) {
        shares
            .computeIfAbsent(new Way(node, request.effect().isVital()), way -> new ArrayList<>())
            .add(request);
      }
    }
    shares.forEach((way, share) -> way.node().submit(share, onThisThread && shares.size() == 1));
  }

  public boolean needsConfirmation(int slot) {
    Node primary = topology.primary(slot);
    return primary == null || primary.needsConfirmation();
  }

  /** Visits the keys with a prefix on every primary, with a pause after each step. */
  public void scan(String prefix, Duration pause, Consumer<String> visitor) {
    String pattern = prefix.replaceAll("[\\\\*?\\[\\]]", "\\\\$0") + "*";
    for (Node node : primaries()) {
      try {
        String cursor = "0";
        do {
          Answer page =
              node.endpoint.ask(
                  settings.timeLimit(), "SCAN", cursor, "MATCH", pattern, "COUNT", 1000);
          if (page.isError()) {
            throw new JedisDataException(page.error());
          }
          page.items().get(1).items().forEach(key -> visitor.accept(key.text()));
          cursor = page.items().get(0).text();
          LockSupport.parkNanos(pause.toNanos());
        } while (!cursor.equals("0"));
      } catch (JedisException e) {
        throw Errors.cannotConnect(node, e);
      }
    }
  }

  /** The name of an unused key on each primary. */
  public List<String> probeKeys() {
    return primaries().stream()
        .map(node -> SlotTags.key(settings.namespace(), "probe", topology.slotOf(node)))
        .toList();
  }

  public void close() {
    receipts.deleteSpent();
    closed = true;
    topology.endpoints().forEach(Endpoint::close);
    retries.resumeAll();
    threads.close(settings.timeLimit());
    topology.endpoints().forEach(Endpoint::close);
  }

  boolean isClosed() {
    return closed;
  }

  Topology topology() {
    return topology;
  }

  void sendingPipelineOf(int requests) {
    pipelineSizes.accept(requests);
  }

  Retries retries() {
    return retries;
  }

  void route(Request request, boolean onThisThread) {
    Node node = nodeFor(request);
    if (node != null) {
      node.submit(List.of(request), onThisThread);
    }
  }

  void topologySoon() {
    refreshing.ringBy(lastRefresh + LEAST_REFRESH_INTERVAL);
  }

  /** Null once it has ended or rescheduled the request. */
  private @Nullable Node nodeFor(Request request) {
    if (closed) {
      request.fail(new IllegalStateException(CLOSED + "."));
    }
    if (request.isOver()) {
      return null;
    }
    if (request.askedNode != null) {
      return request.askedNode;
    }
    Node primary = topology.primary(request.operation.slot());
    if (primary == null) {
      topologySoon();
      retries.later(request, noPrimary);
      return null;
    }
    return settings.readsFromReplicas() && request.effect() == Effect.READ
        ? topology.readerFor(primary)
        : primary;
  }

  private List<Node> primaries() {
    if (topology.primaries().isEmpty()) {
      refresh();
    }
    return topology.primaries();
  }

  private void refresh() {
    lastRefresh = System.nanoTime();
    refreshing.ringBy(lastRefresh + topology.refreshInterval().toNanos());
    topology.refresh();
  }

  private void refreshInBackground() {
    try {
      refresh();
    } catch (RecipesException e) {
      noPrimary = new Problem("no primary is known (" + e.getMessage() + ")", e.getCause());
      LOG.debug("Could not refresh the topology: {}", e.getMessage());
    }
  }

  private void tend() {
    threads.schedule(
        TENDING_INTERVAL,
        () ->
            threads.work(
                () -> {
                  tend();
                  topology.endpoints().forEach(Endpoint::tend);
                }));
  }

  private static String randomId() {
    byte[] bytes = new byte[9];
    new SecureRandom().nextBytes(bytes);
    return Base64.getUrlEncoder().encodeToString(bytes);
  }
}
