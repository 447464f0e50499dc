package dev.redisrecipes.locks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.management.ManagementFactory;
import java.net.URLDecoder;
import java.net.URLEncoder;

/** Who made a request: a process, and the name that it stands under in an election. */
record Owner(long processId, String host, String candidate) {
  /** The runtime's name is {@code pid@host}. */
  static final Owner THIS_PROCESS = parse(ManagementFactory.getRuntimeMXBean().getName());

  static Owner parse(String stored) {
    String[] parts = stored.split("[@ ]", 3);
    return new Owner(
        Long.parseLong(parts[0]),
        parts[1],
        parts.length < 3 ? "" : URLDecoder.decode(parts[2], UTF_8));
  }

  Owner standingAs(String name) {
    return new Owner(processId, host, name);
  }

  /** The name is escaped, since the stored text ends at a zero byte. */
  String stored() {
    return processId
        + "@"
        + host
        + (candidate.isEmpty() ? "" : " " + URLEncoder.encode(candidate, UTF_8));
  }
}
