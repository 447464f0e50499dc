package dev.redisrecipes.search;

import dev.redisrecipes.Codec;
import dev.redisrecipes.spi.Limits;
import dev.redisrecipes.spi.Payloads;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * An entry of an {@link Autocomplete}.
 *
 * @param weight any finite number; the heaviest come first
 * @param payload up to 16 KiB of text that comes back with it, such as an id
 * @param aliases up to 32 other texts whose prefixes find it, such as its pinyin
 */
public record Suggestion(
    String text, double weight, Optional<String> payload, List<String> aliases) {
  private static final int MOST_PAYLOAD_BYTES = 16 << 10;
  private static final int MOST_ALIASES = 32;

  public Suggestion {
    Limits.name(text, "entry's text");
    Attributes.finite(weight, "weight");
    payload.ifPresent(
        value ->
            Limits.between(
                Payloads.encode(Codec.text(), value).length,
                0,
                MOST_PAYLOAD_BYTES,
                "payload's size in bytes"));
    Limits.between(aliases.size(), 0, MOST_ALIASES, "count of aliases");
    aliases.forEach(alias -> Limits.name(alias, "alias"));
    aliases = List.copyOf(aliases);
  }

  /** An entry of weight 0. */
  public static Suggestion of(String text) {
    return new Suggestion(text, 0, Optional.empty(), List.of());
  }

  public Suggestion withWeight(double newWeight) {
    return new Suggestion(text, newWeight, payload, aliases);
  }

  public Suggestion withPayload(String newPayload) {
    return new Suggestion(text, weight, Optional.of(newPayload), aliases);
  }

  public Suggestion withAliases(String... newAliases) {
    return new Suggestion(text, weight, payload, Arrays.asList(newAliases));
  }
}
