package dev.redisrecipes.spi;

import dev.redisrecipes.RefusedException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The settings that shape a structure's data, such as its count of partitions. The first writer
 * stores them, and a handle that differs is refused. A handle asks Redis until it has seen them
 * agree.
 */
public final class StoredSettings {
  private static final Script STORE =
      Script.load(StoredSettings.class, "store-settings", Effect.CONFIRMED);

  private final Backend backend;
  private final Key key;
  private final String wanted;
  private volatile boolean agreed;

  private StoredSettings(Backend backend, Key key, String wanted) {
    this.backend = backend;
    this.key = key;
    this.wanted = wanted;
  }

  /** Settings kept in {@code key}. Their values are compared as text. */
  public static StoredSettings of(Backend backend, Key key, Map<String, ?> settings) {
    String wanted = new TreeMap<>(settings).toString();
    return backend.shared(
        List.of(StoredSettings.class, key, wanted), () -> new StoredSettings(backend, key, wanted));
  }

  /** Stores the settings if none are stored, and otherwise checks them. */
  public void beforeWrite() {
    if (!agreed) {
      compare(backend.run(STORE.call(key).arg(wanted)));
    }
  }

  /** Checks the settings if any are stored. It writes nothing. */
  public void beforeRead() {
    if (!agreed) {
      compare(backend.run(Call.command(Effect.READ, "GET").key(key)));
    }
  }

  /** Removes the stored settings, so that the next write of this client stores them anew. */
  public void delete() {
    try {
      backend.run(Call.command(Effect.WRITE, "DEL").key(key));
    } finally {
      agreed = false;
    }
  }

  private void compare(Reply stored) {
    if (!stored.isNil() && !stored.asText().equals(wanted)) {
      throw new RefusedException(
          key
              + " was created with "
              + stored.asText()
              + ", but is now opened with "
              + wanted
              + ". Use the stored settings, or another name.");
    }
    agreed = !stored.isNil();
  }
}
