package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.data.StringValue;
import dev.redisrecipes.embedded.data.Value;
import dev.redisrecipes.embedded.engine.Command.Keys;
import dev.redisrecipes.embedded.engine.CommandTable;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.Reply;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** {@code LCS}. */
final class CommonSubsequenceCommand {
  private CommonSubsequenceCommand() {}

  static void addTo(CommandTable table) {
    table.read("lcs", -3, Keys.TWO, CommonSubsequenceCommand::run);
  }

  private static Object run(Request request) {
    String a = text(request);
    String b = text(request);
    Set<String> options = new HashSet<>();
    long shortest = 0;
    while (request.hasMore()) {
      String option = request.option();
      if (option.equals("MINMATCHLEN")) {
        shortest = request.nextLong();
      } else if (!option.matches("IDX|LEN|WITHMATCHLEN")) {
        throw CommandError.syntax();
      }
      options.add(option);
    }
    if (options.contains("IDX") && options.contains("LEN")) {
      throw new CommandError("ERR If you want both the length and indexes, please just use IDX.");
    }
    int[][] lengths = lengths(a, b);
    int total = lengths[a.length()][b.length()];
    if (options.contains("LEN")) {
      return total;
    }
    StringBuilder common = new StringBuilder();
    List<Object> matches = new ArrayList<>();
    for (int i = a.length(), j = b.length(); i > 0 && j > 0; ) {
      int run = 0;
      for (; i > 0 && j > 0 && a.charAt(i - 1) == b.charAt(j - 1); i--, j--, run++) {
        common.append(a.charAt(i - 1));
      }
      if (run >= Math.max(1, shortest)) {
        matches.add(
            List.of(List.of(i, i + run - 1), List.of(j, j + run - 1), run)
                .subList(0, options.contains("WITHMATCHLEN") ? 3 : 2));
      }
      if (run == 0 && lengths[i - 1][j] > lengths[i][j - 1]) {
        i--;
      } else if (run == 0) {
        j--;
      }
    }
    return options.contains("IDX")
        ? new Reply.Mapping(List.of("matches", matches, "len", total))
        : common.reverse().toString();
  }

  private static String text(Request request) {
    Value value = request.db().values().get(request.next());
    if (value != null && !(value instanceof StringValue)) {
      throw new CommandError("ERR The specified keys must contain string values");
    }
    return value == null ? "" : ((StringValue) value).text();
  }

  private static int[][] lengths(String a, String b) {
    if ((a.length() + 1L) * (b.length() + 1L) * Integer.BYTES
        > Math.min(512 << 20, Runtime.getRuntime().maxMemory() / 4)) {
      throw new CommandError(
          "ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len");
    }
    int[][] lengths = new int[a.length() + 1][b.length() + 1];
    for (int i = 1; i <= a.length(); i++) {
      for (int j = 1; j <= b.length(); j++) {
        lengths[i][j] =
            a.charAt(i - 1) == b.charAt(j - 1)
                ? lengths[i - 1][j - 1] + 1
                : Math.max(lengths[i - 1][j], lengths[i][j - 1]);
      }
    }
    return lengths;
  }
}
