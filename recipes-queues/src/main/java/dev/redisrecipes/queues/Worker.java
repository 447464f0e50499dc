package dev.redisrecipes.queues;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Futures;
import dev.redisrecipes.spi.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the jobs of one or more queues, until it or its {@code Recipes} is closed. Until then it
 * keeps the JVM alive.
 *
 * <ul>
 *   <li><b>No hoarding.</b> It claims and acknowledges in batches, but claims only as many jobs as
 *       it can start at once.
 *   <li><b>Leases</b> renew while handlers run. A handler whose job is taken away is interrupted,
 *       and whatever it then does changes nothing in the queue.
 *   <li><b>Outages.</b> It never gives up on Redis. Verdicts wait, and are recorded once, when
 *       Redis is back.
 *   <li><b>Closing</b> lets running jobs finish within a grace period, and hands the rest back with
 *       no attempt used up.
 * </ul>
 *
 * <pre>{@code
 * Worker worker = Worker.builder().concurrency(16)
 *     .serve(receipts, job -> send(job.payload()))
 *     .serve(newsletters, job -> send(job.payload()))
 *     .start();
 * }</pre>
 */
public final class Worker implements AutoCloseable {
  private static final long WAIT_FOR_INTERRUPTED_HANDLERS = SECONDS.toNanos(1);

  private final Backend backend;
  private final Duration gracePeriod;
  private final Slots slots = new Slots();
  private final ExecutorService ownThreads;
  private final Runners runners;
  private final Attempts attempts;
  private final List<Session> sessions;
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  private Worker(Builder settings) {
    backend = settings.served.get(0).queue().keys.backend();
    gracePeriod = settings.gracePeriod;
    ownThreads =
        Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setNameFormat("recipes-worker-%d").setDaemon(true).build());
    runners = new Runners(ownThreads, settings.executor, slots, backend.timers());
    attempts = new Attempts(settings.timeLimit, settings.listeners, backend.timers());
    sessions = settings.served.stream().map(served -> new Feed<>(served).session).toList();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Closes within the grace period that the worker was built with. */
  @Override
  public void close() {
    close(gracePeriod);
  }

  /**
   * Claims no more, and waits up to {@code grace} for the running jobs. Then it interrupts those
   * left, and hands them back within a second. An interrupt cuts the grace period short. Called by
   * a handler or a listener, it returns at once and closes in the background.
   */
  public void close(Duration grace) {
    long graceNanos = Limits.waitNanos(grace);
    slots.close();
    if (runsOnThisThread()) {
      backend.timers().callBack(() -> close(grace));
      return;
    }
    if (closing.compareAndSet(false, true)) {
      try {
        drain(graceNanos);
      } finally {
        closed.complete(true);
      }
    }
    Futures.join(closed);
  }

  boolean runsOnThisThread() {
    return attempts.runsOn(Thread.currentThread());
  }

  private void drain(long graceNanos) {
    runners.handBackUnstarted();
    sessions.forEach(Session::wake);
    slots.awaitIdle(graceNanos);
    sessions.forEach(Session::loseAll);
    runners.handBackUnstarted();
    slots.awaitIdle(WAIT_FOR_INTERRUPTED_HANDLERS);
    sessions.forEach(Session::handBackAll);
    long deadline = System.nanoTime() + backend.timeLimit().toNanos();
    sessions.forEach(session -> session.awaitEnd(deadline));
    ownThreads.shutdown();
    Consumers.of(backend).remove(this);
  }

  private record Served<T>(JobQueue<T> queue, int weight, JobHandler<T> handler) {}

  /** Joins one queue's session to the slots and the threads. */
  private final class Feed<T> implements Demand {
    private final Served<T> served;
    private final Session session;
    private final Slots.Share share;

    Feed(Served<T> served) {
      this.served = served;
      this.session = new Session(served.queue().keys, served.queue().policy, this);
      this.share = slots.addShare(served.weight(), session::wake);
    }

    @Override
    public boolean wantsJobs() {
      return share.hasRoom();
    }

    @Override
    public int reserve(int most) {
      return slots.reserve(share, most);
    }

