package dev.redisrecipes.benchmarks.queues;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.benchmarks.Bench;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** BullMQ in a Node process. It is installed from npm into {@code target} on first use. */
final class BullMq implements AutoCloseable {
  private final Process node;
  private final BufferedReader answers;
  private final BufferedWriter orders;

  BullMq(Bench bench) throws IOException, InterruptedException {
    Path folder = Files.createDirectories(Path.of("target", "bullmq"));
    for (String file : List.of("package.json", "peer.mjs")) {
      Files.write(
          folder.resolve(file), Resources.toByteArray(Resources.getResource(BullMq.class, file)));
    }
    if (!Files.exists(folder.resolve("node_modules/bullmq"))) {
      checkState(
          start(folder, "npm", "install", "--silent", "--no-package-lock", "--no-audit").waitFor()
              == 0,
          "npm could not install BullMQ");
    }
    node =
        start(
            folder,
            "node",
            "peer.mjs",
            bench.uri().getHost(),
            String.valueOf(bench.uri().getPort()));
    answers = node.inputReader(UTF_8);
    orders = node.outputWriter(UTF_8);
  }

  /** Runs a verb of peer.mjs on this many jobs, and returns the seconds that it took. */
  @CanIgnoreReturnValue
  double run(String verb, int jobs) throws IOException {
    orders.write(verb + " " + jobs + "\n");
    orders.flush();
    return Double.parseDouble(requireNonNull(answers.readLine(), "BullMQ failed"));
  }

  @Override
  public void close() {
    node.destroy();
  }

  private static Process start(Path folder, String... command) throws IOException {
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }
}
