package dev.redisrecipes.embedded.junit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real {@code redis-server} on loopback and a free port, in a temporary directory. */
public final class RedisProcess implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofSeconds(20);

  private final String executable;
  private final Path directory;
  private final int port;
  private final Thread killOnExit = new Thread(this::kill);
  private volatile @Nullable Process process;

  private RedisProcess(String executable, Path directory, int port) {
    this.executable = executable;
    this.directory = directory;
    this.port = port;
  }

  /**
   * The program named by the environment variable {@code REDIS_SERVER}, or else {@code
   * redis-server}.
   */
  public static String executable() {
    return System.getenv().getOrDefault("REDIS_SERVER", "redis-server");
  }

  /** Whether {@link #executable} can be found. */
  public static boolean isInstalled() {
    return Arrays.stream(
            System.getenv().getOrDefault("PATH", "").split(java.io.File.pathSeparator, -1))
        .anyMatch(directory -> Files.isExecutable(Path.of(directory).resolve(executable())));
  }

  /** Starts {@link #executable} with these lines of configuration. */
  public static RedisProcess start(String... configuration) {
    return start(executable(), List.of(configuration));
  }

  /**
   * Starts a program with these lines of configuration. A line {@code sentinel ...} makes it a
   * Sentinel.
   */
  public static RedisProcess start(String executable, List<String> configuration) {
    try {
      RedisProcess server =
          new RedisProcess(executable, Files.createTempDirectory("redis"), freePort());
      Runtime.getRuntime().addShutdownHook(server.killOnExit);
      try {
        List<String> lines =
            new ArrayList<>(List.of("bind 127.0.0.1", "port " + server.port, "save \"\""));
        lines.addAll(configuration);
        Files.write(server.directory.resolve("redis.conf"), lines);
        server.restart();
        return server;
      } catch (IOException | RuntimeException e) {
        server.close();
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A port that is free now, as is the one 10,000 above it, which a cluster node also takes. Both
   * lie below the range that the system hands to outgoing connections.
   */
  public static int freePort() {
    for (int tries = 0; tries < 1000; tries++) {
      int port = ThreadLocalRandom.current().nextInt(12_000, 22_000);
      if (!isListening(port) && !isListening(port + 10_000)) {
        return port;
      }
    }
    throw new IllegalStateException("Found no free port");
  }

  public int port() {
    return port;
  }

  public URI uri() {
    return URI.create("redis://127.0.0.1:" + port);
  }

  public long pid() {
    return requireNonNull(process).pid();
  }

  /** Ends the process at once, as a crash would. */
  public void kill() {
    Process running = process;
    if (running != null) {
      running.destroyForcibly().onExit().join();
    }
  }

  /** Kills the process if it runs, and starts it again on the same port and files. */
  public void restart() {
    kill();
    Path log = directory.resolve("redis.log");
    try {
      boolean sentinel =
          Files.readAllLines(directory.resolve("redis.conf")).stream()
              .anyMatch(line -> line.startsWith("sentinel "));
      List<String> command =
          sentinel
              ? List.of(executable, "redis.conf", "--sentinel")
              : List.of(executable, "redis.conf");
      Process started =
          new ProcessBuilder(command)
              .directory(directory.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      process = started;
      long deadline = System.nanoTime() + START_LIMIT.toNanos();
      while (!Files.readString(log, ISO_8859_1).matches("(?s).*(Ready to accept|\\+monitor).*")) {
        if (started.waitFor(2, MILLISECONDS) || System.nanoTime() - deadline > 0) {
          throw new IllegalStateException(
              executable + " did not start:\n" + Files.readString(log, ISO_8859_1));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot run " + executable + ". Install Redis, or name the program in REDIS_SERVER.", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while starting " + executable, e);
    }
  }

  /** Kills the process and removes its files. */
  @Override
  public void close() {
    kill();
    if (!Runtime.getRuntime().removeShutdownHook(killOnExit)) {
      return;
    }
    try (Stream<Path> files = Files.walk(directory)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isListening(int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return !probe.isBound();
    } catch (IOException e) {
      return true;
    }
  }
}
