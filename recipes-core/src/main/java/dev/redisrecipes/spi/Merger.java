package dev.redisrecipes.spi;

import com.google.common.collect.Lists;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.internal.Batcher;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/**
 * Merges concurrent requests for one structure into one call. A lone request goes at once, by
 * itself. The script must answer for each request, so that one refusal fails no other.
 */
public final class Merger<I, O> {
  /** How requests become a call, and its reply their results. */
  public interface Plan<I, O> {
    Call merge(List<I> requests);

    /** One result for each request, in order. */
    List<O> split(List<I> requests, Reply reply);

    /** A request's share of the 256 KiB that one call carries. */
    default long bytes(I request) {
      return 0;
    }
  }

  private record Pending<I, O>(I request, long deadline, CompletableFuture<O> result) {}

  private final Backend backend;
  private final Plan<I, O> plan;
  private final LongConsumer sizes;
  private final Batcher<Pending<I, O>> batcher;

  /**
   * Merges up to {@code mostRequests} at a time. Share it between handles by {@link
   * Backend#shared}.
   */
  public Merger(Backend backend, int mostRequests, Plan<I, O> plan) {
    this.backend = backend;
    this.plan = plan;
    this.sizes = backend.meters().distribution("batch.size", "stage", "merge");
    this.batcher =
        new Batcher<>(
            mostRequests,
            pending -> plan.bytes(pending.request()),
            this::runBatch,
            backend.timers().threads());
  }

  /** Runs a request within the time limit, as {@link Backend#run} does. */
  public O run(I request) {
    Pending<I, O> pending =
        new Pending<>(
            request, System.nanoTime() + backend.timeLimit().toNanos(), new CompletableFuture<>());
    if (!batcher.runHereIfIdle(List.of(pending))) {
      batcher.submit(List.of(pending));
    }
    return Futures.join(pending.result());
  }

  private void runBatch(List<Pending<I, O>> batch) {
    List<I> requests = Lists.transform(batch, Pending::request);
    try {
      sizes.accept(batch.size());
      Duration limit = Duration.ofNanos(batch.get(0).deadline() - System.nanoTime());
      List<O> results = plan.split(requests, backend.run(plan.merge(requests).within(limit)));
      for (int i = 0; i < batch.size(); i++) {
        batch.get(i).result().complete(results.get(i));
      }
    } catch (RuntimeException | Error e) {
      boolean timedOut = e instanceof UnavailableException && !(e instanceof RefusedException);
      for (Pending<I, O> pending : batch) {
        // The call had only the oldest request's time, and a younger one may have more.
        if (timedOut && pending.deadline() - System.nanoTime() > 0) {
          batcher.submit(List.of(pending));
        } else {
          pending.result().completeExceptionally(e);
        }
      }
    }
  }
}
