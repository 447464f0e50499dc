package dev.redisrecipes.embedded.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.data.Thresholds;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The parameters of {@code CONFIG}. One that stands for a feature that is missing here cannot be
 * changed.
 */
public final class Config {
  private static final String EVENT_CLASSES = "g$lshzxetd";

  private enum Kind {
    NUMBER,
    SIZE,
    YES_OR_NO,
    TEXT,
    EVENTS,
    FIXED
  }

  private record Parameter(Kind kind, String initial) {}

  private final Map<String, Parameter> parameters = new TreeMap<>();
  private final Map<String, String> aliases = new TreeMap<>();
  private final Map<String, String> changed = new HashMap<>();
  private Thresholds thresholds;
  private String events = "";
  private String password;
  private long maxBulkLength = 512 << 20;

  Config(Settings settings) {
    password = new String(settings.password().getBytes(UTF_8), ISO_8859_1);
    add(
        Kind.NUMBER,
        "hash-max-listpack-entries",
        "512",
        "set-max-intset-entries",
        "512",
        "set-max-listpack-entries",
        "128",
        "zset-max-listpack-entries",
        "128",
        "list-max-listpack-size",
        "-2",
        "stream-node-max-entries",
        "100",
        "busy-reply-threshold",
        "5000");
    add(
        Kind.SIZE,
        "hash-max-listpack-value",
        "64",
        "set-max-listpack-value",
        "64",
        "zset-max-listpack-value",
        "64",
        "stream-node-max-bytes",
        "4096",
        "proto-max-bulk-len",
        "536870912",
        "client-query-buffer-limit",
        "1073741824");
    add(Kind.EVENTS, "notify-keyspace-events", "");
    add(Kind.TEXT, "requirepass", password);
    // These change nothing that a client can see.
    add(
        Kind.NUMBER,
        "hz",
        "10",
        "tcp-keepalive",
        "300",
        "list-compress-depth",
        "0",
        "slowlog-log-slower-than",
        "10000",
        "slowlog-max-len",
        "128",
        "latency-monitor-threshold",
        "0",
        "maxmemory-samples",
        "5");
    add(Kind.SIZE, "hll-sparse-max-bytes", "3000");
    add(
        Kind.TEXT,
        "loglevel",
        "notice",
        "maxmemory-policy",
        "noeviction",
        "appendfsync",
        "everysec");
    add(
        Kind.YES_OR_NO,
        "activerehashing",
        "yes",
        "dynamic-hz",
        "yes",
        "lazyfree-lazy-expire",
        "no",
        "lazyfree-lazy-eviction",
        "no",
        "lazyfree-lazy-server-del",
        "no",
        "lazyfree-lazy-user-del",
        "no",
        "lazyfree-lazy-user-flush",
        "no",
        "latency-tracking",
        "yes");
    add(
        Kind.FIXED,
        "maxmemory",
        "0",
        "appendonly",
        "no",
        "save",
        "",
        "timeout",
        "0",
        "min-replicas-to-write",
        "0",
        "databases",
        Integer.toString(Engine.DATABASES),
        "bind",
        settings.host(),
        "port",
        Integer.toString(settings.port()),
        "cluster-enabled",
        settings.cluster() ? "yes" : "no");
    for (String name : parameters.keySet()) {
      if (name.contains("listpack") && !name.startsWith("set")) {
        aliases.put(name.replace("listpack", "ziplist"), name);
      }
    }
    aliases.put("lua-time-limit", "busy-reply-threshold");
    thresholds = readThresholds();
  }

  public Thresholds thresholds() {
    return thresholds;
  }

  public long maxBulkLength() {
    return maxBulkLength;
  }

  /** An empty password lets everyone in. */
  public String password() {
    return password;
  }

  /** The letters of {@code notify-keyspace-events}, with {@code A} spelled out. */
  String events() {
    return events;
  }

  public List<String> names() {
    return Stream.concat(parameters.keySet().stream(), aliases.keySet().stream()).toList();
  }

  public String get(String name) {
    String canonical = aliases.getOrDefault(name, name);
    return changed.getOrDefault(canonical, requireNonNull(parameters.get(canonical)).initial());
  }

