package dev.redisrecipes.embedded.data;

import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.Comparator;
import java.util.List;

/** A set. */
public record SetValue(Dict<Boolean> members) implements Value {
  public SetValue() {
    this(new Dict<>());
  }

  public boolean add(String member) {
    return members.put(member, true);
  }

  public boolean contains(String member) {
    return members.get(member) != null;
  }

  /** The members, in numeric order where Redis would keep them in an intset. */
  public List<String> list() {
    List<String> all = members.keys();
    if (isIntset()) {
      all.sort(Comparator.comparingLong(Long::parseLong));
    }
    return all;
  }

  private boolean isIntset() {
    return members.size() <= 512
        && members.keys().stream().allMatch(member -> Numbers.toLong(member) != null);
  }

  @Override
  public String type() {
    return "set";
  }

  @Override
  public String encoding() {
    if (isIntset()) {
      return "intset";
    }
    return members.fitsListpack(128) ? "listpack" : "hashtable";
  }

  @Override
  public boolean isDrained() {
    return members.size() == 0;
  }
}
