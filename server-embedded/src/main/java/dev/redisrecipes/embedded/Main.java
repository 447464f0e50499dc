package dev.redisrecipes.embedded;

import java.io.UncheckedIOException;
import java.util.List;

/**
 * Runs a server for development, until the process is stopped or a client sends {@code SHUTDOWN}.
 */
public final class Main {
  private static final String USAGE =
      "Usage: java -jar server-embedded.jar [--port 6379] [--bind 127.0.0.1] [--requirepass"
          + " PASSWORD]";

  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    if (List.of(args).contains("--help")) {
      System.out.println(USAGE);
      return;
    }
    try (EmbeddedRedis server = parse(args).start()) {
      System.out.println("Listening on " + server.host() + ":" + server.port());
      server.awaitEnd();
    } catch (IllegalArgumentException | UncheckedIOException e) {
      System.err.println(e.getMessage() + "\n" + USAGE);
      System.exit(1);
    }
  }

  private static EmbeddedRedis.Builder parse(String[] args) {
    EmbeddedRedis.Builder builder = EmbeddedRedis.builder().port(6379);
    for (int i = 0; i < args.length; i += 2) {
      // A word that is not an option might be a password, and is not shown.
      String option = args[i].matches("--[a-z-]+") ? args[i] : "Argument " + (i + 1);
      if (!List.of("--port", "--bind", "--requirepass").contains(option)) {
        throw new IllegalArgumentException(option + " is not an option");
      }
      if (i + 1 == args.length || (option.equals("--port") && !args[i + 1].matches("\\d{1,5}"))) {
        throw new IllegalArgumentException(
            option + " needs a " + (option.equals("--port") ? "number" : "value"));
      }
      switch (option) {
        case "--port" -> builder.port(Integer.parseInt(args[i + 1]));
        case "--bind" -> builder.bind(args[i + 1]);
        default -> builder.password(args[i + 1]);
      }
    }
    return builder;
  }
}
