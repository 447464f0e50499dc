package dev.redisrecipes.social;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.spi.Alarm;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.Wakeups;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the listeners of one chat in this process wait on. Redis records the process for each
 * subject as a lease, and sends it a hint at each change. Once a second it also reads which
 * subjects have changed, at one command a partition however many listen.
 */
final class Watches implements Wakeups.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(Chat.class);
  private static final Script WATCH = Script.load(Watches.class, "watch", Effect.REPEATABLE);
  private static final long LEASE_MILLIS = 120_000;
  private static final long RENEWAL_INTERVAL = MILLISECONDS.toNanos(LEASE_MILLIS / 4);
  private static final int SUBJECTS_IN_A_SCRIPT = 100;
  private static final int MOST_ACTIVE = 1000;
  private static final int MOST_THREADS = 64;

  private final Spread spread;
  private final String id;
  private final Alarm checking;
  private final SetMultimap<Subject, ChatSubscription> waiting = HashMultimap.create();
  private final Map<Key, Long> lastSeen = new ConcurrentHashMap<>();
  private final Queue<Runnable> ready = new ArrayDeque<>();
  private int threads;
  private volatile long renewAt = System.nanoTime() + RENEWAL_INTERVAL;

  private Watches(Spread spread) {
    this.spread = spread;
    this.id = spread.backend.newId();
    this.checking = spread.backend.timers().alarm(this::check);
  }

  static Watches of(Spread spread) {
    return spread.backend.shared(
        List.of(Watches.class, spread.partitions), () -> new Watches(spread));
  }

  /** Has the hourly sweep forget crashed processes that listened for a user. */
  static void sweepAfterCrashes(Backend backend, String kind) {
    backend
        .sweeper()
        .register(
            kind,
            key -> {
              if (key.toString().contains("}:" + Subject.USER_PART + ":")) {
                backend.run(WATCH.call(key).arg("").arg(0));
              }
            });
  }

  /** From its return on, every change of these subjects reaches the subscription. */
  void add(ChatSubscription subscription, Collection<Subject> subjects) {
    synchronized (this) {
      boolean wasIdle = waiting.isEmpty();
      subjects.forEach(subject -> waiting.put(subject, subscription));
      if (wasIdle && !waiting.isEmpty()) {
        spread.backend.wakeups().listen(id, this);
      }
    }
    spread.backend.wakeups().expectHints();
    checkSoon();
    record(subjects, LEASE_MILLIS);
  }

  void remove(ChatSubscription subscription, Collection<Subject> subjects) {
    List<Subject> unwanted;
    synchronized (this) {
      subjects.forEach(subject -> waiting.remove(subject, subscription));
      unwanted = subjects.stream().filter(subject -> !waiting.containsKey(subject)).toList();
      if (waiting.isEmpty()) {
        spread.backend.wakeups().stopListening(id);
      }
    }
    try {
      record(unwanted, 0);
    } catch (RecipesException | IllegalStateException e) {
      LOG.debug("Left a listener's leases to expire", e);
    }
    // Another listener may have come for one of them, and its lease gone with ours.
    if (unwanted.stream().anyMatch(this::isWanted)) {
      renewAt = System.nanoTime();
      checking.ringBy(renewAt);
    }
  }

  /** Runs a listener's turn on one of a bounded number of threads. */
  synchronized void run(Runnable turn) {
    ready.add(turn);
    if (threads < MOST_THREADS) {
      threads++;
      spread.backend.timers().callBack(this::runReady);
    }
  }

  @Override
  public void onHint(String hint) {
    signal(Subject.of(hint));
  }

  @Override
  public CompletableFuture<?> recheck() {
    renewAt = System.nanoTime();
    return CompletableFuture.runAsync(
        this::check, task -> spread.backend.timers().after(Duration.ZERO, task));
  }

  private void runReady() {
    for (Runnable turn = nextTurn(); turn != null; turn = nextTurn()) {
      turn.run();
    }
  }

  private synchronized @Nullable Runnable nextTurn() {
    if (ready.isEmpty()) {
      threads--;
    }
    return ready.poll();
  }

  private void check() {
    synchronized (this) {
      if (waiting.isEmpty()) {
        return;
      }
    }
    checkSoon();
    long due = renewAt;
    try {
      if (System.nanoTime() - due >= 0) {
        renewAt = System.nanoTime() + RENEWAL_INTERVAL;
        record(subjects(), LEASE_MILLIS);
      }
      signalActive();
    } catch (RecipesException | IllegalStateException e) {
      // A failover may have lost leases, so they are renewed as soon as Redis is back.
      renewAt = System.nanoTime();
      LOG.debug("Could not look for new messages", e);
    }
  }

  private void checkSoon() {
    checking.ringBy(System.nanoTime() + SECONDS.toNanos(1));
  }

  private void signalActive() {
    List<Key> partitions = spread.partitions.all();
    Iterator<Reply> replies =
        spread.readAll(Lists.transform(partitions, this::readActive)).iterator();
    for (Key partition : partitions) {
      List<List<Reply>> changes = Lists.partition(replies.next().flatItems(), 2);
      for (List<Reply> change : changes) {
        signal(Subject.of(change.get(0).asText()));
        lastSeen.put(partition, (long) change.get(1).asDouble());
      }
      if (changes.size() == MOST_ACTIVE) {
        subjects().stream()
            .filter(each -> spread.partitionOf(each.id()).equals(partition))
            .forEach(this::signal);
      }
    }
  }

  private Call readActive(Key partition) {
    return Call.command(Effect.FRESH_READ, "ZRANGEBYSCORE")
        .key(Subject.activeIn(partition))
        .arg("(" + lastSeen.getOrDefault(partition, 0L))
        .arg("+inf")
        .arg("WITHSCORES");
  }

  /** Stores leases, and signals each subject that had none, since its changes went unnoticed. */
  private void record(Collection<Subject> subjects, long millis) {
    List<List<Subject>> batches = spread.batches(subjects, Subject::id, SUBJECTS_IN_A_SCRIPT);
    List<Call> calls =
        Lists.transform(
            batches,
            batch ->
                WATCH
                    .call(Lists.transform(batch, each -> each.hashIn(spread)))
                    .arg(id)
                    .arg(millis));
    Iterator<Reply> replies = spread.writeAll(calls).iterator();
    for (List<Subject> batch : batches) {
      Reply hadLease = replies.next();
      for (int i = 0; i < batch.size(); i++) {
        if (hadLease.get(i).asLong() == 0 || hadLease.wasInDoubt()) {
          signal(batch.get(i));
        }
      }
    }
  }

  private void signal(Subject subject) {
    List<ChatSubscription> subscriptions;
    synchronized (this) {
      subscriptions = List.copyOf(waiting.get(subject));
    }
    subscriptions.forEach(subscription -> subscription.signal(List.of(subject)));
  }

  private synchronized List<Subject> subjects() {
    return List.copyOf(waiting.keySet());
  }

  private synchronized boolean isWanted(Subject subject) {
    return waiting.containsKey(subject);
  }
}
