package dev.redisrecipes.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redisrecipes.embedded.EmbeddedRedis;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** Runs an example as a user would, on a server of its own. */
final class Examples {
  interface Main {
    void run(String[] args) throws Exception;
  }

  private Examples() {}

  static List<String> outputOf(Main main) throws Exception {
    PrintStream console = System.out;
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    System.setOut(new PrintStream(output, true, UTF_8));
    try (EmbeddedRedis server = EmbeddedRedis.builder().refuseEmptiedKeys().start()) {
      main.run(new String[] {server.uri().toString()});
    } finally {
      System.setOut(console);
    }
    return output.toString(UTF_8).lines().toList();
  }
}
