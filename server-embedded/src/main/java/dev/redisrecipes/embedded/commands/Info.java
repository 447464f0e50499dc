package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.engine.Statistics;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The text of {@code INFO}. It has only the fields that mean something here. */
final class Info {
  private static final List<String> USUAL =
      List.of(
          "Server",
          "Clients",
          "Memory",
          "Persistence",
          "Stats",
          "Replication",
          "Modules",
          "Errorstats",
          "Cluster",
          "Keyspace");

  private Info() {}

  static Object report(Request request) {
    List<String> wanted = request.hasMore() ? request.rest() : List.of("default");
    Predicate<String> asked = name -> wanted.stream().anyMatch(name::equalsIgnoreCase);
    StringJoiner text = new StringJoiner("\r\n");
    for (String section : Stream.concat(USUAL.stream(), Stream.of("Commandstats")).toList()) {
      if (asked.test(section)
          || asked.test("all")
          || asked.test("everything")
          || (asked.test("default") && USUAL.contains(section))) {
        text.add(
            "# "
                + section
                + "\r\n"
                + lines(section, request.engine()).stream()
                    .map(line -> line + "\r\n")
                    .collect(Collectors.joining()));
      }
    }
    return new Reply.Verbatim(text.toString());
  }

  private static List<String> lines(String section, Engine engine) {
    Statistics counts = engine.statistics;
    long uptime = (engine.clock.millis() - engine.startedAt) / 1000;
    return switch (section) {
      case "Server" ->
          List.of(
              "redis_version:" + Engine.VERSION,
              "redis_mode:" + engine.settings.mode(),
              "os:" + System.getProperty("os.name"),
              "arch_bits:64",
              "process_id:" + ProcessHandle.current().pid(),
              "run_id:"
                  + String.format(
                      Locale.ROOT, "%032x%08x", engine.startedAt, engine.settings.port()),
              "tcp_port:" + engine.settings.port(),
              "server_time_usec:" + engine.clock.micros(),
              "uptime_in_seconds:" + uptime,
              "uptime_in_days:" + uptime / 86_400);
      case "Clients" ->
          List.of(
              "connected_clients:" + engine.clients.size(),
              "blocked_clients:" + engine.blocking.count(),
              "total_blocking_keys:" + engine.blocking.awaitedKeys().size());
      case "Memory" ->
          List.of("maxmemory:0", "maxmemory_policy:" + engine.config.get("maxmemory-policy"));
      case "Persistence" ->
          List.of(
              "loading:0",
              "rdb_changes_since_last_save:" + counts.changes,
              "rdb_bgsave_in_progress:0",
              "aof_enabled:0",
              "aof_rewrite_in_progress:0");
      case "Stats" ->
          List.of(
              "total_connections_received:" + counts.connections,
              "total_commands_processed:" + counts.commands(),
              "expired_keys:" + counts.expiredKeys,
              "evicted_keys:0",
              "pubsub_channels:" + engine.pubSub.channels.names().size(),
              "pubsub_patterns:" + engine.pubSub.patterns.names().size(),
              "pubsubshard_channels:" + engine.pubSub.shardChannels.names().size(),
              "total_error_replies:"
                  + counts.errorsByCode.values().stream().mapToLong(Long::longValue).sum());
      case "Replication" -> List.of("role:master", "connected_slaves:0", "master_repl_offset:0");
      case "Errorstats" ->
          counts.errorsByCode.entrySet().stream()
              .map(error -> "errorstat_" + error.getKey() + ":count=" + error.getValue())
              .toList();
      case "Cluster" -> List.of("cluster_enabled:" + (engine.settings.cluster() ? 1 : 0));
      case "Keyspace" ->
          IntStream.range(0, Engine.DATABASES)
              .filter(n -> engine.database(n).values().size() > 0)
              .mapToObj(
                  n ->
                      "db"
                          + n
                          + ":keys="
                          + engine.database(n).values().size()
                          + ",expires="
                          + engine.database(n).expiringKeys()
                          + ",avg_ttl=0")
              .toList();
      case "Commandstats" ->
          new TreeMap<>(counts.byCommand)
              .entrySet().stream()
                  .map(command -> usage(command.getKey(), command.getValue()))
                  .toList();
      default -> List.of();
    };
  }

  private static String usage(String command, Statistics.Usage usage) {
    return String.format(
        Locale.ROOT,
        "cmdstat_%s:calls=%d,usec=%d,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
        command,
        usage.calls,
        usage.nanos / 1000,
        usage.nanos / 1000.0 / Math.max(1, usage.calls),
        usage.rejected,
        usage.failed);
  }
}
