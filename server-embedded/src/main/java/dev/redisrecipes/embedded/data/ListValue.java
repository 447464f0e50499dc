package dev.redisrecipes.embedded.data;

import static java.util.Objects.requireNonNull;

import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A list in a ring buffer: both ends and any index cost O(1). */
public final class ListValue extends AbstractList<String> implements Value, RandomAccess {
  private @Nullable String[] ring = new String[8];
  private int head;
  private int size;
  private long textBytes;
  private boolean large;

  @Override
  public int size() {
    return size;
  }

  @Override
  public String get(int index) {
    return requireNonNull(ring[slot(Objects.checkIndex(index, size))]);
  }

  @Override
  public String set(int index, String item) {
    String old = get(index);
    textBytes += item.length() - old.length();
    ring[slot(index)] = item;
    return old;
  }

  @Override
  public void add(int index, String item) {
    if (size == ring.length) {
      ring = toArray(new String[2 * size]);
      head = 0;
    }
    if (index < size - index) {
      head = slot(-1);
      for (int i = 0; i < index; i++) {
        ring[slot(i)] = ring[slot(i + 1)];
      }
    } else {
      for (int i = size; i > index; i--) {
        ring[slot(i)] = ring[slot(i - 1)];
      }
    }
    ring[slot(index)] = item;
    size++;
    textBytes += item.length();
  }

  @Override
  public String remove(int index) {
    String item = get(index);
    size--;
    textBytes -= item.length();
    if (index < size - index) {
      for (int i = index; i > 0; i--) {
        ring[slot(i)] = ring[slot(i - 1)];
      }
      ring[head] = null;
      head = slot(1);
    } else {
      for (int i = index; i < size; i++) {
        ring[slot(i)] = ring[slot(i + 1)];
      }
      ring[slot(size)] = null;
    }
    return item;
  }

  public void push(boolean left, String item) {
    add(left ? 0 : size, item);
  }

  public String pop(boolean left) {
    return remove(left ? 0 : size - 1);
  }

  private int slot(int index) {
    return (head + index) & (ring.length - 1);
  }

  @Override
  public String type() {
    return "list";
  }

  @Override
  public String encoding() {
    return large ? "quicklist" : "listpack";
  }

  /** A list goes back to a listpack once it has shrunk to half the limit. */
  @Override
  public void settleEncoding(Thresholds thresholds) {
    long limit = thresholds.listSize();
    int share = large ? 2 : 1;
    long mostBytes = limit < 0 ? 2048L << Math.min(5, -limit) : 8192;
    large =
        estimatedBytes() > mostBytes / share || (limit >= 0 && size > Math.max(1, limit) / share);
  }

  @Override
  public Value copy() {
    ListValue copy = new ListValue();
    copy.addAll(this);
    copy.large = large;
    return copy;
  }

  @Override
  public long estimatedBytes() {
    return 7 + textBytes + 2L * size;
  }

  @Override
  public boolean isDrained() {
    return size == 0;
  }
}
