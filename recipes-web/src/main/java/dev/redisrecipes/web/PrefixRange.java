package dev.redisrecipes.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.redisrecipes.Page;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Cursors;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The members with a prefix, in a sorted set whose scores are all equal. A page holds what follows
 * the prefix in each, and so does its cursor.
 */
record PrefixRange(Key key, String prefix) {
  /** Follows every byte of UTF-8. */
  private static final byte[] LAST = {(byte) 0xff};

  /** The members from one continuation of the prefix up to and with all that begin as another. */
  Page<String> ascending(
      Backend backend, String from, String to, int limit, @Nullable String cursor) {
    byte[] start = bound('[', from);
    if (cursor != null) {
      // The cursor may be from a range that began lower.
      byte[] next = after(cursor);
      start =
          Arrays.compareUnsigned(next, 1, next.length, start, 1, start.length) < 0 ? start : next;
    }
    Call range = Call.command(Effect.READ, "ZRANGEBYLEX").key(key);
    return read(backend, range.arg(start).arg(Bytes.concat(bound('(', to), LAST)), limit);
  }

  Page<String> descending(Backend backend, Effect effect, int limit, @Nullable String cursor) {
    byte[] start = cursor == null ? Bytes.concat(bound('(', ""), LAST) : after(cursor);
    Call range = Call.command(effect, "ZREVRANGEBYLEX").key(key);
    return read(backend, range.arg(start).arg(bound('[', "")), limit);
  }

  private Page<String> read(Backend backend, Call range, int limit) {
    range.arg("LIMIT").arg(0).arg(Cursors.pageSize(limit) + 1);
    List<Reply> members = backend.run(range).items();
    List<String> rests =
        members.stream()
            .limit(limit)
            .map(member -> member.asText().substring(prefix.length()))
            .toList();
    return new Page<>(
        rests,
        members.size() > limit
            ? Optional.of(Cursors.encode(key + prefix, rests.get(limit - 1).getBytes(UTF_8)))
            : Optional.empty());
  }

  private byte[] after(String cursor) {
    return bound('(', new String(Cursors.decode(key + prefix, cursor, 1), UTF_8));
  }

  private byte[] bound(char bracket, String rest) {
    return (bracket + prefix + rest).getBytes(UTF_8);
  }
}
