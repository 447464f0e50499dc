package dev.redisrecipes.search;

import com.google.common.primitives.Bytes;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads the best entries for a prefix, as a rule with one plain command. */
final class TopCompletions {
  /** One more than a prefix has matches before it gets a list; see completions.lua. */
  private static final int FIRST_READ = 33;

  private static final int LATER_READS = 1000;

  private TopCompletions() {}

  static List<String> read(Backend backend, Key key, byte[] prefix, int count) {
    byte[] end = Bytes.concat(new byte[] {'('}, prefix, new byte[] {Completion.HIGHEST});
    byte[] start = Bytes.concat(new byte[] {'['}, prefix);
    NavigableSet<byte[]> ranks = new TreeSet<>(Arrays::compareUnsigned);
    for (int limit = Math.max(count, FIRST_READ); ; limit = LATER_READS) {
      Reply members =
          backend.run(
              Call.command(Effect.READ, "ZRANGEBYLEX")
                  .key(key)
                  .arg(start)
                  .arg(end)
                  .arg("LIMIT")
                  .arg(0)
                  .arg(limit));
      List<String> listed = ranks.isEmpty() ? fromList(members, prefix.length, count) : null;
      if (listed != null) {
        return listed;
      }
      // With no list, or one that removals have just cut short, the entries themselves decide.
      for (Reply reply : members.items()) {
        byte[] member = reply.asBytes();
        int mark = markOf(member, prefix.length);
        if (member[member.length - 1] != Completion.HIGHEST
            && ranks.add(Arrays.copyOfRange(member, mark + 1, member.length))
            && ranks.size() > count) {
          ranks.pollLast();
        }
      }
      if (members.size() < limit) {
        // An entry that was raised between two reads has two ranks.
        return ranks.stream()
            .map(rank -> Completion.textOf(rank, Double.BYTES))
            .distinct()
            .toList();
      }
      start = Bytes.concat(new byte[] {'('}, members.get(limit - 1).asBytes());
    }
  }

  /** Where a member's key or prefix ends. */
  private static int markOf(byte[] member, int from) {
    int mark = from;
    while (member[mark] != Completion.IN_LIST && member[mark] != Completion.ENTRY) {
      mark++;
    }
    return mark;
  }

  /** The answer, if the members begin with the prefix's list and that holds it. */
  private static @Nullable List<String> fromList(Reply members, int prefixLength, int count) {
    List<String> texts = new ArrayList<>(count);
    int mark = 0;
    for (int i = 0; i < members.size() && i < count; i++) {
      byte[] member = members.get(i).asBytes();
      // The list may stand under a longer prefix that has the same matches.
      mark = i == 0 ? markOf(member, prefixLength) : mark;
      if (markOf(member, prefixLength) != mark || member[mark] != Completion.IN_LIST) {
        break;
      }
      if (member[member.length - 1] == Completion.HIGHEST) {
        return null;
      }
      texts.add(Completion.textOf(member, mark + 1 + Double.BYTES));
    }
    return texts.isEmpty() ? null : Collections.unmodifiableList(texts);
  }
}
