package dev.redisrecipes.social;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Outbox;
import dev.redisrecipes.spi.Partitions;
import dev.redisrecipes.spi.Reply;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A structure that spreads over partitions, with their outboxes. Calls check its settings first.
 */
final class Spread {
  /** An {@link Outbox.Handler} for the structure that it is given. */
  interface Steps {
    List<String> run(Spread spread, List<String> step);
  }

  /** What a handler returns when nothing is left to do. */
  static final List<String> DONE = List.of();

  final Backend backend;
  final Partitions partitions;
  final Outbox outbox;

  Spread(Backend backend, String kind, String name, int partitionCount, Steps steps) {
    this.backend = backend;
    this.partitions = Partitions.of(backend, kind, name, partitionCount);
    this.outbox = Outbox.of(backend, partitions, step -> steps.run(this, step));
  }

  /** A new id that is safe in a URL. */
  static String newId(Backend backend) {
    return backend.newId().replace(':', '-');
  }

  Key partitionOf(String subject) {
    return partitions.of(subject);
  }

  /** The key {@code partition:part:subject}. */
  Key key(String part, String subject) {
    return partitionOf(subject).part(part).part(subject);
  }

  Reply read(Call call) {
    partitions.beforeRead();
    return backend.run(call);
  }

  List<Reply> readAll(List<Call> calls) {
    partitions.beforeRead();
    return backend.runAll(calls);
  }

  @CanIgnoreReturnValue
  Reply write(Call call) {
    partitions.beforeWrite();
    return backend.run(call);
  }

  @CanIgnoreReturnValue
  List<Reply> writeAll(List<Call> calls) {
    partitions.beforeWrite();
    return backend.runAll(calls);
  }

  /** Splits items into batches that each lie in one partition, and keep their order. */
  <T> List<List<T>> batches(Collection<T> items, Function<T, String> subject, int most) {
    Map<Key, List<T>> byPartition = new LinkedHashMap<>();
    for (T item : items) {
      byPartition
          .computeIfAbsent(partitionOf(subject.apply(item)), key -> new ArrayList<>())
          .add(item);
    }
    List<List<T>> batches = new ArrayList<>();
    byPartition.values().forEach(all -> batches.addAll(Lists.partition(all, most)));
    return batches;
  }

  /** Runs a step that does a piece at a time until it is done, all on this thread. */
  void finishWhole(Key partition, Reply step, Outbox.Handler handler) {
    outbox.finish(
        partition,
        step,
        first -> {
          List<String> rest = first;
          while (!rest.isEmpty()) {
            rest = handler.run(rest);
          }
          return DONE;
        });
  }
}
