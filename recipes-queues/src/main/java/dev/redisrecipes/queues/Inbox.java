package dev.redisrecipes.queues;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redisrecipes.Codec;
import dev.redisrecipes.CodecException;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.ChannelListener;
import dev.redisrecipes.spi.Futures;
import dev.redisrecipes.spi.Payloads;
import dev.redisrecipes.spi.Timers;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The bounded buffer between the subscription's thread and one listener. */
final class Inbox<T> implements ChannelListener {
  private static final Logger LOG = LoggerFactory.getLogger(Topic.class);
  private static final long MOST_BYTES = 64 << 20;

  private static final class Message {
    final String topic;
    final byte[] bytes;
    boolean gapFollows;

    Message(String topic, byte[] bytes) {
      this.topic = topic;
      this.bytes = bytes;
    }
  }

  private final String name;
  private final Codec<T> codec;
  private final TopicListener<T> listener;
  private final Predicate<String> wanted;
  private final int mostMessages;
  private final Timers timers;
  private final CompletableFuture<Boolean> subscribed = new CompletableFuture<>();
  private final Deque<Message> waiting = new ArrayDeque<>();
  private long bytes;
  private boolean gapIsNext;
  private boolean delivering;
  private boolean closed;

  Inbox(
      String name,
      Codec<T> codec,
      TopicListener<T> listener,
      Predicate<String> wanted,
      int mostMessages,
      Timers timers) {
    this.name = name;
    this.codec = codec;
    this.listener = listener;
    this.wanted = wanted;
    this.mostMessages = mostMessages;
    this.timers = timers;
  }

  void awaitSubscribed(Duration limit) {
    Futures.awaitEnd(subscribed, limit);
    subscribed.completeExceptionally(
        new UnavailableException(
            "Cannot subscribe to topic "
                + name
                + ": Redis did not answer in "
                + limit.toMillis()
                + " ms.",
            null));
    Futures.join(subscribed);
  }

  synchronized void close() {
    closed = true;
    waiting.clear();
  }

  @Override
  public synchronized void onSubscribed() {
    if (subscribed.complete(true)) {
      return;
    }
    if (waiting.isEmpty()) {
      gapIsNext = true;
    } else {
      waiting.getLast().gapFollows = true;
    }
    deliverSoon();
  }

  @Override
  public void onRefused(String error) {
    String refusal =
        "Redis refused a subscription to topic "
            + name
            + ". Grant the ACL user its channel, or for a pattern that very pattern or allchannels"
            + " ("
            + error
            + ").";
    if (!subscribed.completeExceptionally(new RefusedException(refusal))) {
      LOG.warn("{}", refusal);
    }
  }

  @Override
  public synchronized void onMessage(String channel, byte[] message) {
    String escaped = channel.substring(channel.indexOf('{') + 1, channel.length() - 1);
    String topic = URLDecoder.decode(escaped.replace("+", "%2B"), UTF_8);
    if (closed || !wanted.test(topic)) {
      return;
    }
    waiting.add(new Message(topic, message));
    bytes += message.length;
    while (waiting.size() > mostMessages || bytes > MOST_BYTES) {
      bytes -= waiting.remove().bytes.length;
      gapIsNext = true;
    }
    deliverSoon();
  }

  private void deliverSoon() {
    if (!delivering) {
      delivering = true;
      timers.callBack(this::deliverAll);
    }
  }

  private void deliverAll() {
    for (Step step = nextStep(); step != null; step = nextStep()) {
      try {
        step.run();
      } catch (Throwable e) {
        LOG.error("A listener of topic {} failed", name, e);
      }
      Thread.interrupted();
    }
  }

  private interface Step {
    void run() throws Exception;
  }

  private synchronized @Nullable Step nextStep() {
    delivering = !closed && (gapIsNext || !waiting.isEmpty());
    if (!delivering) {
      return null;
    }
    if (gapIsNext) {
      gapIsNext = false;
      return listener::onMissed;
    }
    Message message = waiting.remove();
    bytes -= message.bytes.length;
    gapIsNext = message.gapFollows;
    return () -> deliver(message);
  }

  private void deliver(Message message) throws Exception {
    T value;
    try {
      // A copy, since a codec may hand the array itself to a listener that changes it.
      value =
          Payloads.decode(
              codec, message.bytes.clone(), () -> "a message of topic " + message.topic);
    } catch (CodecException e) {
      LOG.error("Skipped a message", e);
      listener.onMissed();
      return;
    }
    listener.onMessage(message.topic, value);
  }
}
