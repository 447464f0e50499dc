package dev.redisrecipes.web;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Futures;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Partitions;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import dev.redisrecipes.spi.Wakeups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One term of the instance that refreshes a {@link RowCache}: it finds due rows, and loads them.
 */
final class RowRefresh implements Wakeups.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(RowRefresh.class);
  private static final Script DUE = Script.load(RowRefresh.class, "rows/due", Effect.REPEATABLE);
  private static final Script STORE =
      Script.load(RowRefresh.class, "rows/store", Effect.REPEATABLE);
  private static final long RECHECK_MILLIS = 1000;
  private static final int ROWS_PER_LOOK = 32;

  /**
   * A row that was due when the server's clock read {@code micros}, no later than {@code nanoTime}.
   */
  private record Due(Key partition, String id, long since, long micros, long nanoTime) {
    long serverMicrosNow() {
      return micros + NANOSECONDS.toMicros(System.nanoTime() - nanoTime);
    }
  }

  private final Backend backend;
  private final Partitions partitions;
  private final RowCache.Loader<byte[]> loader;
  private final int threads;
  private final String id;
  private final Semaphore freeThreads;
  private final RateLimiter warnings = RateLimiter.create(1.0 / 60);
  private final Set<String> loading = ConcurrentHashMap.newKeySet();

  /**
   * Guarded by this, as are the next two. It has the {@code nanoTime} of each partition's next
   * look.
   */
  private final Map<Key, Long> nextLook = new HashMap<>();

  private final Set<Thread> loaders = new HashSet<>();
  private boolean over;

  RowRefresh(Backend backend, Partitions partitions, RowCache.Loader<byte[]> loader, int threads) {
    this.backend = backend;
    this.partitions = partitions;
    this.loader = loader;
    this.threads = threads;
    this.id = backend.newId();
    this.freeThreads = new Semaphore(threads);
  }

  /** Works until it is interrupted, and returns once its loads have ended. */
  void run() throws InterruptedException {
    partitions.beforeWrite();
    backend.wakeups().listen(id, this);
    try {
      backend.wakeups().expectHints();
      lookEverywhere();
      while (true) {
        for (Due row : dueIn(awaitLooks())) {
          freeThreads.acquire();
          loading.add(row.id());
          backend.timers().callBack(() -> refresh(row));
        }
      }
    } finally {
      backend.wakeups().stopListening(id);
      stopLoads();
    }
  }

  @Override
  public void onHint(String partition) {
    lookWithin(partitions.all().get(Integer.parseInt(partition)), 0);
  }

  @Override
  public CompletableFuture<?> recheck() {
    lookEverywhere();
    return CompletableFuture.completedFuture(true);
  }

  private void lookEverywhere() {
    partitions.all().forEach(partition -> lookWithin(partition, 0));
  }

  private synchronized void lookWithin(Key partition, long millis) {
    long time = System.nanoTime() + MILLISECONDS.toNanos(Math.min(millis, RECHECK_MILLIS));
    nextLook.merge(partition, time, (a, b) -> a - b < 0 ? a : b);
    notifyAll();
  }

  private synchronized List<Key> awaitLooks() throws InterruptedException {
    while (!Thread.interrupted()) {
      long now = System.nanoTime();
      List<Key> ready = List.copyOf(Maps.filterValues(nextLook, time -> time - now <= 0).keySet());
      if (!ready.isEmpty()) {
        ready.forEach(key -> nextLook.put(key, now + MILLISECONDS.toNanos(RECHECK_MILLIS)));
        return ready;
      }
      NANOSECONDS.timedWait(
          this, nextLook.values().stream().mapToLong(time -> time - now).min().orElseThrow());
    }
    throw new InterruptedException();
  }

  /** The longest overdue come first. A partition that fails holds up no other. */
  private List<Due> dueIn(List<Key> some) {
    // A load that ends during the look may still show as due.
    Set<String> busy = Set.copyOf(loading);
    Map<Key, CompletableFuture<Reply>> looks = new HashMap<>();
    for (Key partition : some) {
      Call call = DUE.call(RowCache.keysOf(partition)).arg(id).arg(threads + ROWS_PER_LOOK);
      looks.put(partition, backend.submit(call.within(Duration.ofMillis(RECHECK_MILLIS))));
    }
    List<Due> due = new ArrayList<>();
    looks.forEach(
        (partition, look) -> {
          try {
            collect(partition, Futures.join(look), busy, due);
          } catch (RecipesException e) {
            if (warnings.tryAcquire()) {
              LOG.warn("Cannot look for due rows just now: {}", e.getMessage());
            }
          }
        });
    due.sort(Comparator.comparingLong(Due::since));
    return due;
  }

  private void collect(Key partition, Reply look, Set<String> busy, List<Due> due) {
    long micros = look.get(0).asLong();
    for (List<Reply> entry : Lists.partition(look.get(1).items(), 2)) {
      Due row =
          new Due(
              partition, entry.get(0).asText(), entry.get(1).asLong(), micros, System.nanoTime());
      if (row.since() > micros / 1000) {
        lookWithin(partition, row.since() - micros / 1000);
        return;
      } else if (!busy.contains(row.id())) {
        due.add(row);
      }
    }
    if (look.get(1).size() == 2 * (threads + ROWS_PER_LOOK)) {
      lookWithin(partition, 0);
    }
  }

  private void refresh(Due row) {
    long dueIn = RECHECK_MILLIS;
    try {
      Call store =
          STORE.call(RowCache.keysOf(row.partition())).arg(row.id()).arg(row.serverMicrosNow());
      if (load(row, store)) {
        dueIn = backend.run(store).asLong();
      }
    } catch (RecipesException e) {
      LOG.warn("Cannot store the row {}: {}", row.id(), e.getMessage());
    } finally {
      loading.remove(row.id());
      lookWithin(row.partition(), dueIn);
      freeThreads.release();
    }
  }

  /** Adds the load's outcome to the call, and returns false if the term ended and spoilt it. */
  private boolean load(Due row, Call store) {
    if (!enter()) {
      return false;
    }
    try {
      loader
          .load(row.id())
          .ifPresentOrElse(value -> store.arg("FOUND").arg(value), () -> store.arg("NONE"));
    } catch (Exception | Error e) {
      if (isOver()) {
        return false;
      }
      LOG.warn("Could not load the row {} of {}", row.id(), row.partition(), e);
      store.arg("FAILED");
    } finally {
      leave();
    }
    return true;
  }

  private synchronized boolean enter() {
    return !over && loaders.add(Thread.currentThread());
  }

  private synchronized void leave() {
    loaders.remove(Thread.currentThread());
    Thread.interrupted();
  }

  private synchronized boolean isOver() {
    return over;
  }

  private void stopLoads() {
    synchronized (this) {
      over = true;
      loaders.forEach(Thread::interrupt);
    }
    var unused =
        Uninterruptibles.tryAcquireUninterruptibly(freeThreads, threads, backend.timeLimit());
  }
}
