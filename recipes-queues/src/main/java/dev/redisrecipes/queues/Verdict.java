package dev.redisrecipes.queues;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a consumer tells Redis about a job that it held. */
record Verdict(JobOutcome outcome, Due due, Optional<Throwable> error, String errorText) {
  static final Verdict COMPLETE = new Verdict(JobOutcome.COMPLETED, Due.NOW, Optional.empty(), "");
  static final Verdict HAND_BACK = new Verdict(JobOutcome.RETURNED, Due.NOW, Optional.empty(), "");

  private static final int MOST_ERROR_CHARS = 2000;
  private static final int MOST_MESSAGE_CHARS = 500;
  private static final int MOST_CAUSES = 5;
  private static final int FRAMES_OF_A_CAUSE = 4;

  static Verdict retry(Due due, Throwable error) {
    return new Verdict(JobOutcome.RETRYING, due, Optional.of(error), describe(error));
  }

  static Verdict bury(Throwable error) {
    return new Verdict(JobOutcome.DEAD, Due.NOW, Optional.of(error), describe(error));
  }

  /** As {@code settle} in exchange.lua reads it. */
  byte[] pack(StoredJob job) {
    int action =
        switch (outcome) {
          case COMPLETED -> 0;
          case RETRYING -> 1;
          case DEAD -> 2;
          case RETURNED -> 3;
        };
    byte[] text = errorText.getBytes(UTF_8);
    ByteBuffer packed =
        ByteBuffer.allocate(1 + job.field.length + 2 * Packed.TIME_BYTES + text.length)
            .put((byte) action)
            .put(job.field);
    due.writeTo(packed);
    return packed.put(text).array();
  }

  /**
   * A few frames of each cause, since the start of a whole stack trace would lack the root cause.
   */
  private static String describe(Throwable error) {
    StringJoiner text = new StringJoiner("\nCaused by: ");
    try {
      Stream.iterate(error, Objects::nonNull, Throwable::getCause)
          .limit(MOST_CAUSES)
          .forEach(
              cause ->
                  text.add(
                      shorten(cause.toString(), MOST_MESSAGE_CHARS)
                          + Arrays.stream(cause.getStackTrace())
                              .limit(FRAMES_OF_A_CAUSE)
                              .map(frame -> "\n\tat " + frame)
                              .collect(Collectors.joining())));
    } catch (RuntimeException | Error brokenMessage) {
      text.add(error.getClass().getName());
    }
    return shorten(text.toString(), MOST_ERROR_CHARS);
  }

  private static String shorten(String text, int most) {
    return Ascii.truncate(text, most, "…");
  }
}
