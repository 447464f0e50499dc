package dev.redisrecipes.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Lists;
import dev.redisrecipes.spi.Alarm;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The client's side of applying a write once. Each slot has one hash of receipts. A receipt that no
 * copy of its call can still need is spent: the next call to that slot deletes it, or a timer does.
 */
public final class Receipts {
  public static final String KIND = "receipts";

  private static final int MOST_WITH_A_CALL = 32;
  private static final int MOST_IN_A_COMMAND = 500;
  private static final long SECOND = SECONDS.toNanos(1);

  /** A call's own receipt, and the spent ones that it deletes. */
  record Receipt(String key, String id, List<String> spent) {}

  private final Engine engine;
  private final Map<Integer, List<String>> spentBySlot = new ConcurrentHashMap<>();
  private final Alarm cleaning;

  Receipts(Engine engine, Threads threads) {
    this.engine = engine;
    this.cleaning = new Alarm(threads, this::deleteSpent);
  }

  void issueTo(Request request) {
    if (request.effect() != Effect.ONCE) {
      return;
    }
    int slot = request.operation.slot();
    Receipt receipt = new Receipt(key(slot), engine.newId(), takeSpent(slot, MOST_WITH_A_CALL));
    request.receipt = receipt;
    Futures.whenEnded(
        request.result(),
        (reply, failure) -> {
          if (request.wasInDoubt()) {
            // A copy may still be on its way, and Redis would run it until the deadline.
            engine
                .threads()
                .schedule(
                    request.remainingNanos() + SECOND, () -> spend(slot, List.of(receipt.id())));
          } else if (failure == null) {
            spend(slot, List.of(receipt.id()));
          }
          if ((failure != null || request.wasInDoubt()) && !receipt.spent().isEmpty()) {
            spend(slot, receipt.spent());
          }
        });
  }

  /** What cannot be deleted now is left to the sweeper. */
  void deleteSpent() {
    List<Request> deletions = new ArrayList<>();
    for (int slot : spentBySlot.keySet()) {
      for (List<String> ids :
          Lists.partition(takeSpent(slot, Integer.MAX_VALUE), MOST_IN_A_COMMAND)) {
        Operation operation = new Operation("HDEL", key(slot), slot, Effect.REPEATABLE, true);
        Request deletion =
            new Request(
                operation,
                Words.command("HDEL", Words.of(Lists.asList(key(slot), ids.toArray()).toArray())),
                SECOND);
        engine.send(deletion, false);
        deletions.add(deletion);
      }
    }
    deletions.forEach(Request::awaitEnd);
  }

  private String key(int slot) {
    return SlotTags.key(engine.settings().namespace(), KIND, slot);
  }

  private void spend(int slot, List<String> ids) {
    spentBySlot.compute(
        slot,
        (ignored, earlier) -> {
          List<String> all = earlier == null ? new ArrayList<>() : earlier;
          all.addAll(ids);
          return all;
        });
    cleaning.ringBy(System.nanoTime() + SECOND);
  }

  private List<String> takeSpent(int slot, int most) {
    List<String> taken = new ArrayList<>();
    spentBySlot.computeIfPresent(
        slot,
        (ignored, ids) -> {
          List<String> tail = ids.subList(Math.max(0, ids.size() - most), ids.size());
          taken.addAll(tail);
          tail.clear();
          return ids.isEmpty() ? null : ids;
        });
    return taken;
  }
}
