package dev.redisrecipes.counters;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * An exact {@code long} for each subject, such as a page or a product. One that was never written
 * counts 0.
 *
 * <ul>
 *   <li><b>Atomic.</b> Each write is one command. Bulk forms are atomic for each subject only.
 *   <li><b>Failures.</b> A write is never applied twice. By default it is sent once, so a lost
 *       reply ends in {@link OutcomeUnknownException}; a {@linkplain Builder#vital vital} counter
 *       retries it.
 *   <li><b>Overflow.</b> A sum past the range of {@code long} fails, and changes nothing.
 *   <li><b>Slots.</b> Each subject is one key with no TTL, in a slot of its own.
 * </ul>
 */
public final class Counter {
  private static final Script ADD_ONCE = Script.load(Counter.class, "add-once", Effect.ONCE);
  private static final Script COMMAND_ONCE =
      Script.load(Counter.class, "command-once", Effect.ONCE);

  private final Backend backend;
  private final String name;
  private final boolean vital;

  private Counter(Builder builder) {
    this.backend = builder.backend;
    this.name = builder.name;
    this.vital = builder.vital;
  }

  /** The counts of this name. */
  public static Counter of(Recipes recipes, String name) {
    return builder(recipes, name).build();
  }

  public static Builder builder(Recipes recipes, String name) {
    return new Builder(recipes.backend(), name);
  }

  /** Adds 1, and returns the new count. */
  @CanIgnoreReturnValue
  public long increment(String subject) {
    return add(subject, 1);
  }

  /** Adds an amount, which may be negative, and returns the new count. */
  @CanIgnoreReturnValue
  public long add(String subject, long amount) {
    return backend.run(addition(subject, amount)).asLong();
  }

  /** Adds each subject's amount, and returns the new counts. */
  @CanIgnoreReturnValue
  public Map<String, Long> addAll(Map<String, Long> amounts) {
    return forEach(
        amounts.keySet(),
        subject -> addition(subject, requireNonNull(amounts.get(subject), "An amount is null")));
  }

  public long get(String subject) {
    return countOf(backend.run(reading(subject)));
  }

  /** Every subject's count, in their order here. */
  public Map<String, Long> getAll(Collection<String> subjects) {
    return forEach(subjects, this::reading);
  }

  public void set(String subject, long count) {
    backend.run(writing("SET", subject).arg(count));
  }

  /** Sets a count to 0, and removes its key. */
  public void reset(String subject) {
    backend.run(writing("DEL", subject));
  }

  private Map<String, Long> forEach(Collection<String> subjects, Function<String, Call> call) {
    List<String> ordered = new ArrayList<>(subjects);
    Iterator<Reply> replies = backend.runAll(ordered.stream().map(call).toList()).iterator();
    Map<String, Long> counts = new LinkedHashMap<>();
    ordered.forEach(subject -> counts.put(subject, countOf(replies.next())));
    return counts;
  }

  private Call addition(String subject, long amount) {
    return (vital ? ADD_ONCE.call(key(subject)) : writing("INCRBY", subject)).arg(amount);
  }

  private Call writing(String command, String subject) {
    return vital
        ? COMMAND_ONCE.call(key(subject)).arg(command)
        : Call.command(Effect.WRITE, command).key(key(subject));
  }

  private Call reading(String subject) {
    return Call.command(Effect.READ, "GET").key(key(subject));
  }

  private Key key(String subject) {
    return backend.key("counter", name, Limits.name(subject, "subject"));
  }

  private static long countOf(Reply reply) {
    return reply.isNil() ? 0 : reply.asLong();
  }

  /** The settings of a handle. Handles of one name may differ in them. */
  public static final class Builder {
    private final Backend backend;
    private final String name;
    private boolean vital;

    private Builder(Backend backend, String name) {
      this.backend = backend;
      this.name = Limits.name(name, "name");
    }

    /**
     * Writes are retried after a lost reply, applied once, and confirmed by a replica, as suits
     * what is billed.
     */
    public Builder vital() {
      vital = true;
      return this;
    }

    public Counter build() {
      return new Counter(this);
    }
  }
}
