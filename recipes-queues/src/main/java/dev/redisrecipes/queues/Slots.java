package dev.redisrecipes.queues;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.List;

/**
 * Shares a worker's concurrency among its queues. A job is claimed only for a slot that is free, so
 * none waits here while another worker is idle.
 */
final class Slots {
  /** One queue's part. The slots guard its fields. */
  static final class Share {
    private final int weight;
    private final Runnable onRoom;
    private volatile int room;
    private boolean dry;
    private long credit;

    private Share(int weight, Runnable onRoom) {
      this.weight = weight;
      this.onRoom = onRoom;
    }

    boolean hasRoom() {
      return room > 0;
    }
  }

  private final List<Share> shares = new ArrayList<>();
  private int free;
  private int inUse;
  private volatile boolean closed;

  /** A weight of 0 for every queue means strict order. */
  synchronized Share addShare(int weight, Runnable onRoom) {
    Share share = new Share(weight, onRoom);
    shares.add(share);
    return share;
  }

  synchronized void open(int concurrency) {
    free = concurrency;
    allot();
  }

  synchronized int reserve(Share share, int most) {
    if (closed) {
      return 0;
    }
    share.dry = false;
    allot();
    int reserved = Math.min(most, share.room);
    share.room -= reserved;
    return reserved;
  }

  /** Ends a reservation. Returns false if the worker has closed, and starts no more jobs. */
  synchronized boolean use(Share share, int reserved, int used, boolean dry) {
    if (closed) {
      return false;
    }
    inUse += used;
    free += reserved - used;
    share.dry = dry;
    if (dry) {
      free += share.room;
      share.room = 0;
    }
    allot();
    return true;
  }

  synchronized void release(int count) {
    inUse -= count;
    free += count;
    if (closed) {
      notifyAll();
    } else {
      allot();
    }
  }

  synchronized void close() {
    closed = true;
    shares.forEach(share -> share.room = 0);
  }

  boolean isClosed() {
    return closed;
  }

  /**
   * After {@link #close}, waits for the running jobs. An interrupt ends the wait, and stays set.
   */
  synchronized void awaitIdle(long nanos) {
    long deadline = System.nanoTime() + nanos;
    try {
      for (long left = nanos; inUse > 0 && left > 0; left = deadline - System.nanoTime()) {
        NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Smooth weighted round robin among the queues that may have jobs. With no weights, the first
   * always wins.
   */
  private void allot() {
    for (; free > 0; free--) {
      Share next = null;
      long total = 0;
      for (Share share : shares) {
        if (!share.dry) {
          share.credit += share.weight;
          total += share.weight;
          next = next == null || share.credit > next.credit ? share : next;
        }
      }
      if (next == null) {
        return;
      }
      next.credit -= total;
      int room = next.room;
      next.room = room + 1;
      if (room == 0) {
        next.onRoom.run();
      }
    }
  }
}
