package dev.redisrecipes.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.Page;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A request for one page of a sorted set. Its cursor holds the last score and member, so members
 * that keep their score are never skipped or repeated, whatever else comes or goes. A page costs
 * the same at any depth, and among any number of equal scores.
 */
public final class Pager {
  /** A member with its score. */
  public record Entry(String member, double score) {}

  private static final Script PAGE = Script.load(Pager.class, "read-page", Effect.READ);
  private static final Script FRESH_PAGE = Script.load(Pager.class, "read-page", Effect.FRESH_READ);

  private final Key key;
  private final boolean descending;
  private final int limit;
  private final @Nullable Entry after;

  private Pager(Key key, boolean descending, int limit, @Nullable String cursor) {
    this.key = key;
    this.descending = descending;
    this.limit = Cursors.pageSize(limit);
    this.after = cursor == null ? null : decode(cursor);
  }

  /** Up to {@code limit} members, lowest score first, from a cursor or else from the start. */
  public static Pager ascending(Key key, int limit, @Nullable String cursor) {
    return new Pager(key, false, limit, cursor);
  }

  /** As {@link #ascending}, with the highest score first. */
  public static Pager descending(Key key, int limit, @Nullable String cursor) {
    return new Pager(key, true, limit, cursor);
  }

  /** Reads the page. */
  public Page<Entry> read(Backend backend) {
    return pageOf(backend.run(call(Effect.READ)));
  }

  /** The call that reads the page, as a {@code READ} or {@code FRESH_READ}. */
  public Call call(Effect effect) {
    if (after != null) {
      return addArguments((effect == Effect.READ ? PAGE : FRESH_PAGE).call(key));
    }
    return Call.command(effect, descending ? "ZREVRANGE" : "ZRANGE")
        .key(key)
        .arg(0)
        .arg(limit)
        .arg("WITHSCORES");
  }

  /** Adds the four arguments of {@code read_page}, for a script that includes {@code core/page}. */
  @CanIgnoreReturnValue
  public Call addArguments(Call call) {
    return call.arg(descending)
        .arg(limit)
        .arg(after == null ? "" : Double.toString(after.score()).replace("Infinity", "inf"))
        .arg(after == null ? "" : after.member());
  }

  /** The page in the reply to {@link #call}, or in what {@code read_page} returned. */
  public Page<Entry> pageOf(Reply reply) {
    List<Reply> flat = reply.flatItems();
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < flat.size() && entries.size() < limit; i += 2) {
      entries.add(new Entry(flat.get(i).asText(), flat.get(i + 1).asDouble()));
    }
    return new Page<>(
        entries,
        flat.size() > 2 * limit
            ? Optional.of(cursorAfter(entries.get(limit - 1)))
            : Optional.empty());
  }

  /** The cursor of what follows an entry, for a page that ends early. */
  public String cursorAfter(Entry last) {
    byte[] member = last.member().getBytes(UTF_8);
    return Cursors.encode(
        list(),
        ByteBuffer.allocate(Double.BYTES + member.length)
            .putDouble(last.score())
            .put(member)
            .array());
  }

  private Entry decode(String cursor) {
    ByteBuffer position = ByteBuffer.wrap(Cursors.decode(list(), cursor, Double.BYTES));
    double score = position.getDouble();
    return new Entry(UTF_8.decode(position).toString(), score);
  }

  private String list() {
    return (descending ? "-" : "+") + key;
  }
}
