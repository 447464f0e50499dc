package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.engine.Transactions;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;

/** {@code MULTI} and {@code WATCH}. */
final class TransactionCommands {
  private TransactionCommands() {}

  static void addTo(CommandTable table) {
    Flag[] immediate = {Flag.NOSCRIPT, Flag.NOT_QUEUED, Flag.ALLOW_BUSY};
    table.keyless("multi", 1, TransactionCommands::multi, immediate);
    table.keyless(
        "exec",
        1,
        r -> expect(r, true, "EXEC without MULTI").execute(r.client(), r.engine()),
        Flag.NOSCRIPT,
        Flag.NOT_QUEUED,
        Flag.MAY_WRITE);
    table.keyless("discard", 1, TransactionCommands::discard, immediate);
    table.add("watch", -2, Keys.ALL, TransactionCommands::watch, immediate);
    table.keyless("unwatch", 1, TransactionCommands::unwatch, Flag.NOSCRIPT, Flag.ALLOW_BUSY);
  }

  private static Transactions expect(Request request, boolean open, String otherwise) {
    Transactions transactions = request.engine().transactions;
    if (transactions.isOpen(request.client()) != open) {
      throw new CommandError("ERR " + otherwise);
    }
    return transactions;
  }

  private static Object multi(Request request) {
    expect(request, false, "MULTI calls can not be nested").open(request.client());
    return Reply.OK;
  }

  private static Object discard(Request request) {
    expect(request, true, "DISCARD without MULTI").discard(request.client());
    return Reply.OK;
  }

  private static Object watch(Request request) {
    Transactions transactions = expect(request, false, "WATCH inside MULTI is not allowed");
    request.rest().forEach(key -> transactions.watch(request.client(), key));
    return Reply.OK;
  }

  private static Object unwatch(Request request) {
    request.engine().transactions.unwatch(request.client());
    return Reply.OK;
  }
}
