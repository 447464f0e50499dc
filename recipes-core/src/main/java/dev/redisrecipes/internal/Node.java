package dev.redisrecipes.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.Durability;
import dev.redisrecipes.spi.Effect;
import java.util.List;

/**
 * One server. Writes that await confirmation have lanes of their own, since {@code WAIT} blocks
 * one.
 */
final class Node {
  private static final int MOST_IN_A_PIPELINE = 256;

  /** A write that fits the socket's buffer cannot block its caller. */
  private static final long MOST_BYTES_ON_CALLERS_THREAD = 32 << 10;

  final Endpoint endpoint;
  final Inspector inspector;
  private final Durability durability;
  private final Batcher<Request> plain;
  private final Batcher<Request> confirming;
  private volatile long shunnedUntil = System.nanoTime();

  Node(Endpoint endpoint, Engine engine) {
    this.endpoint = endpoint;
    this.inspector = new Inspector(this, endpoint, engine);
    this.durability = engine.settings().durability();
    this.plain =
        new Batcher<>(
            MOST_IN_A_PIPELINE,
            request -> request.size,
            batch -> new Exchange(engine, this, false).run(batch),
            engine.threads());
    this.confirming =
        new Batcher<>(
            MOST_IN_A_PIPELINE,
            request -> request.size,
            batch -> new Exchange(engine, this, true).run(batch),
            engine.threads());
  }

  /** The requests are all vital, or none is. */
  void submit(List<Request> requests, boolean onThisThread) {
    Standing standing = inspector.lastStanding();
    Batcher<Request> lanes =
        requests.get(0).effect().isVital() && standing != null && standing.confirms(durability)
            ? confirming
            : plain;
    boolean quick =
        onThisThread
            && standing != null
            && endpoint.hasIdle()
            && size(requests) <= MOST_BYTES_ON_CALLERS_THREAD
            && !Thread.currentThread().isInterrupted()
            && survivesInterrupt(requests);
    if (!quick || !lanes.runHereIfIdle(requests)) {
      lanes.submit(requests);
    }
  }

  /** An interrupt closes a virtual thread's socket, and a write that is sent once would be lost. */
  private static boolean survivesInterrupt(List<Request> requests) {
    return !Threads.isVirtual()
        || requests.stream().noneMatch(request -> request.effect() == Effect.WRITE);
  }

  private static long size(List<Request> requests) {
    long size = 0;
    for (Request request : requests) {
      size += request.size;
    }
    return size;
  }

  boolean needsConfirmation() {
    Standing standing = inspector.lastStanding();
    return standing == null
        || !standing.primary()
        || standing.confirms(durability)
        || !standing.holdsVitalWrites(durability).isEmpty();
  }

  /** Keeps reads away from a replica that has just failed one. */
  void shun() {
    shunnedUntil = System.nanoTime() + SECONDS.toNanos(5);
  }

  boolean isShunned() {
    return shunnedUntil - System.nanoTime() > 0;
  }

  void close() {
    inspector.stop();
    endpoint.close();
  }

  @Override
  public String toString() {
    return endpoint.toString();
  }
}
