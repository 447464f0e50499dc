package dev.redisrecipes.search;

import static com.google.common.base.Preconditions.checkArgument;

import dev.redisrecipes.spi.Limits;
import java.util.Base64;
import java.util.Optional;

/**
 * Where a page starts. Any write shifts every BM25 score, so an order by relevance continues by
 * offset. The others continue after their last hit, which leaves no gap and no repeat.
 */
record Cursor(long offset, Optional<Rank> after) {
  static Cursor at(long offset) {
    return new Cursor(offset, Optional.empty());
  }

  String encode() {
    Out out = new Out();
    out.number(offset);
    after.ifPresent(
        rank -> {
          out.real(rank.key());
          out.text(rank.string());
          out.sized(rank.id().toBytes());
        });
    return Base64.getUrlEncoder().withoutPadding().encodeToString(out.toBytes());
  }

  static Cursor decode(String text) {
    try {
      In in = new In(Base64.getUrlDecoder().decode(text));
      long offset = Limits.between(in.number(), 0, Integer.MAX_VALUE, "offset");
      Optional<Rank> after =
          in.hasMore() ? Optional.of(new Rank(in.real(), in.text(), in.sized())) : Optional.empty();
      checkArgument(in.at == in.end && after.map(rank -> rank.id().at <= in.end).orElse(true));
      return new Cursor(offset, after);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("The cursor is not one that a search returned", e);
    }
  }
}
