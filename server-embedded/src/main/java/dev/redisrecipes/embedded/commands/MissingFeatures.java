package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.Locale;

/** Commands that are refused by name, since pretending would mislead a test. */
final class MissingFeatures {
  private MissingFeatures() {}

  static void addTo(CommandTable table) {
    refuse(table, "persistence", "save", "bgsave", "bgrewriteaof", "config|rewrite");
    refuse(
        table,
        "serialized values",
        "dump",
        "restore",
        "migrate",
        "function|dump",
        "function|restore");
    refuse(table, "replication", "replicaof", "slaveof", "sync", "psync", "failover");
    refuse(table, "key specifications", "command|getkeysandflags");
    refuse(table, "eviction", "object|freq");
    refuse(table, "modules", "module|load", "module|loadex", "module|unload");
    refuse(
        table,
        "ACL users",
        "acl|setuser",
        "acl|deluser",
        "acl|getuser",
        "acl|load",
        "acl|save",
        "acl|log",
        "acl|cat",
        "acl|dryrun",
        "acl|list");
    refuse(
        table,
        "client-side caching",
        "client|tracking",
        "client|caching",
        "client|trackinginfo",
        "client|getredir");
    refuse(
        table,
        "debugging or profiling",
        "debug",
        "monitor",
        "slowlog",
        "latency",
        "memory|doctor",
        "memory|stats",
        "memory|malloc-stats",
        "memory|purge",
        "script|debug",
        "pfdebug",
        "pfselftest");
  }

  private static void refuse(CommandTable table, String feature, String... names) {
    for (String name : names) {
      CommandError error =
          new CommandError(
              "ERR "
                  + name.replace('|', ' ').toUpperCase(Locale.ROOT)
                  + " is not supported: the embedded server has no "
                  + feature);
      table.keyless(name, -1, request -> error, Flag.REFUSED);
    }
  }
}
