package dev.redisrecipes.queues;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Codec;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.ChannelListener;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Payloads;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Typed publish and subscribe, for news that is of use now: a message reaches those who listen at
 * that moment, and is not stored.
 *
 * <ul>
 *   <li><b>Order.</b> Each listener gets a topic's messages one at a time, in the order in which
 *       Redis took them. None comes twice, except just after a gap in which the subscription moved
 *       to another node of a cluster.
 *   <li><b>Gaps.</b> The subscription mends itself, and then tells each listener that it may have
 *       missed messages.
 *   <li><b>Isolation.</b> A slow or throwing listener harms no other. When its buffer is full, its
 *       oldest messages are dropped and it is told.
 *   <li><b>Cost.</b> All topics share the one subscription of their {@code Recipes}. A cluster
 *       sends each message to every node.
 *   <li><b>Not promised.</b> Delivery. What must not be lost belongs in a {@link JobQueue}.
 * </ul>
 */
public final class Topic<T> {
  private static final String KIND = "topic";

  private final Backend backend;
  private final String name;
  private final Key channel;
  private final Codec<T> codec;
  private final int buffer;

  private Topic(Builder<T> settings) {
    backend = settings.backend;
    name = settings.name;
    codec = settings.codec;
    buffer = settings.buffer;
    channel = backend.key(KIND, name);
  }

  public static <T> Topic<T> of(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, type).build();
  }

  public static <T> Topic<T> of(Recipes recipes, String name, Codec<T> codec) {
    return builder(recipes, name, codec).build();
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Class<T> type) {
    return builder(recipes, name, recipes.backend().codec(type));
  }

  public static <T> Builder<T> builder(Recipes recipes, String name, Codec<T> codec) {
    return new Builder<>(
        recipes.backend(), Limits.name(name, "name"), requireNonNull(codec, "codec"));
  }

  public String name() {
    return name;
  }

  /** Sends a message once. After a lost reply its outcome is unknown. */
  public void publish(T message) {
    backend.run(
        Call.command(Effect.WRITE, "PUBLISH")
            .key(channel)
            .arg(Payloads.encode(codec, message))
            .toleratingEviction());
  }

  /**
   * Listens to this topic. It returns once Redis delivers, so whatever is published from then on
   * arrives.
   */
  public Subscription subscribe(TopicListener<T> listener) {
    return open(listener, any -> true, inbox -> backend.wakeups().subscribe(channel, inbox));
  }

  /**
   * As {@link #subscribe}, to every topic that this one's name matches as a pattern. A {@code *}
   * stands for any text, and no other character is special.
   */
  public Subscription subscribeToPattern(TopicListener<T> listener) {
    return open(
        listener, this::matches, inbox -> backend.wakeups().subscribeToPattern(channel, inbox));
  }

  private Subscription open(
      TopicListener<T> listener,
      Predicate<String> wanted,
      Function<ChannelListener, Runnable> subscribe) {
    Inbox<T> inbox =
        new Inbox<>(
            name, codec, requireNonNull(listener, "listener"), wanted, buffer, backend.timers());
    Subscription subscription =
        new Subscription(Consumers.of(backend), inbox, subscribe.apply(inbox));
    try {
      inbox.awaitSubscribed(backend.timeLimit());
      return subscription;
    } catch (RuntimeException e) {
      subscription.close();
      throw e;
    }
  }

  /**
   * Redis matches the escaped name, where {@code *5} would also find the {@code %25} that stands
   * for a percent sign.
   */
  private boolean matches(String topic) {
    List<String> parts = Splitter.on('*').splitToList(name);
    if (parts.size() == 1) {
      return topic.equals(name);
    }
    int at = parts.get(0).length();
    for (String part : parts.subList(1, parts.size() - 1)) {
      at = topic.indexOf(part, at);
      if (at < 0) {
        return false;
      }
      at += part.length();
    }
    String last = parts.get(parts.size() - 1);
    return topic.endsWith(last) && at <= topic.length() - last.length();
  }

  /** The settings of a handle. */
  public static final class Builder<T> {
    private final Backend backend;
    private final String name;
    private final Codec<T> codec;
    private int buffer = 10_000;

    private Builder(Backend backend, String name, Codec<T> codec) {
      this.backend = backend;
      this.name = name;
      this.codec = codec;
    }

    /**
     * How many messages may wait for each listener: 10,000 by default, and never more than 64 MiB.
     */
    @CanIgnoreReturnValue
    public Builder<T> buffer(int messages) {
      buffer = (int) Limits.between(messages, 1, Integer.MAX_VALUE, "size of the buffer");
      return this;
    }

    public Topic<T> build() {
      return new Topic<>(this);
    }
  }
}
