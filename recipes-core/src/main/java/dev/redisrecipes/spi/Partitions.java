package dev.redisrecipes.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The slots of a structure that spreads: {@code kind:{name|0}}, {@code kind:{name|1}} and so on.
 * Their count is stored in {@code kind:{name}:settings}.
 */
public final class Partitions {
  public static final int DEFAULT_COUNT = 16;

  private final List<Key> all;
  private final StoredSettings settings;

  private Partitions(Backend backend, String kind, String name, int count) {
    this.all = IntStream.range(0, count).mapToObj(p -> backend.key(kind, name, "" + p)).toList();
    this.settings =
        StoredSettings.of(
            backend, backend.key(kind, name).part("settings"), Map.of("partitions", count));
  }

  /** The one object for these partitions. It costs no I/O. */
  public static Partitions of(Backend backend, String kind, String name, int count) {
    return backend.shared(
        List.of(Partitions.class, kind, name, checkCount(count)),
        () -> new Partitions(backend, kind, name, count));
  }

  /** Checks a count of partitions, which is from 1 to 1,024. */
  public static int checkCount(int count) {
    return (int) Limits.between(count, 1, 1024, "count of partitions");
  }

  /** The partition of a subject, whose keys are {@link Key#part}s of the result. */
  public Key of(String subject) {
    int hash = Hashing.murmur3_32_fixed().hashString(subject, UTF_8).asInt();
    return all.get(Math.floorMod(hash, all.size()));
  }

  public List<Key> all() {
    return all;
  }

  /** See {@link StoredSettings#beforeWrite}. */
  public void beforeWrite() {
    settings.beforeWrite();
  }

  /** See {@link StoredSettings#beforeRead}. */
  public void beforeRead() {
    settings.beforeRead();
  }
}
