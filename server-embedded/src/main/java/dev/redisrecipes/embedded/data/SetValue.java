package dev.redisrecipes.embedded.data;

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

  public Dict<Boolean> members() {
    return members;
  }

  public boolean add(String member) {
    if (encoding == Encoding.INTSET && Numbers.toLong(member) == null) {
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
    if (encoding == Encoding.INTSET
        ? members.size() > thresholds.intsetEntries()
        : members.outgrows(thresholds.setEntries(), thresholds.setValue())) {
      encoding = Encoding.HASHTABLE;
    }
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
