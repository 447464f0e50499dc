package dev.redisrecipes.spi;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.internal.Operation;
import dev.redisrecipes.internal.Request;
import dev.redisrecipes.internal.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A script or a command with its arguments, for {@link Backend#run}. Build one for each use. */
public final class Call {
  private final String name;
  private final Effect effect;
  private final @Nullable Script script;
  private final List<byte[]> words = new ArrayList<>();
  private @Nullable Key firstKey;
  private int keyCount;
  private long limitNanos = Long.MAX_VALUE;
  private boolean toleratesEviction;

  Call(String name, Effect effect, @Nullable Script script) {
    this.name = name;
    this.effect = effect;
    this.script = script;
  }

  /** Begins a plain command, whose keys and arguments follow in Redis's order. */
  public static Call command(Effect effect, String name) {
    checkArgument(!effect.hasDeadline(), "Only a script can be %s", effect);
    return new Call(name, effect, null);
  }

  @CanIgnoreReturnValue
  public Call key(Key key) {
    checkState(
        script == null || words.size() == keyCount, "A script's keys come before its arguments");
    checkArgument(
        firstKey == null || firstKey.slot() == key.slot(),
        "%s and %s are in different slots",
        firstKey,
        key);
    firstKey = requireNonNullElse(firstKey, key);
    keyCount++;
    return arg(key.bytes());
  }

  @CanIgnoreReturnValue
  public Call arg(byte[] bytes) {
    words.add(requireNonNull(bytes));
    return this;
  }

  @CanIgnoreReturnValue
  public Call arg(String text) {
    return arg(text.getBytes(UTF_8));
  }

  @CanIgnoreReturnValue
  public Call arg(long number) {
    return arg(Long.toString(number));
  }

  /** Adds {@code 1} or {@code 0}. */
  @CanIgnoreReturnValue
  public Call arg(boolean flag) {
    return arg(flag ? "1" : "0");
  }

  /** Shortens the time limit of this call. */
  @CanIgnoreReturnValue
  public Call within(Duration limit) {
    limitNanos = Limits.waitNanos(limit);
    return this;
  }

  /** Runs even on a server that may evict any key, as a cache or a clean-up can. */
  @CanIgnoreReturnValue
  public Call toleratingEviction() {
    toleratesEviction = true;
    return this;
  }

  Request toRequest(Duration timeLimit) {
    checkState(firstKey != null, "%s has no key to route it by", name);
    Operation operation = new Operation(name, firstKey, firstKey.slot(), effect, toleratesEviction);
    Words payload =
        script == null
            ? Words.command(name, words)
            : Words.script(script.sha(), script.source(), keyCount, words);
    return new Request(operation, payload, Math.min(limitNanos, timeLimit.toNanos()));
  }
}
