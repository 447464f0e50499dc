package dev.redisrecipes.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The server in a JVM of its own, with a small heap. */
class MainTest {
  private Process process;

  @AfterEach
  void end() {
    process.destroyForcibly();
  }

  private String launch(String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(arguments));
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    return process.inputReader(UTF_8).readLine();
  }

  private int listen(String... arguments) throws IOException {
    String line = launch(arguments);
    assertThat(line).startsWith("Listening on 127.0.0.1:");
    return Integer.parseInt(line.substring(line.indexOf(':') + 1));
  }

  @Test
  void itServesWithAPasswordUntilItIsShutDown() throws Exception {
    try (Wire wire = new Wire(listen("--port", "0", "--requirepass", "secret"))) {
      assertThat(wire.call("PING")).startsWith("-NOAUTH");
      assertThat(wire.call("AUTH", "secret")).isEqualTo("+OK|");
      wire.send("SHUTDOWN");
      assertThat(process.waitFor()).isZero();
    }
  }

  @Test
  void aMistakeIsNamedWithoutShowingAPassword() throws Exception {
    assertThat(launch("--port", "0", "secret")).isEqualTo("Argument 3 is not an option");
    assertThat(process.waitFor()).isEqualTo(1);
  }

  @Test
  void neitherAClaimedLengthNorAGreedyScriptExhaustsTheHeap() throws IOException {
    int port = listen("--port", "0");
    try (Wire boaster = new Wire(port);
        Wire wire = new Wire(port)) {
      boaster.write("*2000000000\r\n$500000000\r\nabc");
      for (String script :
          List.of(
              "local t = {} while true do t[#t + 1] = {} end",
              "local s = 'x' while true do s = s .. s end",
              "local t = {} while true do pcall(function() t[#t + 1] = ('x'):rep(1e5) end) end")) {
        assertThat(wire.call("EVAL", script, "0")).contains("memory");
      }
      assertThat(wire.call("PING")).isEqualTo("+PONG|");
    }
  }
}