    @Override
    public void deliver(int reserved, List<Claim> claims, boolean dry) {
      if (slots.use(share, reserved, claims.size(), dry)) {
        runners.start(claims, claim -> attempts.run(claim, served.queue(), served.handler()));
      } else {
        claims.forEach(Claim::handBack);
      }
    }

    @Override
    public void failed(int reserved, RuntimeException failure) {
      deliver(reserved, List.of(), true);
    }

    @Override
    public boolean isOver() {
      return slots.isClosed();
    }
  }

  /**
   * The queues and settings of a worker. It does nothing until {@link #start}, which may be called
   * again for another worker.
   */
  public static final class Builder {
    private final List<Served<?>> served = new ArrayList<>();
    private final List<Consumer<JobEvent>> listeners = new ArrayList<>();
    private int concurrency = 1;
    private Duration gracePeriod = Duration.ofSeconds(20);
    private @Nullable Duration timeLimit;
    private @Nullable Executor executor;

    private Builder() {}

    /** Serves a queue in strict order: only while those named before it have no job. */
    @CanIgnoreReturnValue
    public <T> Builder serve(JobQueue<T> queue, JobHandler<T> handler) {
      return add(new Served<>(queue, 0, handler));
    }

    /**
     * Serves a queue by weight: among the queues that have jobs, each starts them in proportion to
     * its weight.
     */
    @CanIgnoreReturnValue
    public <T> Builder serve(JobQueue<T> queue, int weight, JobHandler<T> handler) {
      return add(
          new Served<>(queue, (int) Limits.between(weight, 1, 1_000_000, "weight"), handler));
    }

    /** How many jobs run at once, over all queues: from 1, the default, to 10,000. */
    @CanIgnoreReturnValue
    public Builder concurrency(int concurrency) {
      this.concurrency = (int) Limits.between(concurrency, 1, 10_000, "concurrency");
      return this;
    }

    /**
     * Runs handlers on this executor, which the worker never shuts down. A job that gets no thread
     * within half a second is handed back.
     */
    @CanIgnoreReturnValue
    public Builder executor(Executor executor) {
      this.executor = requireNonNull(executor, "executor");
      return this;
    }

    /** Interrupts a handler that has run this long, and fails its attempt. No limit by default. */
    @CanIgnoreReturnValue
    public Builder timeLimit(Duration timeLimit) {
      this.timeLimit =
          Limits.between(
              timeLimit, Duration.ofMillis(1), Duration.ofDays(365), "time limit of a job");
      return this;
    }

    /** How long {@link Worker#close()} waits for running jobs: 20 s by default. */
    @CanIgnoreReturnValue
    public Builder gracePeriod(Duration gracePeriod) {
      this.gracePeriod =
          Limits.between(gracePeriod, Duration.ZERO, Duration.ofDays(365), "grace period");
      return this;
    }

    /** Adds a listener, which is called on the handler's thread after each run. */
    @CanIgnoreReturnValue
    public Builder onOutcome(Consumer<JobEvent> listener) {
      listeners.add(requireNonNull(listener, "listener"));
      return this;
    }

    /** Starts to work. It does not wait for Redis. */
    public Worker start() {
      checkState(!served.isEmpty(), "The worker has no queue: call serve first");
      Worker worker = new Worker(this);
      worker.slots.open(concurrency);
      Consumers.of(worker.backend).add(worker, worker::close);
      worker.sessions.forEach(session -> session.start(true));
      return worker;
    }

    private Builder add(Served<?> next) {
      requireNonNull(next.handler(), "handler");
      QueueKeys keys = next.queue().keys;
      for (Served<?> earlier : served) {
        checkArgument(
            earlier.queue().keys.backend().equals(keys.backend()),
            "The queue %s is from another Recipes than the worker's other queues",
            keys.name());
        checkArgument(
            !earlier.queue().keys.equals(keys),
            "The worker already serves the queue %s",
            keys.name());
        checkArgument(
            (earlier.weight() == 0) == (next.weight() == 0),
            "Give a weight to all of a worker's queues, or to none");
      }
      served.add(next);
      return this;
    }
  }
}
