package dev.redisrecipes.embedded.commands;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redisrecipes.embedded.engine.Client;
import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * What a client sends as it connects. It uses no lambda, whose first use would double a server's
 * start.
 */
final class ConnectionCommands implements Function<Request, Object> {
  void addTo(CommandTable table) {
    Flag[] always = {
      Flag.NOSCRIPT, Flag.NO_AUTH, Flag.ALLOW_BUSY, Flag.WHILE_SUBSCRIBED, Flag.NOT_QUEUED
    };
    table.keyless("ping", -1, this, Flag.WHILE_SUBSCRIBED);
    table.keyless("echo", 2, this);
    table.keyless("select", 2, this);
    table.keyless("auth", -2, this, Flag.NOSCRIPT, Flag.NO_AUTH, Flag.ALLOW_BUSY);
    table.keyless("hello", -1, this, Flag.NOSCRIPT, Flag.NO_AUTH, Flag.ALLOW_BUSY);
    table.keyless("quit", -1, this, always);
    table.keyless("reset", 1, this, always);
    table.keyless("client|setname", 3, this, Flag.NOSCRIPT);
    table.keyless("client|setinfo", 4, this, Flag.NOSCRIPT);
  }

  @Override
  public Object apply(Request request) {
    return switch (request.name()) {
      case "ping" -> ping(request);
      case "echo" -> request.next();
      case "select" -> select(request);
      case "auth" -> auth(request);
      case "hello" -> hello(request);
      case "quit" -> quit(request);
      case "reset" -> reset(request);
      case "client|setname" -> setName(request.client(), request.next());
      default -> setInfo(request);
    };
  }

  /** Takes the number of a database. */
  static int database(Request request, String notANumber) {
    long number = Numbers.parseLong(request.next(), notANumber);
    if (number != (int) number) {
      throw new CommandError(
          notANumber.contains("range")
              ? "ERR value is out of range, value must between -2147483648 and 2147483647"
              : notANumber);
    }
    return (int) number;
  }

  static int existing(int database) {
    if (database < 0 || database >= Engine.DATABASES) {
      throw new CommandError("ERR DB index is out of range");
    }
    return database;
  }

  private static Object ping(Request request) {
    request.expectAtMost(1);
    if (request.engine().onlyListens(request.client())) {
      return List.of("pong", request.hasMore() ? request.next() : "");
    }
    return request.hasMore() ? request.next() : Reply.PONG;
  }

  private static Object select(Request request) {
    int number = database(request, Numbers.NOT_AN_INTEGER);
    if (number != 0) {
      ClusterCommands.refuseInCluster(request, "SELECT");
    }
    request.client().database = existing(number);
    return Reply.OK;
  }

  private static Object auth(Request request) {
    if (request.remaining() > 2) {
      throw CommandError.syntax();
    }
    if (request.remaining() == 1 && request.engine().config.password().isEmpty()) {
      throw new CommandError(
          "ERR AUTH <password> called without any password configured for the default user. Are you"
              + " sure your configuration is correct?");
    }
    logIn(request, request.remaining() == 2 ? request.next() : "default", request.next());
    return Reply.OK;
  }

  private static void logIn(Request request, String user, String password) {
    String expected = request.engine().config.password();
    if (!user.equals("default")
        || !(expected.isEmpty()
            || MessageDigest.isEqual(
                expected.getBytes(ISO_8859_1), password.getBytes(ISO_8859_1)))) {
      throw new CommandError("WRONGPASS invalid username-password pair or user is disabled.");
    }
    request.client().authenticated = true;
  }

  private static Object hello(Request request) {
    Client client = request.client();
    long version = client.resp3 ? 3 : 2;
    if (request.hasMore()) {
      version =
          Numbers.parseLong(
              request.next(), "ERR Protocol version is not an integer or out of range");
    }
    if (version != 2 && version != 3) {
      throw new CommandError("NOPROTO unsupported protocol version");
    }
    while (request.hasMore()) {
      if (request.remaining() >= 3 && request.accept("AUTH")) {
        logIn(request, request.next(), request.next());
      } else if (request.remaining() >= 2 && request.accept("SETNAME")) {
        setName(client, request.next());
      } else {
        throw new CommandError("ERR Syntax error in HELLO option '" + request.next() + "'");
      }
    }
    if (!request.engine().letsIn(client)) {
      throw new CommandError(
          "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO"
              + " <proto> AUTH <user> <pass> option can be used to authenticate the client and"
              + " select the RESP protocol version at the same time");
    }
    client.resp3 = version == 3;
    return new Reply.Mapping(
        List.of(
            "server",
            "redis",
            "version",
            Engine.VERSION,
            "proto",
            version,
            "id",
            client.id,
            "mode",
            request.engine().settings.mode(),
            "role",
            "master",
            "modules",
            List.of()));
  }

  private static Object quit(Request request) {
    request.client().hangUp();
    return Reply.OK;
  }

  private static Object reset(Request request) {
    Client client = request.client();
    request.engine().reset(client);
    client.attributes.remove("name");
    client.database = 0;
    client.resp3 = false;
    client.unwantedReplies = 0;
    client.authenticated = request.engine().config.password().isEmpty();
    return new Reply.Status("RESET");
  }

  private static Object setName(Client client, String name) {
    return setAttribute(client, "name", name, "Client names");
  }

  private static Object setInfo(Request request) {
    String attribute = request.next();
    if (!attribute.equalsIgnoreCase("lib-name") && !attribute.equalsIgnoreCase("lib-ver")) {
      throw new CommandError("ERR Unrecognized option '" + attribute + "'");
    }
    return setAttribute(
        request.client(), attribute.toLowerCase(Locale.ROOT), request.next(), attribute);
  }

  private static Object setAttribute(Client client, String attribute, String value, String label) {
    for (int i = 0; i < value.length(); i++) {
      if (value.charAt(i) < '!' || value.charAt(i) > '~') {
        throw new CommandError(
            "ERR " + label + " cannot contain spaces, newlines or special characters.");
      }
    }
    if (value.isEmpty()) {
      client.attributes.remove(attribute);
    } else {
      client.attributes.put(attribute, value);
    }
    return Reply.OK;
  }
}
