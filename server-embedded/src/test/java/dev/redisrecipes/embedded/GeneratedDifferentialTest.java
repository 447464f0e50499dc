package dev.redisrecipes.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.embedded.commands.Commands;
import dev.redisrecipes.embedded.engine.Command;
import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Compares the servers on generated input. For a long run, set {@code differential.rounds} and
 * {@code differential.seed}.
 */
@NeedsRedisProcess
class GeneratedDifferentialTest extends Differential {
  private static final int ROUNDS = Integer.getInteger("differential.rounds", 20);
  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final String UNORDERED =
      "KEYS|.?SCAN|HKEYS|HVALS|HGETALL|SMEMBERS|SINTER|SUNION|SDIFF|GEORADIUS.*|GEOSEARCH";
  private static final String BY_CHANCE = "RANDOMKEY|.RAND.*|SPOP";

  /** The servers' clocks differ, so every expiry is moved to one far time. */
  private static final String ALIGN_EXPIRIES =
      "for _, key in ipairs(redis.call('KEYS', '*')) do if redis.call('PEXPIRETIME', key) ~= -1 and"
          + " redis.call('PEXPIRETIME', key) ~= 4e12 then redis.call('PEXPIREAT', key,"
          + " '4000000000000') end end";

  private static final String DUMP =
      """
      local readers = {string = {'GET'}, list = {'LRANGE', 0, -1}, hash = {'HGETALL'}, set = {'SMEMBERS'}, zset = {'ZRANGE', 0, -1, 'WITHSCORES'}, stream = {'XRANGE', '-', '+'}}
      local keys, all = redis.call('KEYS', '*'), {}
      table.sort(keys)
      for _, key in ipairs(keys) do
        local kind = redis.call('TYPE', key).ok
        local value = key:match('^p%d') and redis.call('PFCOUNT', key) or redis.call(readers[kind][1], key, unpack(readers[kind], 2))
        if kind == 'set' or kind == 'hash' then table.sort(value) end
        all[#all + 1] = {key, kind, redis.call('PEXPIRETIME', key), value}
      end
      return all\
      """;

  @Test
  void everyDataCommandHasAGrammar() {
    Set<String> covered =
        new CommandGenerator(0)
            .templates.stream()
                .map(line -> Commands.TABLE.find(List.of(line.split(" ", -1))).name())
                .collect(Collectors.toSet());
    assertThat(Commands.TABLE.all())
        .filteredOn(command -> command.is(Command.Flag.READONLY) || command.is(Command.Flag.WRITE))
        .map(Command::name)
        .filteredOn(name -> !covered.contains(name))
        .allMatch(
            name ->
                name.matches(
                    "(eval|fcall|function|flush).*|memory.usage|object.(idletime|refcount)"));
  }

  @Test
  void commandsGiveTheSameRepliesEventsAndData() throws IOException {
    try (Wire ourEvents = new Wire(embedded.port());
        Wire theirEvents = new Wire(redis.port())) {
      sendToBoth("CONFIG", "SET", "notify-keyspace-events", "EA");
      ourEvents.call("PSUBSCRIBE", "__key*");
      theirEvents.call("PSUBSCRIBE", "__key*");
      for (int round = 0; round < ROUNDS; round++) {
        CommandGenerator generator = new CommandGenerator(SEED + round);
        sendToBoth("FLUSHALL");
        sendToBoth("HELLO", round % 2 == 0 ? "2" : "3");
        boolean alike = true;
        for (int i = 0; i < 1000 && alike; i++) {
          List<String> words = generator.next();
          if (!isComparable(words)) {
            continue;
          }
          String actual = run(ours, ourEvents, words);
          String expected = run(theirs, theirEvents, words);
          alike = actual.equals(expected);
          softly.assertThat(actual).as("seed %d: %s", SEED + round, words).isEqualTo(expected);
        }
        if (alike) {
          compare("EVAL", DUMP, "0");
        }
      }
    }
  }

  @Test
  void programsGiveTheSameResultsAndErrors() throws IOException {
    LuaGenerator generator = new LuaGenerator(SEED);
    for (int i = 0; i < 50 * ROUNDS; i++) {
      String program = generator.next();
      softly
          .assertThat(withoutQuirks(ours.call("EVAL", program, "0")))
          .as("%s", program)
          .isEqualTo(withoutQuirks(theirs.call("EVAL", program, "0")));
    }
  }

