package dev.redisrecipes.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyTest {
  @Test
  void keysReadWell() {
    assertThat(Key.of("shop", "lock", "invoice:42")).hasToString("shop:lock:{invoice:42}");
    assertThat(Key.of("shop", "cart", "main", "华为{1}").part("items"))
        .hasToString("shop:cart:{main|华为%7B1%7D}:items");
  }

  @Test
  void differentInputsNeverShareAKeyAndPartsShareASlot() {
    Random random = new Random(3);
    List<String> pieces = List.of(":", "{", "}", "|", "%", "%7B", "a", "lock");
    Supplier<String> text =
        () ->
            random
                .ints(1 + random.nextInt(2), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    Map<Key, List<?>> seen = new HashMap<>();
    for (int i = 0; i < 200_000; i++) {
      String namespace = text.get();
      String name = text.get();
      List<String> subjects = Stream.generate(text).limit(random.nextInt(2)).toList();
      List<String> parts = Stream.generate(text).limit(random.nextInt(3)).toList();
      Key whole =
          Key.of(Key.escapeNamespace(namespace), "lock", name, subjects.toArray(String[]::new));
      Key key = whole;
      for (String part : parts) {
        key = key.part(part);
      }
      List<?> input = List.of(namespace, name, subjects, parts);
      assertThat(seen.computeIfAbsent(key, ignored -> input)).isEqualTo(input);
      assertThat(key.slot()).isEqualTo(whole.slot());
    }
  }

  @Test
  void namesOutsideTheLimitsAreRefused() {
    assertThatThrownBy(() -> Key.of("n", "lock", "")).hasMessage("The name is empty");
    assertThatThrownBy(() -> Key.of("n", "lock", "华".repeat(342)))
        .hasMessageContaining("1026 bytes");
    assertThatThrownBy(() -> Key.of("n", "lock", "cut \ud83d")).hasMessageContaining("surrogate");
  }
}
