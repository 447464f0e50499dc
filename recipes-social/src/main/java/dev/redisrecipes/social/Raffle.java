package dev.redisrecipes.social;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Pager;
import dev.redisrecipes.spi.Progress;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A raffle that everybody enters once, and whose prize tiers are drawn at random.
 *
 * <ul>
 *   <li><b>Fair.</b> Everybody who has won nothing yet has the same chance, from a {@link
 *       SecureRandom}. Nobody wins twice, whichever tiers are drawn at once.
 *   <li><b>Recorded.</b> Drawing a tier again, on any instance, gives the same winners. They are
 *       drawn and recorded 250 to a script; if a larger draw fails midway, drawing it again
 *       completes it.
 *   <li><b>Failures.</b> Every write is vital: retried, applied once, and confirmed by a replica.
 *   <li><b>Slots.</b> A raffle lives in one slot. While that migrates, entries can be held up until
 *       it has moved.
 *   <li><b>Memory.</b> Nothing has a TTL, so nothing is evicted. A full Redis refuses entries, and
 *       still draws and deletes. Reads write nothing.
 * </ul>
 */
public final class Raffle {
  private static final Script ENTER = Script.load(Raffle.class, "enter-raffle", Effect.ONCE);
  private static final Script DRAW = Script.load(Raffle.class, "draw", Effect.CONFIRMED_IN_TIME);
  private static final Script DELETE = Script.load(Raffle.class, "delete-raffle", Effect.ONCE);
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Winners are stored in batches of this size, so it never changes. */
  private static final int BATCH = 250;

  private final Backend backend;
  private final Key raffle;
  private final Key entrants;

  private Raffle(Backend backend, String name) {
    this.backend = backend;
    this.raffle = backend.key("raffle", name);
    this.entrants = raffle.part("entrants");
  }

  /** The raffle of this name. It has no settings. */
  public static Raffle of(Recipes recipes, String name) {
    return new Raffle(recipes.backend(), name);
  }

  /** Returns whether the entry is new. It takes part in the tiers that are drawn from now on. */
  @CanIgnoreReturnValue
  public boolean enter(String entrant) {
    return enterAll(Collections.singletonList(entrant)) > 0;
  }

  /** Returns how many entries are new. It is atomic only in parts, and can be repeated. */
  @CanIgnoreReturnValue
  public long enterAll(Collection<String> newEntrants) {
    return Progress.inTurn(
            Lists.partition(Bulk.names(newEntrants, "entrant"), BATCH),
            some -> {
              Call call = ENTER.call(raffle, entrants);
              some.forEach(call::arg);
              return backend.run(call);
            })
        .stream()
        .mapToLong(Reply::asLong)
        .sum();
  }

  public boolean hasEntered(String entrant) {
    Call score =
        Call.command(Effect.READ, "ZSCORE").key(entrants).arg(Limits.name(entrant, "entrant"));
    return !backend.run(score).isNil();
  }

  /** How many have entered, winners included. */
  public long entrantCount() {
    return backend.run(Relation.countOf(entrants)).asLong();
  }

  /** The first 1 to 1,000 to enter. */
  public Page<String> entrants(int limit) {
    return Pager.ascending(entrants, limit, null).read(backend).map(Pager.Entry::member);
  }

  public Page<String> entrants(int limit, String cursor) {
    return Pager.ascending(entrants, limit, Bulk.cursor(cursor))
        .read(backend)
        .map(Pager.Entry::member);
  }

  /**
   * Draws a tier's 1 to 1,000,000 winners, or returns those that were drawn for it. They are fewer
   * if too few entrants have won nothing, and that result too is final.
   *
   * @throws RefusedException if the tier was drawn with another count
   */
  public List<String> draw(String tier, int count) {
    Limits.name(tier, "tier");
    Limits.between(count, 1, 1_000_000, "count of winners");
    List<String> winners = new ArrayList<>();
    List<Integer> batches = IntStream.rangeClosed(0, (count - 1) / BATCH).boxed().toList();
    Progress.inTurn(
        batches,
        batch -> winners.size() == batch * BATCH && winners.addAll(drawBatch(tier, count, batch)));
    return List.copyOf(winners);
  }

  /** A tier's winners in the order of their drawing, or empty if it has not been drawn. */
  public Optional<List<String>> winners(String tier) {
    Limits.name(tier, "tier");
    List<String> winners = new ArrayList<>();
    for (int batch = 0; winners.size() == batch * BATCH; batch++) {
      Reply recorded = field("winners:" + batch + ":" + tier);
      if (!recorded.isNil()) {
        winners.addAll(decode(tier, recorded));
      } else if (batch == 0) {
        return Optional.empty();
      }
    }
    return Optional.of(List.copyOf(winners));
  }

  /** The tier that an entrant has won. */
  public Optional<String> prizeOf(String entrant) {
    Reply tier = field("won:" + Limits.name(entrant, "entrant"));
    return tier.isNil() ? Optional.empty() : Optional.of(tier.asText());
  }

  /** Deletes the entries and the draws, so that the name starts anew. */
  public void delete() {
    backend.run(DELETE.call(raffle, entrants));
  }

  private List<String> drawBatch(String tier, int count, int batch) {
    Call call = DRAW.call(raffle).arg(tier).arg(count).arg(batch);
    // With 53 bits, which Lua holds exactly, the remainder favours nobody by a measurable amount.
    RANDOM.longs(Math.min(BATCH, count - batch * BATCH)).forEach(bits -> call.arg(bits >>> 11));
    Reply reply = backend.run(call);
    if (reply.get(0).asLong() != count) {
      throw new RefusedException(
          "Tier "
              + tier
              + " was drawn with "
              + reply.get(0).asLong()
              + " winners, not "
              + count
              + ". Use that count, or another tier.");
    }
    return decode(tier, reply.get(1));
  }

  private Reply field(String name) {
    return backend.run(Call.command(Effect.READ, "HGET").key(raffle).arg(name));
  }

  private static List<String> decode(String tier, Reply batch) {
    return Packed.decode(
        ByteBuffer.wrap(batch.asBytes()),
        in -> {
          List<String> winners = new ArrayList<>();
          while (in.hasRemaining()) {
            winners.add(Packed.name(in));
          }
          return winners;
        },
        () -> "the winners of tier " + tier);
  }
}
