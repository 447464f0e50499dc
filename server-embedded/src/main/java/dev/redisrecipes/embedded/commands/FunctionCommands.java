package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Glob;
import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import dev.redisrecipes.embedded.scripting.Functions;
import dev.redisrecipes.embedded.scripting.Sandbox;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** {@code FUNCTION} and {@code FCALL}. */
final class FunctionCommands {
  private FunctionCommands() {}

  static void addTo(CommandTable table) {
    table.add("fcall", -3, Keys.countedAt(2), r -> call(r, false), Flag.NOSCRIPT, Flag.MAY_WRITE);
    table.add("fcall_ro", -3, Keys.countedAt(2), r -> call(r, true), Flag.NOSCRIPT, Flag.READONLY);
    table.keyless("function|load", -3, FunctionCommands::load, Flag.NOSCRIPT, Flag.WRITE);
    table.keyless(
        "function|delete",
        3,
        r -> ServerCommands.done(() -> Functions.of(r.engine()).delete(r.next())),
        Flag.NOSCRIPT,
        Flag.WRITE);
    table.keyless(
        "function|flush",
        -2,
        r -> ServerCommands.flush(r, () -> Functions.flush(r.engine())),
        Flag.NOSCRIPT,
        Flag.WRITE);
    table.keyless("function|list", -2, FunctionCommands::list, Flag.NOSCRIPT);
    table.keyless(
        "function|stats", 2, FunctionCommands::statistics, Flag.NOSCRIPT, Flag.ALLOW_BUSY);
    table.keyless(
        "function|kill", 2, r -> Sandbox.kill(r.engine(), true), Flag.NOSCRIPT, Flag.ALLOW_BUSY);
  }

  private static Object call(Request request, boolean readOnly) {
    Functions functions = Functions.of(request.engine());
    Functions.Entry function = functions.named(request.next());
    List<String> keys =
        ScriptCommands.keys(
            request, Numbers.parseLong(request.next(), "ERR Bad number of keys provided"));
    return functions.run(function, request, keys, request.rest(), readOnly);
  }

  private static Object load(Request request) {
    boolean replaces = false;
    while (request.remaining() > 1) {
      replaces = request.accept("REPLACE");
      if (!replaces) {
        throw new CommandError("ERR Unknown option given: " + request.next());
      }
    }
    return Functions.of(request.engine()).load(request.next(), replaces);
  }

  private static Object list(Request request) {
    boolean withCode = false;
    String pattern = null;
    while (request.hasMore()) {
      if (!withCode && request.accept("WITHCODE")) {
        withCode = true;
      } else if (pattern == null && request.accept("LIBRARYNAME")) {
        StreamCommands.refuseIf(!request.hasMore(), "library name argument was not given");
        pattern = request.next();
      } else {
        throw new CommandError("ERR Unknown argument " + request.next());
      }
    }
    List<Reply> listed = new ArrayList<>();
    for (Functions.Library library : Functions.of(request.engine()).libraries()) {
      List<Object> fields =
          List.of(
              "library_name",
              library.name(),
              "engine",
              "LUA",
              "functions",
              library.functions().stream().map(FunctionCommands::describe).toList(),
              "library_code",
              library.code());
      if (pattern == null || Glob.matches(pattern, library.name())) {
        listed.add(new Reply.Mapping(fields.subList(0, withCode ? 8 : 6)));
      }
    }
    return listed;
  }

  private static Reply describe(Functions.Entry function) {
    return new Reply.Mapping(
        List.of(
            "name",
            function.name(),
            "description",
            Reply.orNil(function.description()),
            "flags",
            new Reply.Members(function.flags().stream().map(Reply.Status::new).toList())));
  }

  private static Object statistics(Request request) {
    Collection<Functions.Library> libraries = Functions.of(request.engine()).libraries();
    Reply counts =
        new Reply.Mapping(
            List.of(
                "libraries_count",
                libraries.size(),
                "functions_count",
                libraries.stream().mapToInt(library -> library.functions().size()).sum()));
    return new Reply.Mapping(
        List.of(
            "running_script",
            Sandbox.describeRunningFunction(request.engine()),
            "engines",
            new Reply.Mapping(List.of("LUA", counts))));
  }
}
