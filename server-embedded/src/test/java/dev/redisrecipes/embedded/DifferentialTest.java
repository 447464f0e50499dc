package dev.redisrecipes.embedded;

import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Sends the same chosen requests to the embedded server and to Redis 7.2, and compares the replies.
 */
@NeedsRedisProcess
class DifferentialTest extends Differential {
  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void commandsGetTheSameReplies(String protocol) throws IOException {
    ours.call("HELLO", protocol);
    theirs.call("HELLO", protocol);
    for (String line : lines("commands.txt")) {
      String command = line.isEmpty() ? "FLUSHALL" : line.replaceFirst("^~", "");
      UnaryOperator<String> view = line.startsWith("~") ? Differential::sorted : reply -> reply;
      softly
          .assertThat(view.apply(ours.inline(command)))
          .as(line)
          .isEqualTo(view.apply(theirs.inline(command)));
    }
  }

  @Test
  void scriptsGetTheSameReplies() throws IOException {
    for (String script : lines("scripts.txt")) {
      compare("EVAL", script, "0");
    }
  }

  @Test
  void randomSortedSetAndListChangesLeaveTheSameData() throws IOException {
    Random random = new Random(7);
    for (int i = 0; i < 3000; i++) {
      String member = "m" + random.nextInt(300);
      String low = Integer.toString(random.nextInt(40) - 20);
      String high = Integer.toString(random.nextInt(40) - 20);
      switch (random.nextInt(12)) {
        case 0, 1, 2 -> compare("ZADD", "z", low, member);
        case 3 -> compare("ZREM", "z", member);
        case 4 -> compare("ZRANK", "z", member);
        case 5 -> compare("ZRANGE", "z", "(" + high, low, "BYSCORE", "REV", "LIMIT", "2", "5");
        case 6, 7 -> compare(random.nextBoolean() ? "LPUSH" : "RPUSH", "l", member);
        case 8 -> compare("LINSERT", "l", "BEFORE", member, low);
        case 9 -> compare("LREM", "l", low, member);
        case 10 -> compare(random.nextBoolean() ? "LPOP" : "RPOP", "l");
        default -> compare("LRANGE", "l", low, high);
      }
    }
    compare("ZRANGE", "z", "0", "-1", "WITHSCORES");
  }

  @Test
  void manyOverlappingSetsCombineAlike() throws IOException {
    compare(
        "EVAL",
        "for i = 1, 3000 do redis.call('ZADD', 'all', i, i) redis.call('ZADD', 'part' .. i % 7, 1,"
            + " i * i % 4000) end",
        "0");
    compare("ZUNION", "3", "part1", "all", "part2", "WEIGHTS", "2", "3", "5", "WITHSCORES");
    compare("ZDIFF", "3", "all", "part1", "part2", "WITHSCORES");
    compare("ZDIFF", "2", "part1", "all", "WITHSCORES");
    for (String limit : List.of("0", "1", "100", "5000")) {
      compare("ZINTERCARD", "2", "all", "part3", "LIMIT", limit);
    }
  }

  @Test
  void hyperLogLogsEstimateAlike() throws IOException {
    for (int size : new int[] {1, 50, 3000, 200_000}) {
      compare(
          "EVAL",
          "for i = 1, ARGV[1] do redis.call('PFADD', KEYS[1], KEYS[1] .. '-item-' .. i) end return"
              + " redis.call('PFCOUNT', KEYS[1])",
          "1",
          "log" + size,
          "" + size);
    }
    compare("PFMERGE", "all", "log50", "log3000");
    compare("PFCOUNT", "all", "log200000", "none");
  }
}
