package dev.redisrecipes.queues;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Codec;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Payloads;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A reliable queue of jobs, with priorities, delays, retries and schedules.
 *
 * <ul>
 *   <li><b>Delivery.</b> An accepted job is delivered at least once, whoever crashes, and to one
 *       worker at a time. It is kept until it completes or is deleted, as a dead letter if need be.
 *   <li><b>Order.</b> Higher priority first, then in the order in which jobs fell due. No job runs
 *       early by the server's clock. Any worker promotes what is due.
 *   <li><b>Failures.</b> A lost reply is retried and applies once. Adds, claims and
 *       acknowledgements count only once a replica has them. A full Redis refuses new jobs and can
 *       still be drained.
 *   <li><b>Cost.</b> A queue is two keys in one slot, with no TTL that eviction could act on. An
 *       idle worker holds no connection, and asks once a second in case a wake-up was lost.
 *   <li><b>Not promised.</b> A worker can die after the work and before the acknowledgement, so
 *       make handlers idempotent, for example on {@link Job#id}.
 * </ul>
 *
 * <pre>{@code
 * JobQueue<Email> mail = JobQueue.of(recipes, "mail", Email.class);
 * mail.add(email);
 * Worker worker = mail.work(8, job -> send(job.payload()));
 * }</pre>
 */
public final class JobQueue<T> {
  final QueueKeys keys;
  final Codec<T> codec;
  final Policy policy;
  private final Additions additions;
  private final Inventory<T> inventory;
  private final Schedules schedules;

  private JobQueue(QueueKeys keys, Codec<T> codec, Policy policy) {
    this.keys = keys;
    this.codec = codec;
    this.policy = policy;
    this.additions = Additions.of(keys);
    this.inventory = new Inventory<>(keys, codec);
    this.schedules = new Schedules(keys);
    QueueGauges.watch(keys, inventory);
  }

  /** The queue of this name, with a lease of 15 s, and 14 attempts over one to two hours. */
  public static <T> JobQueue<T> of(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, type).build();
  }

  public static <T> JobQueue<T> of(Recipes recipes, String name, Codec<T> codec) {
    return builder(recipes, name, codec).build();
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, recipes.backend().codec(type));
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Codec<T> codec) {
    return new Builder<>(QueueKeys.of(recipes.backend(), name), requireNonNull(codec, "codec"));
  }

  public String name() {
    return keys.name();
  }

  /** Adds a job, and returns its id. */
  @CanIgnoreReturnValue
  public String add(T payload) {
    return add(payload, JobOptions.defaults());
  }

  @CanIgnoreReturnValue
  public String add(T payload, JobOptions options) {
    return additions.add(newJob(payload, options));
  }

  /**
   * Checks and encodes a job now, and returns what adds it: for adding it after a commit, when it
   * would be too late to refuse it.
   */
  public Runnable prepare(T payload, JobOptions options) {
    Additions.NewJob job = newJob(payload, options);
    return () -> additions.add(job);
  }

  /**
   * Adds jobs in order, and returns their ids. All are encoded first. Many go in several steps, and
   * a failure says how many were added before it.
   */
  @CanIgnoreReturnValue
  public List<String> addAll(Collection<? extends T> payloads) {
    return addAll(payloads, JobOptions.defaults());
  }

  @CanIgnoreReturnValue
  public List<String> addAll(Collection<? extends T> payloads, JobOptions options) {
    checkArgument(
        options.id.isEmpty() || payloads.size() < 2,
        "Several jobs cannot share the id %s: pass a function that gives each its options",
        options.id);
    return addAll(payloads, payload -> options);
  }

  /**
   * As {@link #addAll(Collection)}, with options for each job. With ids of your own it is safe to
   * call again.
   */
  @CanIgnoreReturnValue
  public List<String> addAll(
      Collection<? extends T> payloads, Function<? super T, JobOptions> options) {
    return additions.addAll(
        payloads.stream().map(payload -> newJob(payload, options.apply(payload))).toList());
  }

  /**
   * Starts a worker that runs up to this many jobs at once. {@link Worker#builder} has more
   * settings.
   */
  public Worker work(int concurrency, JobHandler<T> handler) {
    return Worker.builder().concurrency(concurrency).serve(this, handler).start();
  }

  /**
   * Claims the next job, waiting up to {@code wait} for one. An outage that lasts until then is an
   * exception.
   */
  public Optional<Delivery<T>> poll(Duration wait) throws InterruptedException {
    long deadline = System.nanoTime() + Limits.waitNanos(wait);
    Pollers pollers = Pollers.of(keys, policy);
    for (Optional<Claim> next = pollers.poll(deadline);
        next.isPresent();
        next = pollers.poll(deadline)) {
      Claim claim = next.get();
      try {
        return Optional.of(new Delivery<>(claim, claim.job.decode(codec), policy));
      } catch (RuntimeException | Error e) {
        Verdict verdict = claim.settle(Verdict.bury(e));
        claim.send();
        Attempts.log(claim.job, verdict);
      }
    }
    return Optional.empty();
  }

  /** The job with this id, unless it has completed or been deleted. */
  public Optional<JobInfo<T>> find(String id) {
    return inventory.find(id);
  }

  /** Deletes a job that is not running, dead letters included, and frees its id. */
  @CanIgnoreReturnValue
  public CancelResult cancel(String id) {
    return inventory
        .change(
            id, Inventory.Change.DELETE, Due.NOW, JobState.WAITING, JobState.DELAYED, JobState.DEAD)
        .map(state -> state == JobState.RUNNING ? CancelResult.RUNNING : CancelResult.CANCELLED)
        .orElse(CancelResult.NOT_FOUND);
  }

  /** Makes a waiting or delayed job due this long from now. */
  @CanIgnoreReturnValue
  public RescheduleResult reschedule(String id, Duration delay) {
    return reschedule(id, Due.after(delay));
  }

  @CanIgnoreReturnValue
  public RescheduleResult reschedule(String id, Instant dueTime) {
    return reschedule(id, Due.at(dueTime));
  }

  /**
   * Up to 1,000 jobs of a state: waiting and delayed ones in the order of their turn, and dead
   * letters oldest first. A page of large jobs is shorter.
   */
  public Page<JobInfo<T>> jobs(JobState state, int size) {
    return inventory.page(state, size, null);
  }

  public Page<JobInfo<T>> jobs(JobState state, int size, String cursor) {
    return inventory.page(state, size, requireNonNull(cursor, "The cursor is null"));
  }

  public QueueCounts counts() {
    return inventory.counts();
  }

  /** Gives a dead letter all its attempts anew. Returns false if there is none with this id. */
  @CanIgnoreReturnValue
  public boolean retryDead(String id) {
    return changeDead(id, Inventory.Change.REVIVE);
  }

  /** Retries the dead letters that there are now, and returns how many. */
  @CanIgnoreReturnValue
  public long retryAllDead() {
    return inventory.changeAll(JobState.DEAD, Inventory.Change.REVIVE);
  }

  /** Returns false if there is no dead letter with this id. */
  @CanIgnoreReturnValue
  public boolean deleteDead(String id) {
    return changeDead(id, Inventory.Change.DELETE);
  }

  /**
   * Deletes the delayed and waiting jobs, in steps, and returns how many. Running jobs, dead
   * letters and schedules stay.
   */
  @CanIgnoreReturnValue
  public long clear() {
    return clear(JobState.DELAYED) + clear(JobState.WAITING);
  }

  /** Deletes the jobs of any state but {@code RUNNING}, in steps, and returns how many. */
  @CanIgnoreReturnValue
  public long clear(JobState state) {
    return inventory.changeAll(state, Inventory.Change.DELETE);
  }

  /**
   * Stops all workers from claiming, and schedules from ticking. Running jobs finish, and jobs can
   * still be added.
   */
  public void pause() {
    inventory.setPaused(true);
  }

  public void resume() {
    inventory.setPaused(false);
  }

  /**
   * Adds a job at each tick, once however many instances declare it. It replaces a schedule of this
   * name; if the rule is the same, the ticks stay as they were. Ticks that pass while no worker
   * runs make one job in all.
   */
  public void schedule(String name, Schedule schedule, T payload) {
    schedule(name, schedule, payload, 0);
  }

  public void schedule(String name, Schedule schedule, T payload, int priority) {
    schedules.declare(name, schedule, Payloads.encode(codec, payload), priority);
  }

  /** Removes a schedule, but not the jobs that it has made. Returns false if there was none. */
  @CanIgnoreReturnValue
  public boolean unschedule(String name) {
    return schedules.remove(name);
  }

  /** Up to 1,000 schedules, by name. */
  public Page<ScheduleInfo> schedules(int size) {
    return schedules.page(size, null);
  }

  public Page<ScheduleInfo> schedules(int size, String cursor) {
    return schedules.page(size, requireNonNull(cursor, "The cursor is null"));
  }

  private Additions.NewJob newJob(T payload, JobOptions options) {
    return new Additions.NewJob(
        Payloads.encode(codec, payload), requireNonNull(options, "The options are null"));
  }

  private RescheduleResult reschedule(String id, Due due) {
    return inventory
        .change(id, Inventory.Change.RESCHEDULE, due, JobState.WAITING, JobState.DELAYED)
        .map(
            state ->
                switch (state) {
                  case WAITING, DELAYED -> RescheduleResult.RESCHEDULED;
                  case RUNNING -> RescheduleResult.RUNNING;
                  case DEAD -> RescheduleResult.DEAD;
                })
        .orElse(RescheduleResult.NOT_FOUND);
  }

  private boolean changeDead(String id, Inventory.Change change) {
    return inventory.change(id, change, Due.NOW, JobState.DEAD).equals(Optional.of(JobState.DEAD));
  }

  /**
   * The settings of a handle, which its workers and polls use. Handles of one name may differ in
   * them.
   */
  public static final class Builder<T> {
    private final QueueKeys keys;
    private final Codec<T> codec;
    private Duration lease = Policy.DEFAULT.lease();
    private int attempts = Policy.DEFAULT.attempts();
    private Duration firstBackoff = Policy.DEFAULT.firstBackoff();
    private Duration longestBackoff = Policy.DEFAULT.longestBackoff();
    private int lostLeases = Policy.DEFAULT.lostLeases();

    private Builder(QueueKeys keys, Codec<T> codec) {
      this.keys = keys;
      this.codec = codec;
    }

    /**
     * How long a dead worker keeps its jobs, and a live one can be cut off: 100 ms or more, 15 s by
     * default.
     */
    @CanIgnoreReturnValue
    public Builder<T> lease(Duration lease) {
      this.lease = Limits.between(lease, Duration.ofMillis(100), Duration.ofDays(365), "lease");
      return this;
    }

    /** How many failures make a job a dead letter: 14 by default. */
    @CanIgnoreReturnValue
    public Builder<T> attempts(int attempts) {
      this.attempts = (int) Limits.between(attempts, 1, Integer.MAX_VALUE, "count of attempts");
      return this;
    }

    /**
     * The pause after a failure doubles from {@code first} to {@code longest}, less a random share
     * of up to half: 1 s and 1 h by default.
     */
    @CanIgnoreReturnValue
    public Builder<T> backoff(Duration first, Duration longest) {
      firstBackoff = Limits.between(first, Duration.ZERO, Duration.ofDays(365), "first backoff");
      longestBackoff = Limits.between(longest, first, Duration.ofDays(365), "longest backoff");
      return this;
    }

    /**
     * How often in a row a job's worker may die before it becomes a dead letter: from 3 to 100, 5
     * by default.
     */
    @CanIgnoreReturnValue
    public Builder<T> lostLeases(int lostLeases) {
      this.lostLeases = (int) Limits.between(lostLeases, 3, 100, "count of lost leases");
      return this;
    }

    public JobQueue<T> build() {
      return new JobQueue<>(
          keys, codec, new Policy(lease, attempts, firstBackoff, longestBackoff, lostLeases));
    }
  }
}
