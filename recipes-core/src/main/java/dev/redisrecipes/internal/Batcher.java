package dev.redisrecipes.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * Turns concurrent items into batches, two at a time: one is answered while the next is gathered.
 *
 * <p>A caller that finds nothing under way does its own items on its own thread, and pays for no
 * hand-over. Batches run only on our threads, so a caller that is interrupted, which closes a
 * virtual thread's socket, harms nobody else's item.
 */
public final class Batcher<T> {
  static final long MOST_BYTES = 256 << 10;
  private static final int LANES = 2;

  private final int mostItems;
  private final ToLongFunction<T> bytes;
  private final Consumer<List<T>> work;
  private final Threads threads;
  private final Queue<T> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicInteger busyLanes = new AtomicInteger();

  public Batcher(int mostItems, ToLongFunction<T> bytes, Consumer<List<T>> work, Threads threads) {
    this.mostItems = mostItems;
    this.bytes = bytes;
    this.work = work;
    this.threads = threads;
  }

  public boolean runHereIfIdle(List<T> items) {
    if (!waiting.isEmpty() || !takeLane()) {
      return false;
    }
    try {
      work.accept(items);
    } finally {
      busyLanes.decrementAndGet();
      startDrainer();
    }
    return true;
  }

  public void submit(List<T> items) {
    waiting.addAll(items);
    startDrainer();
  }

  private void startDrainer() {
    // After close the work fails at once, but it has to run for callers to learn that.
    if (!waiting.isEmpty() && takeLane() && !threads.work(this::drain)) {
      drain();
    }
  }

  private boolean takeLane() {
    for (int busy = busyLanes.get(); busy < LANES; busy = busyLanes.get()) {
      if (busyLanes.compareAndSet(busy, busy + 1)) {
        return true;
      }
    }
    return false;
  }

  private void drain() {
    try {
      for (List<T> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
        work.accept(batch);
      }
    } finally {
      busyLanes.decrementAndGet();
      startDrainer();
    }
  }

  private List<T> nextBatch() {
    List<T> batch = new ArrayList<>();
    long size = 0;
    while (batch.size() < mostItems && size < MOST_BYTES) {
      T item = waiting.poll();
      if (item == null) {
        break;
      }
      batch.add(item);
      size += bytes.applyAsLong(item);
    }
    return batch;
  }
}
