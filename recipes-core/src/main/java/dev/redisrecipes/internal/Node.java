package dev.redisrecipes.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.Durability;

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

  void submit(Request request, boolean onThisThread) {
    Standing standing = inspector.lastStanding();
    Batcher<Request> lanes =
        request.effect().isVital() && standing != null && standing.confirms(durability)
            ? confirming
            : plain;
    boolean quick =
        onThisThread
            && standing != null
            && endpoint.hasIdle()
            && request.size <= MOST_BYTES_ON_CALLERS_THREAD
            && !Thread.currentThread().isInterrupted();
    if (!quick || !lanes.runHereIfIdle(request)) {
      lanes.submit(request);
    }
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
