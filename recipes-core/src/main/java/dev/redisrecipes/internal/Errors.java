package dev.redisrecipes.internal;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.redisrecipes.RecipesException;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Reads Redis's errors, and words them as advice. Before 7.0 a script's error wraps the real one.
 */
final class Errors {
  private static final Pattern PASSING =
      Pattern.compile(
          "^(TRYAGAIN|CLUSTERDOWN|LOADING|MASTERDOWN|BUSY) |(^|-)NOREPLICAS |while the cluster is"
              + " down|max number of clients");

  private Errors() {}

  /** The error's text without the arguments that Redis echoes, among which may be a password. */
  static String textOf(JedisDataException error) {
    return String.valueOf(error.getMessage()).replaceFirst("(?s),? with args beginning with.*", "");
  }

  static boolean forbidsCommand(String error) {
    String text = error.toLowerCase(Locale.ROOT);
    return Stream.of(
            "noperm",
            "unknown command",
            "unknown subcommand",
            "not allowed",
            "not supported",
            "unsupported command")
        .anyMatch(text::contains);
  }

  /** Whether nothing was applied, and the same server may take the call in a moment. */
  static boolean willPass(String error) {
    return PASSING.matcher(error).find() && !stoppedHalfway(error);
  }

  /** Whether a script ran into its slot's migration, maybe after it had written. */
  static boolean stoppedHalfway(String error) {
    return error.contains("non local key")
        || (error.contains("user_script") && error.contains("resharding"));
  }

  static boolean isFromReplica(String error) {
    return error.startsWith("READONLY ") || error.contains("-READONLY ");
  }

  /** What to do about an error that applied nothing and will not pass by itself. */
  static @Nullable String advice(String error) {
    if (error.startsWith("NOPERM")
        || error.contains("ACL failure")
        || error.contains("user executing the script")) {
      return "The ACL user lacks a right; grant it with ACL SETUSER (" + error + ").";
    }
    if (error.startsWith("WRONGPASS") || error.contains("invalid password")) {
      return "The user name or password is wrong, or the user is disabled.";
    }
    if (error.startsWith("NOAUTH")) {
      return "The server demands a password: give one as in redis://:password@host.";
    }
    if (error.contains("without any password configured") || error.contains("no password is set")) {
      return "The server has no password, but one was given.";
    }
    if (error.startsWith("OOM ") || error.contains("-OOM ")) {
      return "Redis is out of memory: free some, or raise maxmemory.";
    }
    if (error.contains("WRONGTYPE ")) {
      return "A key holds another type of value: delete it, or use another name or namespace"
          + " (WRONGTYPE).";
    }
    if (error.contains("MISCONF ")) {
      return "Redis cannot save to disk, and takes no writes until it can (" + error + ").";
    }
    if (error.contains("DB index is out of range") || error.contains("SELECT is not allowed")) {
      return "The server has no such database; a cluster has only database 0 (" + error + ").";
    }
    return error.contains("unknown command")
        ? "The server lacks a command, or has renamed it. Redis or Valkey 6.2 or newer is needed ("
            + error
            + ")."
        : null;
  }

  /** The advice for a connection that failed in a way that trying again cannot mend. */
  static @Nullable String adviceOnConnecting(JedisException failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof JedisDataException error && !willPass(textOf(error))) {
        return requireNonNullElse(advice(textOf(error)), textOf(error));
      }
      if (cause instanceof CertificateException) {
        return "The server's certificate is not trusted, or names another host: check the"
            + " SSLContext ("
            + cause.getMessage()
            + ").";
      }
    }
    return null;
  }

  static Problem unreachable(Object server, JedisException failure) {
    if (failure instanceof JedisDataException error) {
      return new Problem(server + " answered " + textOf(error), null);
    }
    Throwable root =
        Throwables.getRootCause(
            failure.getSuppressed().length > 0 ? failure.getSuppressed()[0] : failure);
    if (root instanceof ConnectException) {
      return new Problem(
          "nothing is listening at " + server + "; check the address, and that Redis runs",
          failure);
    }
    if (root instanceof UnknownHostException) {
      return new Problem("the host of " + server + " is unknown; check its spelling", failure);
    }
    return new Problem(
        "the connection to "
            + server
            + " failed ("
            + root.getMessage()
            + "); check that it is up, and whether it takes redis:// or rediss://",
        failure);
  }

  /** For the first connection, which is not retried. */
  static RecipesException cannotConnect(Object server, JedisException failure) {
    String advice = adviceOnConnecting(failure);
    if (advice != null) {
      return new RefusedException("Cannot connect to " + server + ". " + advice);
    }
    Problem problem = unreachable(server, failure);
    return new UnavailableException("Cannot connect: " + problem.text() + ".", problem.cause());
  }
}
