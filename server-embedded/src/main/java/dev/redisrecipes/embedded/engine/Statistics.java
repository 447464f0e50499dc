package dev.redisrecipes.embedded.engine;

import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** What {@code INFO} counts. */
public final class Statistics {
  /** The counts of one command. */
  public static final class Usage {
    public long calls;
    public long nanos;
    public long rejected;
    public long failed;
  }

  public final Map<String, Usage> byCommand = new HashMap<>();
  public final Map<String, Long> errorsByCode = new TreeMap<>();
  public long connections;
  public long expiredKeys;
  public long changes;

  public long commands() {
    return byCommand.values().stream().mapToLong(usage -> usage.calls).sum();
  }

  public void reset() {
    byCommand.clear();
    errorsByCode.clear();
    connections = 0;
    expiredKeys = 0;
  }

  Usage of(Command command) {
    Usage usage = byCommand.get(command.name());
    if (usage == null) {
      usage = new Usage();
      byCommand.put(command.name(), usage);
    }
    return usage;
  }

  void count(CommandError error) {
    String code = error.text().split(" ", 2)[0];
    // A script can make up codes without end.
    if (errorsByCode.size() < 128 || errorsByCode.containsKey(code)) {
      errorsByCode.merge(code, 1L, Long::sum);
    }
  }
}
