package dev.redisrecipes.spring;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;

/**
 * {@code spring.data.redis.*}, read as Boot reads it. Boot's own class for that moved in version 4,
 * into a module that an application may not have.
 */
record ServerProperties(
    @DefaultValue("") String url,
    @DefaultValue("localhost") String host,
    @DefaultValue("6379") int port,
    @DefaultValue("0") int database,
    @Nullable String username,
    @Nullable String password,
    @DefaultValue Ssl ssl,
    @DefaultValue Nodes cluster,
    @DefaultValue Nodes masterreplica,
    @DefaultValue Sentinel sentinel) {
  private static final Pattern URL_FORM =
      Pattern.compile(
          "(?is)redis(?<tls>s)?://(?:(?<login>.*)@)?(?<host>[^/?#]+)(?:/(?<database>\\d{0,9}))?(?:\\?.*)?");

  record Ssl(@Nullable Boolean enabled, @DefaultValue("") String bundle) {}

  record Nodes(@DefaultValue List<String> nodes) {}

  record Sentinel(
      @DefaultValue("") String master,
      @DefaultValue List<String> nodes,
      @Nullable String username,
      @Nullable String password) {}

  static ServerProperties in(Environment environment) {
    return Binder.get(environment).bindOrCreate("spring.data.redis", ServerProperties.class);
  }

  RedisAddress toAddress(ObjectProvider<SslBundles> bundles) {
    boolean tls = requireNonNullElse(ssl.enabled(), !ssl.bundle().isEmpty());
    SslBundle bundle =
        tls && !ssl.bundle().isEmpty() ? bundles.getObject().getBundle(ssl.bundle()) : null;
    if (url.isBlank()) {
      return servers(RedisAddress.host(host, port), database)
          .withLogin(username, password)
          .withTls(tls, bundle);
    }
    Matcher parts = URL_FORM.matcher(url.strip());
    checkArgument(
        parts.matches(),
        "spring.data.redis.url must have the form"
            + " redis[s]://[user:password@]host[:port][/database]");
    return servers(
            parts.group("host"),
            Integer.parseInt("0" + Strings.nullToEmpty(parts.group("database"))))
        .withEncodedLogin(Strings.nullToEmpty(parts.group("login")))
        .withTls(tls || parts.group("tls") != null, bundle);
  }

  private RedisAddress servers(String standalone, int number) {
    if (!sentinel.master().isEmpty() || !sentinel.nodes().isEmpty()) {
      checkArgument(
          !sentinel.master().isEmpty() && !sentinel.nodes().isEmpty(),
          "spring.data.redis.sentinel needs both master and nodes");
      return new RedisAddress(sentinel.nodes(), number)
          .watching(sentinel.master(), sentinel.username(), sentinel.password());
    }
    if (!cluster.nodes().isEmpty()) {
      return new RedisAddress(cluster.nodes(), 0);
    }
    return new RedisAddress(List.of(Iterables.getFirst(masterreplica.nodes(), standalone)), number);
  }

  @Override
  public String toString() {
    return "spring.data.redis";
  }
}
