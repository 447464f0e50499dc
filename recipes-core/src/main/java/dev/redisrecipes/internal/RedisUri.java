package dev.redisrecipes.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.RedisProtocol;

/**
 * A parsed address. No message quotes the text, any part of which might be a misplaced password.
 */
public final class RedisUri {
  private static final Pattern FORM =
      Pattern.compile(
          "(?is)redis(?<tls>s)?(?<sentinel>-sentinel)?://(?:(?<login>.*)@)?(?<hosts>[^/?#]*)(?:/(?<database>[^?#]*))?(?:\\?(?<query>[^#]*))?(?:#(?<primary>.*))?");

  final boolean tls;
  final List<redis.clients.jedis.HostAndPort> hosts = new ArrayList<>();
  final @Nullable String user;
  final @Nullable String password;
  final int database;
  final @Nullable RedisProtocol protocol;

  /** The name that the Sentinels know, if the hosts are Sentinels. */
  final @Nullable String primaryName;

  private RedisUri(String text) {
    Matcher uri = FORM.matcher(requireNonNull(text, "The URI is null").strip());
    checkArgument(
        uri.matches(),
        "A Redis URI starts with redis://, rediss:// or redis-sentinel://, as in"
            + " redis://localhost:6379");
    tls = uri.group("tls") != null;
    boolean sentinel = uri.group("sentinel") != null;
    primaryName = sentinel ? decode(part(uri, "primary")) : null;
    checkArgument(
        sentinel != part(uri, "primary").isEmpty(),
        "A redis-sentinel:// URI, and no other, ends with # and the primary's name");
    String login = part(uri, "login");
    int colon = login.indexOf(':');
    user = colon > 0 ? decode(login.substring(0, colon)) : null;
    password =
        login.length() > colon + 1 || user != null ? decode(login.substring(colon + 1)) : null;
    checkArgument(
        part(uri, "database").matches("\\d{0,9}"),
        "The path of a Redis URI is the number of a database");
    database = Integer.parseInt("0" + part(uri, "database"));
    protocol =
        switch (part(uri, "query")) {
          case "" -> null;
          case "protocol=2" -> RedisProtocol.RESP2;
          case "protocol=3" -> RedisProtocol.RESP3;
          default ->
              throw new IllegalArgumentException(
                  "The only option in a Redis URI is protocol=2 or protocol=3; set the rest on"
                      + " Recipes.builder()");
        };
    addHosts(part(uri, "hosts"));
  }

  /** Of the other seeds, only the hosts and ports count. */
  public static RedisUri parse(String text, String... moreSeeds) {
    RedisUri uri = new RedisUri(text);
    for (String seed : moreSeeds) {
      Matcher whole = FORM.matcher(seed.strip());
      uri.addHosts(whole.matches() ? part(whole, "hosts") : seed);
    }
    return uri;
  }

  private void addHosts(String list) {
    for (String entry : Splitter.on(',').trimResults().split(list)) {
      checkArgument(
          entry.matches("([\\w.-]+|\\[[\\w:.%]+])(:\\d{1,5})?"),
          "Each server in a Redis URI is host or host:port, and a password ends with @");
      HostAndPort host = HostAndPort.fromString(entry);
      hosts.add(
          new redis.clients.jedis.HostAndPort(
              host.getHost(), host.getPortOrDefault(primaryName == null ? 6379 : 26379)));
    }
  }

  private static String part(Matcher uri, String name) {
    return requireNonNullElse(uri.group(name), "");
  }

  private static String decode(String text) {
    checkArgument(
        !text.matches("(?s).*%(?!\\p{XDigit}{2}).*"),
        "A percent sign in a Redis URI is written %25");
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }
}
