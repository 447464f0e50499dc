package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.HashSlots;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.engine.Settings;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A cluster of one node, which owns every slot. */
final class ClusterCommands {
  private static final String NODE_ID = "e".repeat(40);
  private static final int LAST_SLOT = HashSlots.COUNT - 1;

  private ClusterCommands() {}

  static void addTo(CommandTable table) {
    for (String name : List.of("asking", "readonly", "readwrite")) {
      add(table, name, 1, r -> Reply.OK);
    }
    add(table, "cluster|myid", 2, r -> NODE_ID);
    add(table, "cluster|keyslot", 3, r -> HashSlots.of(r.next()));
    add(table, "cluster|countkeysinslot", 3, r -> keysInSlot(r).count());
    add(
        table,
        "cluster|getkeysinslot",
        4,
        r -> keysInSlot(r).limit(r.nextAtLeast(0, "ERR Invalid slot or number of keys")).toList());
    add(table, "cluster|slots", 2, r -> slots(r.engine().settings));
    add(table, "cluster|shards", 2, r -> shards(r.engine().settings));
    add(table, "cluster|nodes", 2, r -> nodes(r.engine().settings));
    add(
        table,
        "cluster|info",
        2,
        r ->
            new Reply.Verbatim(
                String.join(
                    "\r\n",
                    "cluster_state:ok",
                    "cluster_slots_assigned:16384",
                    "cluster_slots_ok:16384",
                    "cluster_slots_pfail:0",
                    "cluster_slots_fail:0",
                    "cluster_known_nodes:1",
                    "cluster_size:1",
                    "cluster_current_epoch:1",
                    "cluster_my_epoch:1",
                    "")));
  }

  static void refuseInCluster(Request request, String what) {
    if (request.engine().settings.cluster()) {
      throw new CommandError("ERR " + what + " is not allowed in cluster mode");
    }
  }

  private static void add(
      CommandTable table, String name, int arity, Function<Request, Object> handler) {
    table.keyless(
        name,
        arity,
        request -> {
          if (!request.engine().settings.cluster()) {
            throw new CommandError("ERR This instance has cluster support disabled");
          }
          return handler.apply(request);
        });
  }

  private static Stream<String> keysInSlot(Request request) {
    long slot = request.nextLong();
    if (slot < 0 || slot > LAST_SLOT) {
      throw new CommandError("ERR Invalid slot");
    }
    return request.db().values().keys().stream().filter(key -> HashSlots.of(key) == slot);
  }

  private static Object slots(Settings node) {
    return List.of(
        List.of(
            0,
            LAST_SLOT,
            List.of(node.host(), node.port(), NODE_ID, new Reply.Mapping(List.of()))));
  }

  private static Object shards(Settings node) {
    Reply self =
        new Reply.Mapping(
            List.of(
                "id",
                NODE_ID,
                "port",
                node.port(),
                "ip",
                node.host(),
                "endpoint",
                node.host(),
                "role",
                "master",
                "replication-offset",
                0,
                "health",
                "online"));
    return List.of(
        new Reply.Mapping(List.of("slots", List.of(0, LAST_SLOT), "nodes", List.of(self))));
  }

  private static Object nodes(Settings node) {
    return new Reply.Verbatim(
        NODE_ID
            + " "
            + node.host()
            + ":"
            + node.port()
            + "@0 myself,master - 0 0 1 connected 0-"
            + LAST_SLOT
            + "\n");
  }
}
