package dev.redisrecipes.social;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.testing.Background;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UsersTest extends SocialFixture {
  private Users users;

  @BeforeEach
  void open() {
    users = Users.of(recipes, "main");
  }

  @Test
  void aLoginIsUniqueWhateverItsCaseOrForm() {
    User user = users.signUp(" Élodie\n", Map.of("city", "Paris")).orElseThrow();
    assertThat(user.login()).isEqualTo("Élodie");
    for (String same : List.of("ÉLODIE", "E\u0301lodie", "Éｌｏdie ", "Élo\u200bdie")) {
      assertThat(users.signUp(same, Map.of())).isEmpty();
      assertThat(users.findByLogin(same)).contains(user);
    }
    assertThat(users.find(user.id())).contains(user);
    assertThat(users.findByLogin(" ")).isEmpty();
    assertThatThrownBy(() -> users.signUp("\u200b", Map.of())).hasMessageContaining("no visible");
    assertThatThrownBy(() -> users.signUp("a\nb", Map.of())).hasMessageContaining("line end");
    assertThat(keys()).noneMatch(key -> key.contains(":record"));
  }

  @Test
  void aCallersIdSignsUpOnce() {
    Optional<User> ada = users.signUp("7", "Ada", Map.of());
    assertThat(users.signUp("7", "ada", Map.of("other", "profile"))).isEqualTo(ada);
    assertThatThrownBy(() -> users.signUp("7", "Bob", Map.of()))
        .hasMessageContaining("another login");
  }

  @Test
  void aLoginIsFreedByAChangeOrARemoval() {
    assertThat(users.signUp("1", "ada", Map.of())).isPresent();
    assertThat(users.signUp("2", "bob", Map.of())).isPresent();
    assertThat(users.changeLogin("2", "ADA")).isFalse();
    assertThat(users.changeLogin("1", "countess")).isTrue();
    assertThat(users.changeLogin("2", "ADA")).isTrue();
    assertThat(all(users.list(1), next -> users.list(1, next)))
        .map(User::login)
        .containsExactly("countess", "ADA");
    assertThat(users.remove("1")).isTrue();
    assertThat(users.findAll(List.of("1", "2"))).containsOnlyKeys("2");
    assertThat(users.signUp("Countess", Map.of())).isPresent();
  }

  @Test
  void oneOfManyGetsALoginAndNoEditIsLost() throws Exception {
    Users unlucky = Users.of(unluckyClient(1), "main");
    Queue<User> signedUp = new ConcurrentLinkedQueue<>();
    Background.inParallel(
        8, thread -> unlucky.signUp("ada", Map.of("old", "field")).ifPresent(signedUp::add));
    assertThat(signedUp).hasSize(1);
    String id = signedUp.remove().id();
    Background.inParallel(
        8, thread -> unlucky.editProfile(id, Map.of("f" + thread, "set", "old", "")));
    assertThat(users.find(id).orElseThrow().profile()).containsOnlyKeys(names("f", 8));
    assertThat(users.editProfile("none", Map.of())).isEmpty();
  }

  @Test
  void charactersThatShowNothingMakeNoNewLogin() {
    Users people = Users.of(recipes, "blanks");
    assertThat(people.signUp("ada", Map.of())).isPresent();
    for (int blank : List.of(0x3164, 0xFFA0, 0x115F, 0x2800, 0x34F, 0x180B, 0xE0100)) {
      String nothing = Character.toString(blank);
      assertThat(people.signUp("ada" + nothing, Map.of())).isEmpty();
      assertThatThrownBy(() -> people.signUp(nothing, Map.of())).hasMessageContaining("no visible");
    }
  }

  @Test
  void aDamagedCursorOrAnotherListsIsRefused() {
    Users people = Users.of(recipes, "paged");
    names("u", 2).forEach(login -> assertThat(people.signUp(login, Map.of())).isPresent());
    String cursor = people.list(1).next().orElseThrow();
    assertThatThrownBy(() -> people.list(1, "zz")).hasMessageContaining("cursor");
    assertThatThrownBy(() -> Users.of(recipes, "other").list(1, cursor))
        .hasMessageContaining("cursor");
  }
}
