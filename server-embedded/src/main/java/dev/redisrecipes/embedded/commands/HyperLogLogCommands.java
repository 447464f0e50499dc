package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.HyperLogLog;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;

/** HyperLogLogs. */
final class HyperLogLogCommands {
  private HyperLogLogCommands() {}

  static void addTo(CommandTable table) {
    table.write("pfadd", -2, Keys.ONE, HyperLogLogCommands::add);
    table.read("pfcount", -2, Keys.ALL, r -> union(r, r.rest()).count());
    table.write("pfmerge", -2, Keys.ALL, HyperLogLogCommands::merge);
  }

  private static Object add(Request request) {
    String key = request.next();
    HyperLogLog log = HyperLogLog.in(request.db(), key);
    boolean changed = !request.db().contains(key);
    for (String item : request.rest()) {
      changed |= log.add(item);
    }
    if (changed) {
      request.db().save(key, log.stored(), "pfadd");
    }
    return changed;
  }

  private static Object merge(Request request) {
    List<String> keys = request.rest();
    request.db().save(keys.get(0), union(request, keys).stored(), "pfadd");
    return Reply.OK;
  }

  private static HyperLogLog union(Request request, List<String> keys) {
    HyperLogLog union = HyperLogLog.empty();
    keys.forEach(key -> union.absorb(HyperLogLog.in(request.db(), key)));
    return union;
  }
}
