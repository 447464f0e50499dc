package dev.redisrecipes.embedded.scripting;

import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.List;

/** The first line of a script or a library, such as {@code #!lua flags=no-writes}. */
record Shebang(String engine, List<String> options, String body) {
  /** In the order in which Redis lists them. */
  static final List<String> FLAGS =
      List.of("no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys");

  /** The body keeps the line end, so that line numbers stay right. */
  static Shebang parse(String source, String ifUnfinished) {
    int end = source.indexOf('\n');
    if (end < 0) {
      throw new CommandError(ifUnfinished);
    }
    List<String> words = List.of(source.substring(2, end).stripTrailing().split("\\s+", -1));
    return new Shebang(words.get(0), words.subList(1, words.size()), source.substring(end));
  }
}
