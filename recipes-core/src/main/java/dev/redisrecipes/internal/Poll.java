package dev.redisrecipes.internal;

import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.UnavailableException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisException;

/** Asks several servers at once, so that silent ones cost one time-out between them. */
final class Poll {
  private static final Duration LIMIT = Duration.ofSeconds(3);

  private Poll() {}

  /** The answers of those that gave one. If none did, throws the first failure. */
  static <T> List<T> answers(
      Threads threads, Collection<Endpoint> servers, Function<Endpoint, T> question) {
    List<Endpoint> asked = List.copyOf(servers);
    List<T> answers = new CopyOnWriteArrayList<>();
    AtomicReference<@Nullable RecipesException> firstFailure = new AtomicReference<>();
    CountDownLatch pending = new CountDownLatch(asked.size());
    for (Endpoint server : asked) {
      Runnable ask =
          () -> {
            try {
              answers.add(question.apply(server));
            } catch (JedisException e) {
              firstFailure.compareAndSet(null, Errors.cannotConnect(server, e));
            } catch (RecipesException e) {
              firstFailure.set(e);
            } finally {
              pending.countDown();
            }
          };
      if (!threads.work(ask)) {
        pending.countDown();
      }
    }
    boolean allEnded = Uninterruptibles.awaitUninterruptibly(pending, LIMIT);
    if (answers.isEmpty()) {
      throw requireNonNullElse(
          firstFailure.get(),
          new UnavailableException(
              "None of " + asked + " answered" + (allEnded ? "." : " in time."), null));
    }
    return List.copyOf(answers);
  }
}
