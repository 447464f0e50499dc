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
  }

  @Override
  public String remove(int index) {
    String item = get(index);
    size--;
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
    return size < 4096 && stream().mapToLong(item -> item.length() + 2).sum() <= 8192
        ? "listpack"
        : "quicklist";
  }

  @Override
  public boolean isDrained() {
    return size == 0;
  }
}
