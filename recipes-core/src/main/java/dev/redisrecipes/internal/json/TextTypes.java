package dev.redisrecipes.internal.json;

import com.google.gson.Gson;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Types that are written as a string: dates and times in ISO 8601, and bytes in Base64. */
final class TextTypes implements TypeAdapterFactory {
  private final Map<Class<?>, TypeAdapter<?>> adapters = new HashMap<>();

  TextTypes() {
    add(Instant.class, Instant::parse);
    add(Duration.class, Duration::parse);
    add(Period.class, Period::parse);
    add(LocalDate.class, LocalDate::parse);
    add(LocalTime.class, LocalTime::parse);
    add(LocalDateTime.class, LocalDateTime::parse);
    add(OffsetTime.class, OffsetTime::parse);
    add(OffsetDateTime.class, OffsetDateTime::parse);
    add(ZonedDateTime.class, ZonedDateTime::parse);
    add(Year.class, text -> Year.of(Integer.parseInt(text)));
    add(YearMonth.class, YearMonth::parse);
    add(MonthDay.class, MonthDay::parse);
    add(ZoneOffset.class, ZoneOffset::of);
    add(ZoneId.class, ZoneId::of);
    add(Date.class, text -> Date.from(Instant.parse(text)), date -> date.toInstant().toString());
    add(byte[].class, Base64.getDecoder()::decode, Base64.getEncoder()::encodeToString);
  }

  @Override
  @SuppressWarnings("unchecked") // Each adapter is filed under its own type.
  public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> token) {
    Class<?> type = token.getRawType();
    return (TypeAdapter<T>)
        adapters.get(
            ZoneId.class.isAssignableFrom(type) && type != ZoneOffset.class ? ZoneId.class : type);
  }

  private <T> void add(Class<T> type, Function<String, T> parse) {
    add(type, parse, Object::toString);
  }

  private <T> void add(Class<T> type, Function<String, T> parse, Function<T, String> print) {
    adapters.put(
        type,
        new TypeAdapter<T>() {
          @Override
          public void write(JsonWriter out, T value) throws IOException {
            out.value(print.apply(value));
          }

          @Override
          public T read(JsonReader in) throws IOException {
            return parse.apply(in.nextString());
          }
        }.nullSafe());
  }
}
