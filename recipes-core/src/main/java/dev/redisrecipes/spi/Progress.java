package dev.redisrecipes.spi;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Work in steps, whose failure may say that nothing was applied only until a step has written. */
public final class Progress {
  private boolean hasWritten;

  /** Writes batch after batch, and returns each one's result. */
  @CanIgnoreReturnValue
  public static <B, R> List<R> inTurn(List<B> batches, Function<B, R> write) {
    Progress progress = new Progress();
    List<R> results = new ArrayList<>();
    progress.run(
        () -> {
          for (B batch : batches) {
            results.add(write.apply(batch));
            progress.wrote();
          }
        });
    return results;
  }

  public void wrote() {
    hasWritten = true;
  }

  /** Runs steps, and reports an outage after {@link #wrote} as an unknown outcome. */
  public void run(Runnable steps) {
    try {
      steps.run();
    } catch (UnavailableException e) {
      throw failure(hasWritten, e);
    }
  }

  /** An outage as the caller should see it, given whether an earlier step may have written. */
  public static RecipesException failure(boolean hasWritten, UnavailableException outage) {
    return hasWritten
        ? new OutcomeUnknownException(
            "Only a part of the work may be done. " + outage.getMessage(), outage)
        : outage;
  }
}
