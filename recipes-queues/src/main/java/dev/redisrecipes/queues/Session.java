package dev.redisrecipes.queues;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redisrecipes.spi.Alarm;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Futures;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.Wakeups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One consumer's dealings with one queue, on a thread of its own. It has one lease for all the jobs
 * that it holds, and takes numbered turns, each of which renews the lease, reports verdicts and
 * claims jobs. What finishes during a turn goes with the next, which is all the batching there is.
 */
final class Session implements Wakeups.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final Script LEAVE = Script.load(Session.class, "leave", Effect.REPEATABLE);
  private static final long RECHECK_INTERVAL = SECONDS.toNanos(1);
  private static final long PAUSE_AFTER_FAILURE = MILLISECONDS.toNanos(200);

  final JobMeters meters;
  private final QueueKeys queue;
  private final Backend backend;
  private final Policy policy;
  private final Demand demand;
  private final Thread thread;
  private final Alarm expiry;
  private final Set<Claim> held = ConcurrentHashMap.newKeySet();
  private final Queue<Claim> reported = new ConcurrentLinkedQueue<>();
  private final Queue<CompletableFuture<Boolean>> rechecks = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private volatile long heldUntil = System.nanoTime();
  private final AtomicBoolean ticking = new AtomicBoolean();
  private volatile boolean tickFailed;
  private volatile boolean hinted;
  private volatile boolean abandoned;

  // The rest belongs to the session's thread.
  private final List<CompletableFuture<Boolean>> rechecksUnderWay = new ArrayList<>();
  private String id = "";
  private long serial;
  private boolean firstTurnWasInDoubt;
  private @Nullable Turn unanswered;
  private long nextTurn = System.nanoTime();

  Session(QueueKeys queue, Policy policy, Demand demand) {
    this.queue = queue;
    this.backend = queue.backend();
    this.meters = new JobMeters(queue);
    this.policy = policy;
    this.demand = demand;
    this.thread = new Thread(null, this::run, "recipes-queue-" + queue.name(), 0, false);
    this.thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
    this.expiry = backend.timers().alarm(this::watchLease);
  }

  void start(boolean keepsJvmAlive) {
    begin();
    backend.wakeups().expectHints();
    thread.setDaemon(!keepsJvmAlive);
    thread.start();
  }

  boolean hasLease() {
    return heldUntil - System.nanoTime() > 0;
  }

  void report(Claim claim) {
    reported.add(claim);
    if (ended.isDone()) {
      claim.recorded.complete(false);
    }
  }

  void wake() {
    LockSupport.unpark(thread);
  }

  void callBack(Runnable userCode) {
    backend.timers().callBack(userCode);
  }

  /** Tells every handler to stop. */
  void loseAll() {
    held.forEach(Claim::lose);
  }

  /** Hands back what is held. The demand must be over, so that the session then ends. */
  void handBackAll() {
    held.forEach(claim -> claim.overrule(Verdict.HAND_BACK));
    wake();
  }

  /**
   * Gives the session until this {@code nanoTime} to end in order. Then its jobs return when its
   * lease runs out.
   */
  void awaitEnd(long deadline) {
    Futures.awaitEnd(ended, Duration.ofNanos(deadline - System.nanoTime()));
    abandoned = true;
    wake();
  }

  @Override
  public void onHint(String hint) {
    hinted = true;
    wake();
  }

  @Override
  public CompletableFuture<?> recheck() {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    rechecks.add(done);
    onHint("");
    if (ended.isDone()) {
      done.complete(true);
    }
    return done;
  }

  private void run() {
    try {
      while (!abandoned && !(unanswered == null && held.isEmpty() && demand.isOver())) {
        long untilNext = nextTurn - System.nanoTime();
        if (untilNext <= 0
            || hinted
            || (unanswered == null && (!reported.isEmpty() || demand.wantsJobs()))) {
          takeTurn();
        } else {
          Thread.interrupted();
          LockSupport.parkNanos(this, untilNext);
        }
      }
      leave();
    } finally {
      backend.wakeups().stopListening(id);
      ended.complete(true);
      loseAll();
      reported.forEach(claim -> claim.recorded.complete(false));
      rechecksUnderWay.addAll(rechecks);
      finishRechecks();
    }
  }

  private void begin() {
    backend.wakeups().stopListening(id);
    id = backend.newId();
    serial = 0;
    firstTurnWasInDoubt = false;
    backend.wakeups().listen(id, this);
  }

  private void takeTurn() {
    hinted = false;
    for (var recheck = rechecks.poll(); recheck != null; recheck = rechecks.poll()) {
      rechecksUnderWay.add(recheck);
    }
    boolean isRepeat = unanswered != null;
    int wanted = isRepeat ? 0 : demand.reserve(Turn.MOST_JOBS);
    Turn turn = unanswered != null ? unanswered : newTurn();
    long sentAt = System.nanoTime();
    Reply reply;
    try {
      reply = backend.run(turn.toCall(queue, policy, wanted));
    } catch (RuntimeException e) {
      if (!isRepeat) {
        LOG.warn("Cannot reach queue {}, and will keep trying: {}", queue.name(), e.getMessage());
      }
      failed(turn, wanted, e);
      return;
    }
    unanswered = null;
    firstTurnWasInDoubt |= serial == 1 && (isRepeat || reply.wasInDoubt());
    boolean stands = reply.size() > 0;
    if (stands) {
      answered(Turn.Answer.of(queue, reply), wanted, sentAt);
    } else {
      startOver(turn, wanted);
    }
    turn.settled.forEach(claim -> claim.recorded.complete(stands));
  }

  private Turn newTurn() {
    List<Claim> settled = new ArrayList<>();
    while (settled.size() < Turn.MOST_JOBS && !reported.isEmpty()) {
      Claim claim = reported.remove();
      if (held.remove(claim)) {
        settled.add(claim);
      } else {
        claim.recorded.complete(false);
      }
    }
    return new Turn(id, ++serial, settled, held);
  }

  private void answered(Turn.Answer answer, int wanted, long sentAt) {
    long lease = policy.lease().toNanos();
    if (!hasLease()) {
      loseAll();
    }
    // A tenth is left for the error of the clocks.
    heldUntil = sentAt + lease - lease / 10;
    List<Claim> claims = new ArrayList<>(answer.jobs().size());
    long claimedAt = meters.now();
    answer.jobs().forEach(job -> claims.add(new Claim(job, this, claimedAt)));
    held.addAll(claims);
    expiry.ringBy(heldUntil);
    if (claims.size() > wanted) {
      // They answer a turn that failed, whose room has been given away.
      claims.forEach(Claim::handBack);
      claims.clear();
    }
    demand.deliver(wanted, claims, answer.dry());

    long now = System.nanoTime();
    nextTurn =
        now
            + Math.min(
                answer.nanosUntilMore(), Math.min(RECHECK_INTERVAL, sentAt + lease / 3 - now));
    if (answer.scheduleIsDue() && !tickFailed) {
      tickSchedules();
    } else if (answer.nanosUntilMore() > 0) {
      finishRechecks();
    }
  }

  /** On another thread, since ticks may be slow to fail while the lease needs renewing. */
  private void tickSchedules() {
    if (!ticking.compareAndSet(false, true)) {
      return;
    }
    backend
        .timers()
        .after(
            Duration.ZERO,
            () -> {
              tickFailed = !new Schedules(queue).tick();
              onHint("");
              backend
                  .timers()
                  .after(
                      Duration.ofNanos(tickFailed ? RECHECK_INTERVAL : 0),
                      () -> {
                        tickFailed = false;
                        ticking.set(false);
                        onHint("");
                      });
            });
  }

  private void failed(Turn turn, int wanted, RuntimeException failure) {
    unanswered = turn;
    nextTurn = System.nanoTime() + PAUSE_AFTER_FAILURE;
    demand.failed(wanted, failure);
    Stream.concat(turn.settled.stream(), reported.stream())
        .forEach(claim -> claim.recorded.completeExceptionally(failure));
    finishRechecks();
  }

  /** Redis has ended the session, and given its jobs to others. */
  private void startOver(Turn turn, int wanted) {
    int jobs = held.size() + turn.settled.size();
    if (jobs > 0) {
      LOG.warn("Lost the lease on {} jobs of queue {}, which will run again", jobs, queue.name());
    }
    heldUntil = System.nanoTime();
    loseAll();
    held.clear();
    begin();
    nextTurn = System.nanoTime();
    demand.deliver(wanted, List.of(), false);
  }

  private void watchLease() {
    if (!hasLease()) {
      loseAll();
    } else if (!ended.isDone()) {
      expiry.ringBy(heldUntil);
    }
  }

  private void finishRechecks() {
    rechecksUnderWay.forEach(recheck -> recheck.complete(true));
    rechecksUnderWay.clear();
  }

  private void leave() {
    if (abandoned || serial == 0) {
      return;
    }
    try {
      backend.run(
          queue
              .call(LEAVE)
              .arg(id)
              .arg(firstTurnWasInDoubt ? Packed.micros(backend.timeLimit()) : 0));
    } catch (RuntimeException e) {
      LOG.debug("Left a session of queue {} to expire", queue.name(), e);
    }
  }
}
