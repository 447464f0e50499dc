package dev.redisrecipes.social;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LikesTest extends SocialFixture {
  @Test
  void aUserLikesAnItemOnce() {
    Likes likes = Likes.of(recipes, "posts");
    assertThat(likes.like("ada", "tea")).isTrue();
    assertThat(likes.like("ada", "tea")).isFalse();
    likes.likeAll("bob", List.of("tea", "cake", "tea"));
    assertThat(all(likes.whoLiked("tea", 1), next -> likes.whoLiked("tea", 1, next)))
        .containsExactly("bob", "ada");
    assertThat(likes.unlike("bob", "tea")).isTrue();
    assertThat(likes.unlike("bob", "tea")).isFalse();
    List<String> page = List.of("tea", "cake", "soup");
    assertThat(likes.counts(page).values()).containsExactly(1L, 1L, 0L);
    assertThat(likes.likedAmong("bob", page)).containsExactly("cake");
  }

  @Test
  void bulkFormsTakeAnyNumberOfAnyIds() {
    Likes likes = Likes.of(recipes, "posts");
    List<String> items = Stream.concat(ODD_NAMES.stream(), names("i", 1100).stream()).toList();
    assertThat(likes.likeAll("a", items)).isEqualTo(items.size());
    assertThat(likes.countLikedBy("a")).isEqualTo(items.size());
    assertThat(likes.likedAmong("a", items)).containsExactlyElementsOf(items);
    assertThat(likes.counts(items).values()).containsOnly(1L);
    assertThat(all(likes.likedBy("a", 500), next -> likes.likedBy("a", 500, next)))
        .isEqualTo(Lists.reverse(items));
    assertThat(likes.unlikeAll("a", items)).isEqualTo(items.size());
    assertThat(keys()).noneMatch(key -> key.contains(":item:") || key.contains(":user:"));
  }

  @Test
  void erasingAnItemOrAUserClearsBothDirectionsAndNothingElse() {
    Likes likes = Likes.of(recipes, "posts");
    ODD_NAMES.forEach(user -> likes.likeAll(user, List.of("a", "tea")));
    likes.likeAll("a", names("i", 1100));
    likes.eraseItem("a");
    assertThat(likes.count("a")).isZero();
    assertThat(likes.likedBy("a:b", 5).items()).containsExactly("tea");
    assertThat(likes.countLikedBy("a")).isEqualTo(1101);

    likes.like("bob", "a");
    likes.eraseUser("a");
    assertThat(likes.countLikedBy("a")).isZero();
    assertThat(likes.count("tea")).isEqualTo(ODD_NAMES.size() - 1);
    assertThat(likes.whoLiked("a", 5).items()).containsExactly("bob");
    assertThat(keys()).noneMatch(key -> key.contains(":item:i"));
    awaitNoSteps();
  }
}
