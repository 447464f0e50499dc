package dev.redisrecipes.proof.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.PercentEscaper;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.commands.ProtocolCommand;

/** A server's data as lines of commands with URL-encoded words, which no version of Redis owns. */
final class Dump {
  private static final PercentEscaper KEYS = new PercentEscaper("{}:|-", false);

  private Dump() {}

  static List<String> of(Jedis server) {
    List<String> lines = new ArrayList<>();
    for (String name : new TreeSet<>(server.keys("*"))) {
      byte[] key = name.getBytes(UTF_8);
      switch (server.type(key)) {
        case "string" -> lines.add(line("SET", key, server.get(key)));
        case "hash" ->
            server.hgetAll(key).entrySet().stream()
                .map(field -> line("HSET", key, field.getKey(), field.getValue()))
                .sorted()
                .forEach(lines::add);
        case "set" ->
            server.smembers(key).stream()
                .map(member -> line("SADD", key, member))
                .sorted()
                .forEach(lines::add);
        case "list" ->
            server.lrange(key, 0, -1).forEach(item -> lines.add(line("RPUSH", key, item)));
        case "zset" ->
            server
                .zrangeWithScores(key, 0, -1)
                .forEach(
                    member ->
                        lines.add(
                            line(
                                "ZADD",
                                key,
                                Protocol.toByteArray(member.getScore()),
                                member.getBinaryElement())));
        case "none" -> {}
        default -> throw new AssertionError(name + " is a " + server.type(key));
      }
      long millis = server.pttl(key);
      if (millis > 0) {
        lines.add(line("PEXPIRE", key, Protocol.toByteArray(millis)));
      }
    }
    return lines;
  }

  static void load(List<String> lines, Jedis server) {
    for (String line : lines) {
      byte[][] words =
          Stream.of(line.split(" ", -1))
              .map(word -> URLDecoder.decode(word, ISO_8859_1).getBytes(ISO_8859_1))
              .toArray(byte[][]::new);
      server.sendCommand(
          (ProtocolCommand) () -> words[0], Arrays.copyOfRange(words, 1, words.length));
    }
  }

  private static String line(String command, byte[] key, byte[]... values) {
    return command
        + " "
        + KEYS.escape(new String(key, UTF_8))
        + Stream.of(values)
            .map(value -> " " + URLEncoder.encode(new String(value, ISO_8859_1), ISO_8859_1))
            .collect(Collectors.joining());
  }
}
