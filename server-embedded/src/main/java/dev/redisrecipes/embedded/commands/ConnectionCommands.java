package dev.redisrecipes.embedded.commands;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redisrecipes.embedded.engine.Client;
import dev.redisrecipes.embedded.engine.Command.Flag;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Numbers;
import dev.redisrecipes.embedded.protocol.Reply;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Logging in, choosing a protocol and a database, and {@code CLIENT}. */
final class ConnectionCommands {
  private ConnectionCommands() {}

  static void addTo(CommandTable table) {
    table.keyless("ping", -1, ConnectionCommands::ping, Flag.WHILE_SUBSCRIBED);
    table.keyless("echo", 2, Request::next);
    table.keyless("select", 2, ConnectionCommands::select);
    table.keyless("auth", -2, ConnectionCommands::auth, Flag.NOSCRIPT, Flag.NO_AUTH);
    table.keyless("hello", -1, ConnectionCommands::hello, Flag.NOSCRIPT, Flag.NO_AUTH);
    Flag[] always = {Flag.NOSCRIPT, Flag.NO_AUTH, Flag.WHILE_SUBSCRIBED, Flag.NOT_QUEUED};
    table.keyless("quit", -1, ConnectionCommands::quit, always);
    table.keyless("reset", 1, ConnectionCommands::reset, always);
    table.keyless("client|id", 2, r -> r.client().id, Flag.NOSCRIPT);
    table.keyless(
        "client|getname", 2, r -> Reply.orNil(r.client().attributes.get("name")), Flag.NOSCRIPT);
    table.keyless("client|setname", 3, r -> setName(r.client(), r.next()), Flag.NOSCRIPT);
    table.keyless("client|setinfo", 4, ConnectionCommands::setInfo, Flag.NOSCRIPT);
    table.keyless("client|info", 2, r -> describe(r.engine(), List.of(r.client())), Flag.NOSCRIPT);
    table.keyless("client|list", 2, r -> describe(r.engine(), r.engine().clients), Flag.NOSCRIPT);
  }

  private static Object ping(Request request) {
    request.expectAtMost(1);
    if (request.engine().onlyListens(request.client())) {
      return List.of("pong", request.hasMore() ? request.next() : "");
    }
    return request.hasMore() ? request.next() : new Reply.Status("PONG");
  }

  private static Object select(Request request) {
    long number = request.nextLong();
    if (request.engine().settings.cluster() && number != 0) {
      throw new CommandError("ERR SELECT is not allowed in cluster mode");
    }
    if (number < 0 || number >= Engine.DATABASES) {
      throw new CommandError("ERR DB index is out of range");
    }
    request.client().database = (int) number;
    return Reply.OK;
  }

  private static Object auth(Request request) {
    if (request.remaining() > 2) {
      throw CommandError.syntax();
    }
    if (request.remaining() == 1 && request.engine().settings.password().isEmpty()) {
      throw new CommandError(
          "ERR AUTH <password> called without any password configured for the default user. Are you"
              + " sure your configuration is correct?");
    }
    logIn(request, request.remaining() == 2 ? request.next() : "default", request.next());
    return Reply.OK;
  }

  private static void logIn(Request request, String user, String password) {
    String expected = request.engine().settings.password();
    if (!user.equals("default")
        || !(expected.isEmpty()
            || MessageDigest.isEqual(expected.getBytes(UTF_8), password.getBytes(ISO_8859_1)))) {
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
            ServerCommands.mode(request),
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
    client.authenticated = false;
    return new Reply.Status("RESET");
  }

  private static Object setName(Client client, String name) {
    return setAttribute(client, "name", name, "Client names");
  }

  private static Object setInfo(Request request) {
    String attribute = request.next();
    if (!attribute.matches("(?i)lib-(name|ver)")) {
      throw new CommandError("ERR Unrecognized option '" + attribute + "'");
    }
    return setAttribute(
        request.client(), attribute.toLowerCase(Locale.ROOT), request.next(), attribute);
  }

  private static Object setAttribute(Client client, String attribute, String value, String label) {
    if (!value.matches("[!-~]*")) {
      throw new CommandError(
          "ERR " + label + " cannot contain spaces, newlines or special characters.");
    }
    if (value.isEmpty()) {
      client.attributes.remove(attribute);
    } else {
      client.attributes.put(attribute, value);
    }
    return Reply.OK;
  }

  private static Object describe(Engine engine, Collection<Client> clients) {
    return new Reply.Verbatim(
        clients.stream()
            .map(
                client ->
                    String.format(
                        Locale.ROOT,
                        "id=%d addr=%s name=%s db=%d sub=%d psub=%d user=default resp=%d"
                            + " lib-name=%s lib-ver=%s\n",
                        client.id,
                        client.address,
                        client.attributes.getOrDefault("name", ""),
                        client.database,
                        engine.pubSub.channels.namesOf(client).size(),
                        engine.pubSub.patterns.namesOf(client).size(),
                        client.resp3 ? 3 : 2,
                        client.attributes.getOrDefault("lib-name", ""),
                        client.attributes.getOrDefault("lib-ver", "")))
            .collect(Collectors.joining()));
  }
}
