package dev.redisrecipes.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.RecipesException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The durable record of an operation across slots. A script makes the write that is the truth and,
 * with {@code add_step} of {@code core/outbox}, notes what is left to do in its partition's outbox.
 * It returns that step, and its caller hands it to {@link #finish}.
 *
 * <p>A step that is still there after 3 s is taken up by any instance that has a handle of the
 * structure. Each looks every 2 s, with one {@code EXISTS} a partition. So a step may run twice, at
 * once on two instances, late, or after a later one, and its handler must make that harmless.
 */
public final class Outbox {
  /**
   * Does a step. All handles of a structure share the first one's, so a step carries its settings.
   */
  public interface Handler {
    /**
     * Does the step, or up to about a second's worth of it, with confirmed writes. After an
     * exception it is tried again later.
     *
     * @param step the words that were given to {@code add_step}
     * @return nothing if it is done, or else the words of the step that does the rest
     */
    List<String> run(List<String> step);
  }

  private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
  private static final Script CLAIM = Script.load(Outbox.class, "claim-steps", Effect.REPEATABLE);
  private static final Script REPLACE =
      Script.load(Outbox.class, "replace-step", Effect.REPEATABLE);
  private static final long CLEARING_DELAY = MILLISECONDS.toNanos(50);
  private static final int MOST_IN_A_COMMAND = 200;

  /** A step as it is stored: a stamp that makes it unique, then each word after its length. */
  private static final class Step {
    final Key outbox;
    final byte[] bytes;

    Step(Key outbox, Reply reply) {
      this.outbox = outbox;
      this.bytes = reply.asBytes();
    }

    List<String> words() {
      ByteBuffer in = ByteBuffer.wrap(bytes).position(Double.BYTES);
      List<String> words = new ArrayList<>();
      while (in.hasRemaining()) {
        int length = in.getInt();
        words.add(new String(bytes, in.position(), length, UTF_8));
        in.position(in.position() + length);
      }
      return words;
    }
  }

  private final Backend backend;
  private final Partitions partitions;
  private final Handler handler;
  private final Queue<Step> done = new ConcurrentLinkedQueue<>();
  private final Queue<Step> unfinished = new ConcurrentLinkedQueue<>();
  private final Alarm clearing;
  private final Alarm continuing;

  private Outbox(Backend backend, Partitions partitions, Handler handler) {
    this.backend = backend;
    this.partitions = partitions;
    this.handler = handler;
    this.clearing = backend.timers().alarm(this::clearDone);
    this.continuing = backend.timers().alarm(this::continueUnfinished);
  }

  /** The outboxes of a structure, which are swept for as long as a handle keeps the result. */
  public static Outbox of(Backend backend, Partitions partitions, Handler handler) {
    Outbox outbox =
        backend.shared(
            List.of(Outbox.class, partitions), () -> new Outbox(backend, partitions, handler));
    backend.service(Outboxes.class, Outboxes::new).keep(outbox);
    return outbox;
  }

  /** The key that a script of this partition declares, and gives to {@code add_step}. */
  public static Key keyIn(Key partition) {
    return partition.part("outbox");
  }

  /**
   * Runs a step that a script returned, and then any rest of it in the background. A failure is not
   * thrown, since the operation has happened and a sweep will complete it.
   *
   * @return whether the handler ran without a failure
   */
  @CanIgnoreReturnValue
  public boolean finish(Key partition, Reply step) {
    return finish(partition, step, handler);
  }

  /**
   * As {@link #finish(Key, Reply)}, for a caller that knows a shorter way than the usual handler.
   */
  @CanIgnoreReturnValue
  public boolean finish(Key partition, Reply step, Handler shortcut) {
    return run(new Step(keyIn(partition), step), shortcut);
  }

  /** Takes up the steps that are overdue, and returns whether there were steps at all. */
  boolean sweep() {
    List<Key> keys = Lists.transform(partitions.all(), Outbox::keyIn);
    List<Reply> exist =
        backend.runAll(
            Lists.transform(keys, key -> Call.command(Effect.FRESH_READ, "EXISTS").key(key)));
    List<Key> open = new ArrayList<>();
    IntStream.range(0, keys.size())
        .filter(p -> exist.get(p).asLong() > 0)
        .forEach(p -> open.add(keys.get(p)));
    boolean found = !open.isEmpty();
    while (!open.isEmpty()) {
      open.removeIf(key -> !runOverdue(key));
    }
    return found;
  }

  /**
   * Steps are cleared in batches and off the call path. One that is left over merely runs again.
   */
  void clearDone() {
    ListMultimap<Key, Step> byOutbox = ArrayListMultimap.create();
    for (Step step = done.poll(); step != null; step = done.poll()) {
      byOutbox.put(step.outbox, step);
    }
    List<Call> calls = new ArrayList<>();
    for (Key key : byOutbox.keySet()) {
      for (List<Step> some : Lists.partition(byOutbox.get(key), MOST_IN_A_COMMAND)) {
        Call call = Call.command(Effect.REPEATABLE, "ZREM").key(key).within(ofSeconds(1));
        some.forEach(step -> call.arg(step.bytes));
        calls.add(call);
      }
    }
    try {
      backend.runAll(calls);
    } catch (RecipesException | IllegalStateException e) {
      LOG.debug("Left finished steps to a sweep", e);
    }
  }

  /** Returns whether it is worth asking for more: a step was overdue, and all went well. */
  private boolean runOverdue(Key key) {
    try {
      partitions.beforeWrite();
      List<Reply> claimed = backend.run(CLAIM.call(key)).items();
      boolean allRan = !claimed.isEmpty();
      for (Reply step : claimed) {
        allRan &= run(new Step(key, step), handler);
      }
      return allRan;
    } catch (RecipesException e) {
      LOG.debug("Could not sweep {}", key, e);
      return false;
    }
  }

  /** A long step goes to the back after each piece, so that it holds up no other. */
  private void continueUnfinished() {
    for (Step step = unfinished.poll(); step != null; step = unfinished.poll()) {
      run(step, handler);
    }
  }

  @CanIgnoreReturnValue
  private boolean run(Step step, Handler by) {
    try {
      List<String> rest = by.run(step.words());
      if (rest.isEmpty()) {
        done.add(step);
        clearing.ringBy(System.nanoTime() + CLEARING_DELAY);
      } else {
        Call replace = REPLACE.call(step.outbox).arg(step.bytes);
        rest.forEach(replace::arg);
        Reply next = backend.run(replace);
        if (!next.isNil()) {
          unfinished.add(new Step(step.outbox, next));
          continuing.ringBy(System.nanoTime());
        }
      }
      return true;
    } catch (RuntimeException e) {
      LOG.warn("A step in {} failed, and will be tried again: {}", step.outbox, e.toString());
      return false;
    }
  }
}
