package dev.redisrecipes.embedded.data;

import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A set. */
public final class SetValue implements Value {
  private enum Encoding {
    INTSET,
    LISTPACK,
    HASHTABLE
  }

  private final Dict<Boolean> members = new Dict<>();
  private Encoding encoding = Encoding.INTSET;
  private boolean settled;

  public Dict<Boolean> members() {
    return members;
  }

  public boolean add(String member) {
    if (encoding == Encoding.INTSET && Numbers.toLong(member) == null) {
      // The integers keep their sorted order.
      list().forEach(number -> members.put(number, requireNonNull(members.remove(number))));
      encoding = Encoding.LISTPACK;
    }
    return members.put(member, true);
  }

  public boolean contains(String member) {
    return members.get(member) != null;
  }

  /** The members, in numeric order where Redis would keep them in an intset. */
  public List<String> list() {
    List<String> all = members.keys();
    if (encoding == Encoding.INTSET) {
      all.sort(Comparator.comparingLong(Long::parseLong));
    }
    return all;
  }

  @Override
  public String type() {
    return "set";
  }

  @Override
  public String encoding() {
    return encoding.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public void settleEncoding(Thresholds thresholds) {
    if (encoding == Encoding.INTSET && members.size() > thresholds.intsetEntries()) {
      // A set that is too large for an intset from the start may still fit a listpack.
      encoding = settled ? Encoding.HASHTABLE : Encoding.LISTPACK;
    }
    if (encoding == Encoding.LISTPACK
        && members.outgrows(thresholds.setEntries(), thresholds.setValue())) {
      encoding = Encoding.HASHTABLE;
    }
    settled = true;
  }

  @Override
  public boolean isDrained() {
    return members.size() == 0;
  }

  @Override
  public Value copy() {
    SetValue copy = new SetValue();
    members.forEach(copy.members::put);
    copy.encoding = encoding;
    return copy;
  }

  @Override
  public long estimatedBytes() {
    return encoding == Encoding.INTSET
        ? 8L * members.size()
        : members.estimatedBytes(encoding == Encoding.HASHTABLE ? 32 : 2);
  }
}
