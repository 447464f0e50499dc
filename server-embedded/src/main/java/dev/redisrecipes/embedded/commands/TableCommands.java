package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.Glob;
import dev.redisrecipes.embedded.engine.Command;
import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code COMMAND}, and the {@code HELP} of each command that has subcommands. */
final class TableCommands {
  private static final Set<Flag> OWN_FLAGS =
      Set.of(Flag.WHILE_SUBSCRIBED, Flag.NOT_QUEUED, Flag.MAY_WRITE, Flag.REFUSED);

  private TableCommands() {}

  static void addTo(CommandTable table) {
    table.keyless("command", -1, r -> describeAll(table, topNames(table)));
    table.keyless("command|count", 2, r -> topNames(table).size());
    table.keyless(
        "command|info", -2, r -> describeAll(table, r.hasMore() ? r.rest() : topNames(table)));
    table.keyless("command|docs", -2, r -> new Reply.Mapping(List.of()));
    table.keyless("command|list", -2, r -> list(table, r));
    table.keyless("command|getkeys", -3, r -> keys(table, r.rest()));
    for (String parent :
        List.of(
            "acl",
            "client",
            "cluster",
            "command",
            "config",
            "function",
            "memory",
            "module",
            "object",
            "pubsub",
            "script",
            "xgroup",
            "xinfo")) {
      table.keyless(parent + "|help", 2, r -> help(table, parent));
    }
  }

  private static List<String> topNames(CommandTable table) {
    return table.all().stream()
        .map(command -> command.name().replaceFirst("\\|.*", ""))
        .distinct()
        .toList();
  }

  private static List<Command> children(CommandTable table, String parent) {
    return table.all().stream().filter(command -> command.name().startsWith(parent + "|")).toList();
  }

  private static Object help(CommandTable table, String parent) {
    Stream<String> names =
        children(table, parent).stream()
            .filter(command -> !command.is(Flag.REFUSED))
            .map(command -> command.name().substring(parent.length() + 1).toUpperCase(Locale.ROOT));
    return Stream.concat(
            Stream.of(
                parent.toUpperCase(Locale.ROOT)
                    + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:"),
            names)
        .map(Reply.Status::new)
        .toList();
  }

  private static Object list(CommandTable table, Request request) {
    String pattern =
        request.accept("FILTERBY") && request.accept("PATTERN")
            ? request.next().toLowerCase(Locale.ROOT)
            : "*";
    request.end();
    return Stream.concat(topNames(table).stream(), table.all().stream().map(Command::name))
        .distinct()
        .filter(name -> Glob.matches(pattern, name))
        .toList();
  }

  private static Object keys(CommandTable table, List<String> words) {
    Command command = table.find(words);
    if (command == null) {
      throw new CommandError("ERR Invalid command specified");
    }
    if (command.keys().equals(Command.Keys.NONE)) {
      throw new CommandError("ERR The command has no key arguments");
    }
    if (!command.accepts(words.size())) {
      throw new CommandError("ERR Invalid number of arguments specified for command");
    }
    return command.keys().in(words);
  }

  private static List<Object> describeAll(CommandTable table, List<String> names) {
    Map<String, List<Command>> families =
        table.all().stream()
            .filter(Command::isSubcommand)
            .collect(Collectors.groupingBy(command -> command.name().replaceFirst("\\|.*", "")));
    return names.stream()
        .map(name -> name.toLowerCase(Locale.ROOT))
        .map(
            name -> {
              Command command = table.named(name);
              List<Command> children = families.getOrDefault(name, List.of());
              if (command == null && children.isEmpty()) {
                return Reply.NIL;
              }
              return describe(
                  command != null
                      ? command
                      : new Command(name, -2, Set.of(), Command.Keys.NONE, request -> Reply.NIL),
                  children);
            })
        .toList();
  }

  private static Object describe(Command command, List<Command> children) {
    Command.Keys keys = command.keys();
    Stream<String> flags =
        Stream.concat(
            command.flags().stream()
                .filter(flag -> !OWN_FLAGS.contains(flag))
                .map(flag -> flag.name().toLowerCase(Locale.ROOT)),
            keys.areMovable() ? Stream.of("movablekeys") : Stream.of());
    Stream<String> categories =
        Stream.of(Flag.READONLY, Flag.WRITE, Flag.BLOCKING)
            .filter(command::is)
            .map(flag -> "@" + flag.name().replace("ONLY", "").toLowerCase(Locale.ROOT));
    Reply none = new Reply.Members(List.of());
    return List.of(
        command.name(),
        command.arity(),
        new Reply.Members(flags.map(Reply.Status::new).toList()),
        keys.first(),
        keys.last(),
        keys.step(),
        new Reply.Members(categories.map(Reply.Status::new).toList()),
        none,
        none,
        children.stream().map(child -> describe(child, List.of())).toList());
  }
}
