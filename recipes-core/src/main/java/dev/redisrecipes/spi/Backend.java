package dev.redisrecipes.spi;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Codec;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.internal.Engine;
import dev.redisrecipes.internal.Request;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A recipe's way to Redis. Batching, retries, redirects, receipts and confirmation happen behind
 * {@link #run}, as each call's {@link Effect} asks.
 */
public final class Backend {
  private static final Logger LOG = LoggerFactory.getLogger(Backend.class);
  private static final int CALLS_AT_ONCE = 256;

  private final Engine engine;
  private final Codec.Factory codecs;
  private final Timers timers;
  private final Wakeups wakeups;
  private final Sweeper sweeper;
  private final Map<Class<?>, Object> services = new ConcurrentHashMap<>();
  private final Deque<AutoCloseable> newestFirst = new ArrayDeque<>();
  private final ConcurrentMap<Object, Object> shared =
      CacheBuilder.newBuilder().weakValues().build().asMap();
  private boolean closing;

  /** For {@code Recipes} only; a recipe calls {@code recipes.backend()}. */
  public Backend(Engine engine, Codec.Factory codecs) {
    this.engine = engine;
    this.codecs = codecs;
    this.timers = new Timers(engine.threads());
    this.wakeups = new Wakeups(engine);
    this.sweeper = new Sweeper(this, engine);
  }

  /**
   * The key {@code namespace:kind:{name|subject}}. Each subject of a name has a slot of its own.
   */
  public Key key(String kind, String name, String... subjects) {
    return Key.of(engine.settings().namespace(), kind, name, subjects);
  }

  /** Runs a call within the time limit. An interrupt does not end it, and stays set. */
  @CanIgnoreReturnValue
  public Reply run(Call call) {
    return finish(send(call, true));
  }

  /** Runs a call until it ends or the thread is interrupted. Then the future tells how it ended. */
  public CompletableFuture<Reply> runUnlessInterrupted(Call call) {
    Request request = send(call, true);
    request.awaitUnlessInterrupted();
    return futureOf(request);
  }

  /** Starts a call. What depends on the future runs on an I/O thread, and must not block. */
  public CompletableFuture<Reply> submit(Call call) {
    return futureOf(send(call, false));
  }

  /**
   * Runs calls in pipelines, in any order, each with a time limit of its own. It is not atomic: at
   * a failure it starts no more, and reports an unknown outcome if any write may have been applied.
   */
  @CanIgnoreReturnValue
  public List<Reply> runAll(List<Call> calls) {
    List<Request> requests = new ArrayList<>(calls.size());
    List<Reply> replies = new ArrayList<>(calls.size());
    try {
      for (List<Call> some : Lists.partition(calls, CALLS_AT_ONCE)) {
        List<Request> next =
            new ArrayList<>(Lists.transform(some, call -> call.toRequest(timeLimit())));
        requests.addAll(next);
        engine.sendAll(next, calls.size() <= CALLS_AT_ONCE);
        // One lot is answered while the next is on its way.
        finish(requests.subList(replies.size(), requests.size() - next.size()), replies);
      }
      finish(requests.subList(replies.size(), requests.size()), replies);
      return replies;
    } catch (RecipesException e) {
      requests.forEach(Request::awaitEnd);
      throw e instanceof UnavailableException outage
          ? Progress.failure(requests.stream().anyMatch(Request::mayHaveWritten), outage)
          : e;
    }
  }

  /** Whether a vital write to this key has to wait for a replica or a disk just now. */
  public boolean needsConfirmation(Key key) {
    return engine.needsConfirmation(key.slot());
  }

  /** Text and bytes as they are, and any other type through the user's choice of codec. */
  @SuppressWarnings("unchecked") // T is the class that was just compared.
  public <T> Codec<T> codec(Class<T> type) {
    if (type == String.class || type == byte[].class) {
      return (Codec<T>) (type == String.class ? Codec.text() : Codec.bytes());
    }
    return codecs.codecFor(type);
  }

  /** As {@link #codec}, for a type that was found by reflection and may be generic. */
  public Codec<?> codecOf(Type type) {
    return type instanceof Class<?> plain ? codec(plain) : codecs.codecForGeneric(type);
  }

  /** An id that no client has used, as {@code client:serial}. A script can wake its client. */
  public String newId() {
    return engine.newId();
  }

  public Duration timeLimit() {
    return engine.settings().timeLimit();
  }

  public Meters meters() {
    return engine.settings().meters();
  }

  public Timers timers() {
    return timers;
  }

  public Wakeups wakeups() {
    return wakeups;
  }

  /** Clears up after crashed clients. */
  public Sweeper sweeper() {
    return sweeper;
  }

  /**
   * The one instance of a class for this {@code Recipes}. One that is {@code AutoCloseable} is
   * closed with it, newest first, while calls still work.
   */
  public <T> T service(Class<T> type, Function<Backend, T> create) {
    Object service = services.get(type);
    if (service != null) {
      return type.cast(service);
    }
    synchronized (newestFirst) {
      if (!services.containsKey(type)) {
        checkState(!closing, Engine.CLOSED);
        T created = create.apply(this);
        services.put(type, created);
        if (created instanceof AutoCloseable closeable) {
          newestFirst.push(closeable);
        }
      }
      return type.cast(services.get(type));
    }
  }

  /**
   * What the handles of one structure share, such as a {@link Merger}, for as long as any keeps it.
   */
  @SuppressWarnings("unchecked") // The caller's identity decides the type.
  public <T> T shared(Object identity, Supplier<T> create) {
    return (T) shared.computeIfAbsent(identity, ignored -> create.get());
  }

  /** See {@code Recipes.ping}. */
  public void ping(Duration limit) {
    runAll(
        engine.probeKeys().stream()
            .map(
                name ->
                    Call.command(Effect.FRESH_READ, "EXISTS")
                        .key(new Key(name))
                        .within(limit)
                        .toleratingEviction())
            .toList());
  }

  /** See {@code Recipes.recheck}. */
  public void recheck() {
    wakeups.recheckAndWait();
  }

  /** See {@code Recipes.close}. */
  public void close() {
    List<Drainable> drainables =
        services.values().stream()
            .filter(Drainable.class::isInstance)
            .map(Drainable.class::cast)
            .toList();
    if (drainables.stream().anyMatch(Drainable::waitsForThisThread)) {
      Thread closer = new Thread(this::close, "recipes-close");
      closer.setDaemon(false);
      closer.start();
      return;
    }
    drainables.forEach(Drainable::drain);
    synchronized (newestFirst) {
      if (closing) {
        return;
      }
      closing = true;
    }
    for (AutoCloseable service : newestFirst) {
      try {
        service.close();
      } catch (Exception e) {
        LOG.warn("Could not close {}", service.getClass().getSimpleName(), e);
      }
    }
    meters().close();
    engine.close();
  }

  private Request send(Call call, boolean onThisThread) {
    Request request = call.toRequest(timeLimit());
    engine.send(request, onThisThread);
    return request;
  }

  private static void finish(List<Request> requests, List<Reply> replies) {
    // The last first, so that this thread is woken once and not for each.
    Lists.reverse(requests).forEach(Request::awaitEnd);
    requests.forEach(request -> replies.add(finish(request)));
  }

  private static Reply finish(Request request) {
    return new Reply(request.await(), request.wasInDoubt());
  }

  private static CompletableFuture<Reply> futureOf(Request request) {
    return request.result().thenApply(value -> new Reply(value, request.wasInDoubt()));
  }
}