  /** Leaves out the signs of zero and NaN, and which variable an error blames. */
  private static String withoutQuirks(String reply) {
    return reply
        .replaceAll("\\$\\d+\\|", "")
        .replaceAll("-(nan|0\\b)", "$1")
        .replaceAll("\\w+ '[\\w?]+' \\((a \\w+ value)\\)", "$1")
        .replace("no value", "nil")
        .replace("invalid number", "invalid token");
  }

  /** Leaves out what depends on milliseconds, or would take gigabytes. */
  private static boolean isComparable(List<String> words) {
    String line = String.join(" ", words);
    return !line.matches(
        "(?s)BITPOS (\\S* ){4}(?!BIT$|BYTE$).*|SCAN (?!0 COUNT 1000).*|L(SET|INDEX) .*"
            + " -9223372036854775808.*|Z(UNION|INTER).* WEIGHTS (\\S* )?(0|-?inf)( .*)?|OBJECT"
            + " ENCODING z.*|Z\\S*LEX\\S* (?!a).*|X(AUTO)?CLAIM \\S* \\S* \\S* [1-9]\\d{0,9}"
            + " .*|XPENDING.* IDLE [1-9]\\d{0,9} .*|(SETBIT|BITFIELD|.RAND).*"
            + " (2147483648|-?92233720368547758\\d\\d).*");
  }

  /** A transaction keeps a command from blocking, and a short expiry from passing. */
  private static String run(Wire wire, Wire events, List<String> words) throws IOException {
    String name = words.get(0);
    wire.send("MULTI");
    wire.send(words.toArray(String[]::new));
    wire.send(name.equals("SPOP") ? "DEL" : "EXISTS", words.size() > 1 ? words.get(1) : "");
    wire.send("PUBLISH", "__keys", "end");
    wire.send(
        name.contains("EX") || name.equals("SET")
            ? new String[] {"EVAL", ALIGN_EXPIRIES, "0"}
            : new String[] {"PING"});
    wire.send("EXEC");
    wire.send("PUBLISH", "__keys", "aligned");
    List<String> replies = new ArrayList<>();
    for (int i = 0; i < 7; i++) {
      replies.add(wire.read());
    }
    StringBuilder heard = new StringBuilder();
    for (String event = events.read(); !event.endsWith("|aligned|"); event = events.read()) {
      heard.append(
          heard.indexOf("|end|") < 0 && !event.contains(":expired|")
              ? event.replaceFirst(".*?__key\\*\\|", "")
              : "");
    }
    return view(name, replies.get(1).startsWith("-") ? replies.get(1) : replies.get(5))
        + " with the events "
        + heard;
  }

  private static String view(String name, String reply) {
    if (name.equals("ZSCAN")) {
      return sorted(
          Pattern.compile("\\$\\d+\\|(-?\\d[\\d.e+-]*)")
              .matcher(reply)
              .replaceAll(score -> "" + (Double.parseDouble(score.group(1)) + 0.0)));
    }
    if (name.matches("Z(UNION|INTER)")) {
      return reply.replace("$2|-0|", "$1|0|").replace(",-0|", ",0|");
    }
    if (name.matches(UNORDERED)) {
      return sorted(reply);
    }
    if (name.matches(BY_CHANCE)) {
      return reply.replaceAll("(?s)\\$\\d+\\|.*?\\||,.*?\\|", "item|");
    }
    if (name.equals("OBJECT")) {
      return reply
          .replaceAll("\\$\\d\\|(int|embstr|raw)", "string")
          .replace("skiplist", "listpack");
    }
    if (name.matches("P?TTL")) {
      return reply.replaceAll(":\\d{5,}", ":time");
    }
    String timeless = name.equals("XPENDING") ? reply.replaceAll(":\\d+(\\|:)", ":time$1") : reply;
    return name.equals("XINFO")
        ? reply.replaceAll("(idle\\||inactive\\||nodes\\|):\\d+|:\\d{13}", "$1:masked")
        : timeless;
  }
}
