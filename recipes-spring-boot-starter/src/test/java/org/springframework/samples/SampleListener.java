package org.springframework.samples;

import dev.redisrecipes.spring.JobListener;
import java.util.concurrent.CompletableFuture;
import org.springframework.stereotype.Component;

/** An application's bean in Spring's own package, as in the pet clinic. */
@Component
public class SampleListener {
  public final CompletableFuture<String> handled = new CompletableFuture<>();

  @JobListener("sample")
  void handle(String payload) {
    handled.complete(payload);
  }
}