  public long number(String name) {
    return Long.parseLong(get(name));
  }

  /** Sets all of these names and values, or none. */
  public void set(List<String> pairs) {
    Map<String, String> checked = new HashMap<>();
    for (int i = 0; i < pairs.size(); i += 2) {
      String given = pairs.get(i).toLowerCase(Locale.ROOT);
      String name = aliases.getOrDefault(given, given);
      Parameter parameter = parameters.get(name);
      if (parameter == null) {
        throw new CommandError(
            "ERR Unknown option or number of arguments for CONFIG SET - '" + pairs.get(i) + "'");
      }
      if (checked.put(name, normal(given, parameter, pairs.get(i + 1))) != null) {
        throw refusal(given, "duplicate parameter");
      }
    }
    for (String name : List.of("proto-max-bulk-len", "client-query-buffer-limit")) {
      // With less, the server could refuse the very request that would raise it again.
      if (checked.containsKey(name) && Long.parseLong(checked.get(name)) < 1 << 20) {
        throw refusal(
            name, "argument must be between 1048576 and " + Long.MAX_VALUE + " inclusive");
      }
    }
    changed.putAll(checked);
    thresholds = readThresholds();
    events = get("notify-keyspace-events").replace("A", EVENT_CLASSES);
    password = get("requirepass");
    maxBulkLength = number("proto-max-bulk-len");
  }

  private static String normal(String name, Parameter parameter, String value) {
    String lower = value.toLowerCase(Locale.ROOT);
    return switch (parameter.kind()) {
      case TEXT -> value;
      case NUMBER ->
          check(
              Numbers.toLong(value) != null,
              value,
              name,
              "argument couldn't be parsed into an integer");
      case YES_OR_NO ->
          check(lower.matches("yes|no"), lower, name, "argument must be 'yes' or 'no'");
      case FIXED ->
          check(
              lower.equals(parameter.initial()),
              lower,
              name,
              "the embedded server supports only '" + parameter.initial() + "'");
      case SIZE ->
          size(
              check(
                  lower.matches("\\d{1,10}([kmg]b?|b)?"),
                  lower,
                  name,
                  "argument must be a memory value"));
      case EVENTS ->
          eventLetters(
              check(
                  value.matches("[Ag$lshzxeKEtmdn]*"),
                  value,
                  name,
                  "Invalid event class character. Use 'Ag$lshzxeKEtmdn'."));
    };
  }

  private static String size(String text) {
    String unit = text.replaceAll("\\d", "");
    int power = unit.isEmpty() ? 0 : "bkmg".indexOf(unit.charAt(0));
    return Long.toString(
        Long.parseLong(text.replaceAll("\\D", ""))
            * (long) Math.pow(unit.length() == 2 ? 1024 : 1000, power));
  }

  private static String eventLetters(String given) {
    String all = given.replace("A", EVENT_CLASSES);
    String ordered =
        (EVENT_CLASSES + "nKEm")
            .chars()
            .filter(letter -> all.indexOf(letter) >= 0)
            .mapToObj(Character::toString)
            .collect(Collectors.joining());
    return ordered.replace(EVENT_CLASSES, "A");
  }

  private static String check(boolean valid, String value, String name, String otherwise) {
    if (!valid) {
      throw refusal(name, otherwise);
    }
    return value;
  }

  private static CommandError refusal(String name, String why) {
    return new CommandError(
        "ERR CONFIG SET failed (possibly related to argument '" + name + "') - " + why);
  }

  private void add(Kind kind, String... namesAndValues) {
    for (int i = 0; i < namesAndValues.length; i += 2) {
      parameters.put(namesAndValues[i], new Parameter(kind, namesAndValues[i + 1]));
    }
  }

  private Thresholds readThresholds() {
    return new Thresholds(
        number("hash-max-listpack-entries"),
        number("hash-max-listpack-value"),
        number("set-max-intset-entries"),
        number("set-max-listpack-entries"),
        number("set-max-listpack-value"),
        number("zset-max-listpack-entries"),
        number("zset-max-listpack-value"),
        number("list-max-listpack-size"));
  }
}
