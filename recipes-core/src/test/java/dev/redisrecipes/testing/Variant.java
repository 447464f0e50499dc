package dev.redisrecipes.testing;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;

/** How the recipe tests' clients differ from the default, as {@code -Dvariants=resp2,tls} says. */
public enum Variant {
  RESP2,
  RESP3,
  /** Clients use TLS, except through a {@link FaultProxy}, which has to read their requests. */
  TLS,
  /** Clients log in as a user with only the rights in the manual. */
  ACL,
  /** Tests and their {@link Background} tasks run on virtual threads. */
  VIRTUAL;

  private static final List<Variant> CHOSEN =
      Splitter.on(',')
          .omitEmptyStrings()
          .splitToStream(System.getProperty("variants", ""))
          .map(name -> valueOf(name.toUpperCase(Locale.ROOT)))
          .toList();

  public boolean isChosen() {
    return CHOSEN.contains(this);
  }
}
