package dev.redisrecipes.spi;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.internal.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads the futures that {@link Backend} returns. */
public final class Futures {
  private Futures() {}

  /** Waits for the result, and throws a failure as it is. */
  public static <T> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw failure(e);
    }
  }

  /** The failure that a dependent stage was handed, without its wrapper. */
  public static RuntimeException failure(Throwable thrown) {
    Throwable cause =
        thrown instanceof CompletionException || thrown instanceof ExecutionException
            ? thrown.getCause()
            : thrown;
    return cause instanceof RuntimeException unchecked
        ? unchecked
        : new RecipesException(String.valueOf(cause), cause);
  }

  /** Waits up to a limit for the future to end in any way. An interrupt stays set. */
  public static void awaitEnd(CompletableFuture<?> future, Duration limit) {
    CountDownLatch ended = new CountDownLatch(1);
    whenEnded(future, (result, failure) -> ended.countDown());
    var unused = Uninterruptibles.awaitUninterruptibly(ended, limit);
  }

  /** Hands the result or the failure to an action, and logs what the action throws. */
  public static <T> void whenEnded(
      CompletableFuture<T> future, BiConsumer<@Nullable T, @Nullable RuntimeException> action) {
    var unused =
        future.whenComplete(
            (result, thrown) ->
                Threads.logFailure(
                    () -> action.accept(result, thrown == null ? null : failure(thrown))));
  }
}
