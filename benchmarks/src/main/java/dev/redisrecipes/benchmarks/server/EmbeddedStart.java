package dev.redisrecipes.benchmarks.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.fppt.jedismock.RedisServer;
import dev.redisrecipes.benchmarks.Bench;
import dev.redisrecipes.benchmarks.Scenario;
import dev.redisrecipes.embedded.EmbeddedRedis;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The time from a server's start to its first reply, beside jedis-mock. */
public final class EmbeddedStart implements Scenario {
  @Override
  public void run(Bench bench) throws Exception {
    System.out.printf("%n%-28s %10s %12s   ratio%n", "milliseconds", "embedded", "jedis-mock");
    for (String request : List.of("PING", "SET k v")) {
      List<Double> ours = new ArrayList<>();
      List<Double> theirs = new ArrayList<>();
      for (int round = 0; round < 9; round++) {
        ours.add(inNewJvm("embedded", request));
        theirs.add(inNewJvm("jedis-mock", request));
      }
      System.out.printf(
          Locale.ROOT,
          "%-28s %10.1f %12.1f   %.2fx%n",
          "new JVM, " + request,
          median(ours),
          median(theirs),
          median(ours) / median(theirs));
    }
    List<Double> warm = new ArrayList<>();
    for (int round = 0; round < 500; round++) {
      warm.add(FirstReply.millis("embedded", "SET k v"));
    }
    System.out.printf(Locale.ROOT, "%-28s %10.2f%n", "warm JVM, SET k v", median(warm));
  }

  private static double median(List<Double> times) {
    return times.stream().sorted().toList().get(times.size() / 2);
  }

  private static double inNewJvm(String server, String request) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process child =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                FirstReply.class.getName(),
                server,
                request)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    return Double.parseDouble(new String(child.getInputStream().readAllBytes(), UTF_8).strip());
  }

  /** Kept free of lambdas, whose linking would be counted for whichever server uses none. */
  static final class FirstReply {
    private FirstReply() {}

    public static void main(String[] args) throws IOException {
      // Opens every jar first, which a server at the end of the class path would otherwise pay for.
      ClassLoader.getSystemResource("absent");
      System.out.println(millis(args[0], args[1]));
      System.exit(0);
    }

    static double millis(String server, String request) throws IOException {
      StringBuilder bytes =
          new StringBuilder("*").append(request.split(" ", -1).length).append("\r\n");
      for (String word : request.split(" ", -1)) {
        bytes.append('$').append(word.length()).append("\r\n").append(word).append("\r\n");
      }
      long start = System.nanoTime();
      try (EmbeddedRedis ours = server.equals("embedded") ? EmbeddedRedis.start() : null;
          Socket socket =
              new Socket(
                  InetAddress.getLoopbackAddress(),
                  ours != null
                      ? ours.port()
                      : RedisServer.newRedisServer(0, InetAddress.getLoopbackAddress())
                          .start()
                          .getBindPort())) {
        socket.getOutputStream().write(bytes.toString().getBytes(UTF_8));
        int type = socket.getInputStream().read();
        long nanos = System.nanoTime() - start;
        if (type != '+' && type != '$') {
          throw new IllegalStateException("The request failed");
        }
        return nanos / 1e6;
      }
    }
  }
}
