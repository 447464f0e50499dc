package dev.redisrecipes.social;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Shorts;
import dev.redisrecipes.spi.Limits;

/** One of the lists of an {@link ArticleBoard}: an order, over all articles or those of a group. */
public final class ArticleList {
  private final char order;
  private final String group;

  private ArticleList(char order, String group) {
    this.order = order;
    this.group = group;
  }

  /** Highest score first, and among equals the newest. */
  public static ArticleList byScore() {
    return new ArticleList('s', "");
  }

  /** Newest first. */
  public static ArticleList byTime() {
    return new ArticleList('t', "");
  }

  public ArticleList inGroup(String group) {
    return new ArticleList(order, Limits.name(group, "group"));
  }

  /** What its members in the index begin with. */
  byte[] prefix() {
    byte[] name = group.getBytes(UTF_8);
    return Bytes.concat(new byte[] {(byte) order}, Shorts.toByteArray((short) name.length), name);
  }

  @Override
  public String toString() {
    return (order == 's' ? "by score" : "by time") + (group.isEmpty() ? "" : " in " + group);
  }
}
