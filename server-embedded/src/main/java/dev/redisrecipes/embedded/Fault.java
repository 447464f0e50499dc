package dev.redisrecipes.embedded;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** Something that goes wrong, for {@link EmbeddedRedis#inject}. */
public sealed interface Fault {
  /** Runs the next request that matches, then closes its connection in place of the reply. */
  record DropReply(Predicate<List<String>> request) implements Fault {}

  /** Runs the next request that matches, and holds its reply back on the server's clock. */
  record DelayReply(Predicate<List<String>> request, Duration delay) implements Fault {}

  /** Closes every open connection. */
  record CutConnections() implements Fault {}

  /** Refuses new connections until {@link EmbeddedRedis#heal}. Open ones go on. */
  record RefuseConnections() implements Fault {}

  /** Empties the script cache. */
  record FlushScripts() implements Fault {}

  /** Closes every connection and forgets the scripts, and the data too unless it is kept. */
  record Restart(boolean keepsData) implements Fault {}

  /** Drops the reply to the next command of this name. */
  static Fault dropReply(String command) {
    return new DropReply(named(command));
  }

  /** Delays the reply to the next command of this name. */
  static Fault delayReply(String command, Duration delay) {
    return new DelayReply(named(command), delay);
  }

  static Fault cutConnections() {
    return new CutConnections();
  }

  static Fault refuseConnections() {
    return new RefuseConnections();
  }

  static Fault flushScripts() {
    return new FlushScripts();
  }

  /** Restarts as a Redis with persistence does. */
  static Fault restart() {
    return new Restart(true);
  }

  /** Restarts as a Redis without persistence does. */
  static Fault restartEmpty() {
    return new Restart(false);
  }

  private static Predicate<List<String>> named(String command) {
    return words -> words.get(0).equalsIgnoreCase(command);
  }
}
