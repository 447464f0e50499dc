package dev.redisrecipes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.spi.Payloads;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CodecTest {
  enum Colour {
    RED,
    GREEN
  }

  sealed interface Shape {}

  record Circle(double radius) implements Shape {}

  record Group(List<Shape> members, Shape frame) implements Shape {}

  enum Blank implements Shape {
    NONE
  }

  sealed interface Result<T> {}

  record Found<T>(T value) implements Result<T> {}

  record Order(
      long id,
      Colour colour,
      Instant at,
      ZonedDateTime due,
      ZoneId zone,
      Duration lasts,
      Optional<LocalDate> shipped,
      Optional<String> note,
      BigDecimal price) {}

  record Loose(Runnable task) {}

  @Test
  void recordsWithTimesAndOptionalsReadBackEqual() {
    Instant now = Instant.parse("2027-01-02T03:04:05.123456789Z");
    ZoneId zone = ZoneId.of("Asia/Shanghai");
    assertRoundTrip(
        Codec.json(Order.class),
        new Order(
            Long.MAX_VALUE,
            Colour.RED,
            now,
            now.atZone(zone),
            zone,
            ofMillis(1500),
            Optional.empty(),
            Optional.of("<华为> \"😀\""),
            new BigDecimal("0.10")));
  }

  @Test
  void sealedTypesKeepTheirCase() {
    assertRoundTrip(
        Codec.json(Shape.class),
        new Group(List.of(new Circle(1.5), Blank.NONE), new Group(List.of(), Blank.NONE)));
    assertRoundTrip(Codec.json(new TypeOf<Result<Circle>>() {}), new Found<>(new Circle(2)));
    assertThatThrownBy(() -> decode(Codec.json(Shape.class), "{\"java.lang.Thread\":{}}"))
        .hasMessageContaining("Shape has no case java.lang.Thread");
  }

  @Test
  void numbersOfUndeclaredTypeStayExact() {
    assertRoundTrip(
        Codec.json(new TypeOf<Map<String, Object>>() {}),
        Map.of(
            "id",
            1234567890123456789L,
            "half",
            0.5,
            "huge",
            BigInteger.TEN.pow(30),
            "fine",
            new BigDecimal("0.12345678901234567890123")));
  }

  @Test
  void whatCouldNotBeReadBackIsRefusedByName() {
    assertThatThrownBy(() -> decode(Codec.json(Colour.class), "\"BLUE\""))
        .isInstanceOf(CodecException.class)
        .hasMessageContainingAll("entry 7", "Colour has no constant BLUE");
    assertThatThrownBy(() -> decode(Codec.json(Circle.class), ""))
        .isInstanceOf(CodecException.class);
    assertThatThrownBy(() -> Codec.json(Loose.class))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("Runnable is abstract");
    assertThatThrownBy(() -> Payloads.encode(Codec.text(), "half \ud83d"))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("surrogate");
    assertThatThrownBy(() -> Payloads.encode(Codec.bytes(), new byte[(16 << 20) + 1]))
        .hasMessageContaining("16 MiB");
  }

  private static <T> T decode(Codec<T> codec, String stored) {
    return Payloads.decode(codec, stored.getBytes(UTF_8), () -> "entry 7");
  }

  private static <T> void assertRoundTrip(Codec<T> codec, T value) {
    assertThat(codec.decode(codec.encode(value))).isEqualTo(value);
  }
}
